// Loaded with --require. It reports beside the project's own reporter, and narrows the run.
"use strict";
const { resolve } = require("path");

const EXIT_AFTER_MS = 2000;
const { setTimeout } = global; // a test may fake the clock
const top = process.cwd();
const isMocha = (value) => typeof value === "function" && value.Runner && value.prototype.loadFiles;
const Mocha = Object.keys(require.cache)
  .filter((file) => /[\\/]mocha\.c?js$/.test(file))
  .map((file) => require.cache[file].exports)
  .find(isMocha);
if (!Mocha) throw new Error("The suite's command does not start Mocha.");
const lines = require("./lines.cjs");
require("../node/record.cjs"); // in case a script replaced NODE_OPTIONS

const { loadFiles, loadFilesAsync, run } = Mocha.prototype;
let isLoaded = false;

// Every file is loaded, asked for or not, since any may hold hooks or globals that the others need.
function* eachFile(mocha) {
  const root = mocha.suite;
  const files = [...new Set(mocha.files.map((file) => resolve(file)))];
  isLoaded = true;
  for (const file of files.filter((each) => !lines.isDone(each, []))) {
    const [suites, tests] = [root.suites.length, root.tests.length];
    lines.record(file, [], "not_run");
    mocha.files = [file];
    yield (error) => {
      root.suites.length = suites;
      root.tests.length = tests;
      // A throw inside describe() leaves the interface in that group.
      if (mocha.options.ui !== "exports") mocha.ui(mocha.options.ui);
      console.error(error);
      if (lines.isAsked(file)) lines.record(file, [], "failed", { ...lines.failure(error, file), setup: true });
      if (!lines.isLeftOut(file)) lines.record(file, [], "not_run", { listed: true });
    };
    lines.record(file, [], "not_run", { loaded: true });
  }
  mocha.files = files;
}

Mocha.prototype.loadFiles = function (then) {
  for (const fail of eachFile(this)) {
    try {
      loadFiles.call(this);
    } catch (error) {
      fail(error);
    }
  }
  if (then) then();
};

if (loadFilesAsync) {
  Mocha.prototype.loadFilesAsync = async function (...options) {
    if (this.lazyLoadFiles) this.lazyLoadFiles(true);
    for (const fail of eachFile(this)) await loadFilesAsync.apply(this, options).catch(fail);
  };
}

// One process, in which a failure stops nothing.
Mocha.prototype.parallelMode = function () {
  return this;
};
Mocha.Suite.prototype.bail = function (...value) {
  return value.length ? this : false;
};

Mocha.prototype.run = function (then) {
  if (loadFilesAsync && !isLoaded) return this.loadFilesAsync().then(() => this.run(then));
  return run.call(this, (failures) => {
    setTimeout(() => process.exit(), EXIT_AFTER_MS).unref(); // a server that is left open is no hang
    if (then) then(failures);
  });
};

const namesOf = (item) => (item.parent ? [...namesOf(item.parent), item.title].filter(Boolean).map(String) : []);
const fileOf = (item) => (item.file ? resolve(top, item.file) : item.parent ? fileOf(item.parent) : top);
const lineOf = (test) => (test._retriedTest || test).localdostLine;
const placeOf = (item) => ({ file: fileOf(item), names: namesOf(item) });
const testsIn = (suite) => [...suite.tests, ...suite.suites.flatMap(testsIn)];

function narrow(suite, isWanted) {
  suite.tests = suite.tests.filter(isWanted);
  suite.suites.forEach((inner) => narrow(inner, isWanted));
}

function putInOrder(groups) {
  const places = new Map((lines.choice().order ?? []).map(([file], index) => [file, index]).reverse());
  const place = (group) => places.get(fileOf(group)) ?? Number.MAX_SAFE_INTEGER;
  groups.sort((a, b) => place(a) - place(b));
}

function follow(runner) {
  const ended = new WeakSet();
  let passed = []; // a pass waits for the hooks after it, which may yet hang

  const flush = () => lines.append(passed.splice(0));
  const lineFor = (test, result, details) => {
    ended.add(test._retriedTest || test);
    return { ...placeOf(test), result, line: lineOf(test), seconds: (test.duration || 0) / 1000, ...details };
  };

  runner.on("start", () => {
    const files = [...new Set(testsIn(runner.suite).map(fileOf))].filter((file) => !lines.isLeftOut(file));
    lines.append(files.map((file) => ({ file, names: [], result: "not_run", listed: true })));
    const isGrepped = (test) => (test.fullTitle().search(runner._grep) >= 0) !== Boolean(runner._invert);
    narrow(runner.suite, (test) => isGrepped(test) && lines.isWanted(fileOf(test), namesOf(test)));
    if (!lines.choice().is_all || !files.every(lines.isAsked)) putInOrder(runner.suite.suites);
    lines.append(testsIn(runner.suite).map((test) => ({ ...placeOf(test), result: "not_run" })));
  });
  for (const event of ["suite", "test", "end"]) runner.on(event, flush);
  runner.on("pending", (test) => lines.append([lineFor(test, "skipped")]));
  runner.on("pass", (test) => passed.push(lineFor(test, test.currentRetry() ? "flaky" : "passed")));
  runner.on("fail", (item, error) => {
    const details = (test) => {
      const found = lines.failure(error, fileOf(test));
      return { ...found, line: found.line || lineOf(test), setup: item.type !== "test" };
    };
    if (item.type === "test") return lines.append([lineFor(item, "failed", details(item))]);
    // A hook that fails takes the rest of its group with it.
    const lost = item.type === "hook" ? testsIn(item.parent).filter((test) => !ended.has(test)) : [];
    const owners = lost.length ? lost : [item.parent || runner.suite];
    lines.append(owners.map((owner) => lineFor(owner, owner.pending ? "skipped" : "failed", details(owner))));
  });
}

const start = Mocha.Runner.prototype.run;
let isFollowed = false;
Mocha.Runner.prototype.run = function (...options) {
  if (!isFollowed) follow(this); // a later one is some test's own
  isFollowed = true;
  return start.apply(this, options);
};

const { addTest } = Mocha.Suite.prototype;
Mocha.Suite.prototype.addTest = function (test) {
  test.localdostLine = test.file && lines.lineIn(test.file, new Error().stack);
  return addTest.call(this, test);
};
