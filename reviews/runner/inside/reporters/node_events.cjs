// The reporter of node:test, in the process of one file. It leaves a word on how far it came.
"use strict";
const { writeFileSync } = require("fs");
const lines = require("./lines.cjs");

const { LOCALDOST_TEST_FILE: file, LOCALDOST_TEST_STATE: stateFile } = process.env;

module.exports = async function* (events) {
  const groups = [];
  let cancelled = []; // they wait for their group's error, which says why
  let hasFailed = false;
  writeFileSync(stateFile, "started");

  for await (const { type, data } of events) {
    if (type === "test:start") groups[data.nesting] = data.name;
    if (type === "test:diagnostic" && /^(?:Error|Warning)/.test(data.message)) yield `${data.message}\n`;
    if (type === "test:plan" && !data.nesting) writeFileSync(stateFile, hasFailed ? "failed" : "passed");
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, duration_ms: milliseconds, type: kind } = data.details;
    const names = [...groups.slice(0, data.nesting), data.name].filter((name) => name !== file).map(String);
    const line = data.file && data.file.endsWith(file) ? data.line : undefined;
    const test = { file, names, line, seconds: (milliseconds || 0) / 1000 };
    if (data.skip !== undefined || data.todo !== undefined) {
      lines.append([{ ...test, result: "skipped" }]);
    } else if (type === "test:pass") {
      if (kind !== "suite") lines.append([{ ...test, result: data.details.attempt ? "flaky" : "passed" }]);
    } else if (error.failureType === "cancelledByParent" && data.nesting) {
      if (kind !== "suite") cancelled.push(test);
    } else {
      hasFailed = true;
      const found = lines.failure(error.cause instanceof Object ? error.cause : error, file);
      const isOfItsTests = error.failureType === "subtestsFailed";
      const isGroup = kind === "suite";
      const setup = error.failureType === "hookFailed" || (isGroup && !isOfItsTests);
      const lost = cancelled.filter((other) => names.every((name, depth) => other.names[depth] === name));
      cancelled = cancelled.filter((other) => !lost.includes(other));
      const owners = isGroup && (lost.length || isOfItsTests) ? lost : [...lost, test];
      lines.append(owners.map((each) => ({ ...each, ...found, line: found.line || each.line, setup, result: "failed" })));
      yield `Failed: ${names.join(" > ")}\n${found.summary}\n`;
    }
  }
  writeFileSync(stateFile, hasFailed ? "failed" : "passed");
};
