// Tells of each failure as it happens.
"use strict";
const tellFailure = require("./news.cjs");

module.exports = class {
  constructor() {
    this.told = new Set();
    // A program under test may read the command line, and would refuse the flags that we added.
    const ours = process.argv.indexOf(`--reporters=${__filename}`);
    if (ours > 0) process.argv.splice(ours - 1);
  }

  onTestCaseResult({ path }, { status, ancestorTitles, title, failureMessages }) {
    const names = [...ancestorTitles, title];
    const key = JSON.stringify([path, names]);
    if (status !== "failed" || this.told.has(key)) return;
    this.told.add(key);
    tellFailure(path, names, failureMessages[0]);
  }

  // Not every runner tells of single tests.
  onTestResult(test, { testExecError, testResults }) {
    if (testExecError) tellFailure(test.path, [], testExecError.message);
    for (const result of testResults) {
      this.onTestCaseResult(test, result);
      // The errors themselves may hold a circle, as a failed request's do, and then Jest writes no JSON.
      result.failureDetails = [];
    }
  }
};
