// Writes one JSON line for each result as it comes, and knows which tests are asked for.
"use strict";
// Taken now, since a test may replace these or clear the environment.
const { openSync, readFileSync, writeSync } = require("fs");
const { basename } = require("path");
const { inspect } = require("util");
const { parse, stringify } = JSON;
const report = openSync(process.env.LOCALDOST_REPORT, "a");
const { LOCALDOST_CHOICE } = process.env;

const MAX_TEXT = 64000;
const LIBRARY_FRAME = /\n +at [^\n]*(?:node_modules\/|node:|<anonymous>\)$|reporters\/\w+\.cjs)[^\n]*/gm;
let known = readChoice();

function readChoice() {
  try {
    const choice = parse(readFileSync(LOCALDOST_CHOICE, "utf8"));
    const done = new Set(choice.done.map((test) => test.join("\0")));
    return { ...choice, doneNames: done, only: new Set(choice.only), left_out: new Set(choice.left_out) };
  } catch (error) {
    if (error.code !== "ENOENT" && error.name !== "SyntaxError") throw error;
  }
}

// The tool may start before its tests are chosen. No test is done by then.
function choice() {
  while (!(known = known || readChoice())) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
  return known;
}

function shortened(_, value) {
  if (typeof value !== "string" || value.length <= MAX_TEXT) return value;
  return `${value.slice(0, MAX_TEXT / 2)}\n[...]\n${value.slice(-MAX_TEXT / 2)}`;
}

// One write, as several processes may report.
function append(lines) {
  writeSync(report, lines.map((line) => `${stringify(line, shortened)}\n`).join(""));
}

function record(file, names, result, details) {
  append([{ file, names, result, ...details }]);
}

const isLeftOut = (file) => choice().left_out.has(file);
const isDone = (file, names) => Boolean(known) && known.doneNames.has(`${file}\0${names.join(" \u203a ")}`);
const isAsked = (file) => !isLeftOut(file) && (!choice().only.size || known.only.has(file));

function isWanted(file, names) {
  const titles = choice().titles[file];
  const endsWith = (title) => stringify(names.slice(-title.length)) === stringify(title);
  return isAsked(file) && !isDone(file, names) && (!titles || titles.some(endsWith));
}

function lineIn(file, stack) {
  const place = String(stack).split(`/${basename(file)}:`)[1];
  return (place && parseInt(place, 10)) || undefined;
}

function failure(error, file) {
  if (!error || typeof error.message !== "string") return { summary: inspect(error) };
  const shown = (value) => inspect(value, { depth: 8 });
  const hasValues = error.showDiff !== false && error.expected !== undefined && !error.generatedMessage;
  const values = hasValues ? `\nExpected: ${shown(error.expected)}\nActual: ${shown(error.actual)}` : "";
  const causes = [error.cause, ...(Array.isArray(error.errors) ? error.errors : [])].filter(Boolean);
  const summary = [`${error.name}: ${error.message}`, ...causes.map((cause) => cause.message)].join("\n");
  const stack = String(error.stack || "").replace(LIBRARY_FRAME, "");
  const frames = stack.split("\n").filter((line) => /^ +at /.test(line));
  // A syntax error's stack starts with the place and the code.
  const place = stack.startsWith(error.name) ? frames.join("\n") : stack;
  const afterFirstLine = (summary + values).split("\n").slice(1).join("\n").trim();
  return {
    summary: summary + values,
    message: [afterFirstLine, place].filter(Boolean).join("\n"),
    assertion: /Assertion/.test(error.name) || "expected" in error || /^expect(?:ed\b|\()/.test(error.message),
    line: lineIn(file, stack),
  };
}

module.exports = { append, choice, failure, isAsked, isDone, isLeftOut, isWanted, lineIn, record };
