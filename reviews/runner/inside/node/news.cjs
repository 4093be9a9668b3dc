// Appends a failure to the growing report that is read while the tests run. The tool's own report decides.
"use strict";
const { appendFileSync } = require("fs");
const { stripVTControlCharacters: plain = String } = require("util");

const MESSAGE_LENGTH = 4000;

module.exports = function tellFailure(file, names, text) {
  const message = plain(String(text ?? "")).trim().slice(0, MESSAGE_LENGTH);
  const line = { file, names, result: "failed", summary: message.split("\n")[0], message };
  try {
    appendFileSync(process.env.LOCALDOST_NEWS, `${JSON.stringify(line)}\n`);
  } catch {} // the failure is still in the final report
};
