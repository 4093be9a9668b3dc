// Preloaded in every Node process. Where `node --test` starts one for a file, this runs the file in a
// child with our reporter instead, so that it can also tell of a file that does not load, or dies.
"use strict";
const fs = require("fs");
const { basename, join, resolve } = require("path");

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const LAST_WORDS = 8000;

// A group's name would choose all its tests. Where this finds none, the file is run again whole.
function nameFlags(titles = []) {
  const exactly = (name) => `--test-name-pattern=^${name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}$`;
  return titles.map((names) => exactly(names[names.length - 1]));
}

function withoutReporters(words) {
  const takesAValue = /^--test-reporter(?:-destination)?$/;
  return words.filter((word, n) => !word.startsWith("--test-reporter") && !takesAValue.test(words[n - 1]));
}

function run(file, lines) {
  const stateFile = `${process.env.LOCALDOST_REPORT}-${process.pid}`;
  const env = { ...process.env, LOCALDOST_TEST_FILE: file, LOCALDOST_TEST_STATE: stateFile };
  delete env.NODE_TEST_CONTEXT;
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(/--test-reporter\S*?[= ]\S+/g, "");
  const flags = [`--test-reporter=${join(__dirname, "node_events.cjs")}`, ...nameFlags(lines.choice().titles[file])];
  const { status, signal, stdout, stderr } = require("child_process").spawnSync(
    process.execPath,
    [...withoutReporters(process.execArgv), ...flags, ...process.argv.slice(1)],
    { env, encoding: "utf8", maxBuffer: MAX_OUTPUT_BYTES },
  );
  const state = fs.existsSync(stateFile) ? fs.readFileSync(stateFile, "utf8") : "";
  const message = `${stdout}${stderr}`.slice(-LAST_WORDS);
  fs.writeSync(1, message);

  if (signal || state === "started") {
    const summary = `Its process ended with ${signal || `status ${status}`} in the middle of its tests.`;
    lines.record(file, [], "failed", { summary, message, crashed: true });
  } else if (status && state !== "failed") {
    const [summary] = message.match(/\b\w*Error\b[^\n]*: [^\n]*/) || [`Its process ended with status ${status}.`];
    lines.record(file, [], "failed", { summary, message, setup: true, line: lines.lineIn(file, message) });
  } else if (!state && isScriptOfAssertions(file)) {
    lines.record(file, [], "passed");
  }
  return signal ? 1 : status;
}

// Node also counts a helper as a test that passes.
function isScriptOfAssertions(file) {
  const text = fs.readFileSync(file, "utf8");
  return /test|spec/.test(basename(file)) && /\bassert\b/.test(text) && !/\bexports?\b/.test(text);
}

function main() {
  const lines = require("./lines.cjs");
  const file = resolve(process.argv[1]);
  if (lines.isLeftOut(file)) return 0;
  lines.record(file, [], "not_run", { listed: true });
  // Node cannot leave single tests out, so a file that hung is not started again.
  const hasRun = lines.choice().done.some(([other]) => other === file);
  if (process.env.LOCALDOST_LIST_ONLY || hasRun || !lines.isAsked(file)) return 0;
  lines.record(file, [], "not_run");
  const status = run(file, lines);
  lines.record(file, [], "not_run", { loaded: true });
  return status;
}

// In the child. A test may end the process before the reporter has had its first turn.
function noteAnEarlyExit(stateFile) {
  const { exit } = process;
  process.exit = (...status) => {
    const hasTests = process.moduleLoadList.includes("NativeModule test");
    if (hasTests && !fs.existsSync(stateFile)) fs.writeFileSync(stateFile, "started");
    return exit.apply(process, status);
  };
}

const { NODE_TEST_CONTEXT: isOfAFile, LOCALDOST_TEST_STATE: childsState } = process.env;
if (isOfAFile && !childsState) process.exit(main());
if (childsState && childsState.endsWith(`-${process.ppid}`) && require("worker_threads").isMainThread) {
  require("./node_events.cjs"); // now, before a test file changes the environment
  noteAnEarlyExit(childsState);
}
