// Tells the recorder which of Jest's or Mocha's files is running.
// Neither lets a flag add a setup file to the project's own in every version.
"use strict";
const Module = require("module");
const { observe } = require("./reads.cjs");
const recorder = require("./recorder.cjs");

const BROWSER_DRIVER =
  /\/node_modules\/(?:playwright-core|puppeteer-core|selenium-webdriver|webdriver|cypress|karma|testcafe)\//;

function followLibrary(name, exported) {
  if (name.includes("playwright")) require("./playwright.cjs").followPlaywright(name, exported);
  recorder.capture?.followLibrary(name, exported);
}

function watchTools(state) {
  const seen = new WeakSet();
  const look = (file, module) => {
    if (BROWSER_DRIVER.test(file)) recorder.inBrowser();
    followLibrary(file, module.exports);
    const watch = /\/jest-runtime\/build\/index\.js$/.test(file)
      ? watchJest
      : /\/mocha\/lib\/runner\.c?js$/.test(file) && watchMocha;
    if (!watch || seen.has(module)) return;
    seen.add(module);
    try {
      watch(module, state);
      state.hasTests = true;
    } catch {
      recorder.gap("This version of the test tool could not be followed.");
    }
  };
  for (const [file, module] of Object.entries(require.cache)) look(file, module);
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    look(file, this);
    return result;
  };
}

// Jest makes one Runtime for each test file.
function watchJest(module, state) {
  const [owner, name] = module.exports.default ? [module.exports, "default"] : [module, "exports"];
  observe(owner[name].prototype, "teardown", () => {
    recorder.flush();
    recorder.setTest("");
    state.isReading = false;
  });
  observe(owner, name, (values) => {
    if (!state.isJestRunning) recorder.flush(); // the global setup
    state.isReading = state.isJestRunning = true;
    // Before Jest 26.5, only its cache of sources names the file.
    recorder.setTest(values.find((value) => typeof value === "string") ?? Object.keys(values[3] ?? {})[0]);
    const copy = values[1]?.global?.process?.env;
    if (copy) copy.LOCALDOST_TEST = process.env.LOCALDOST_TEST;
    recorder.expectFlush();
    recorder.capture?.followJest(values[1]);
  });
  if (!recorder.capture) return;
  // Jest loads modules by itself.
  const { prototype } = owner[name];
  const { requireModuleOrMock } = prototype;
  prototype.requireModuleOrMock = function (_, wanted) {
    const exported = requireModuleOrMock.apply(this, arguments);
    followLibrary(wanted, exported);
    recorder.capture.followJasmine(this._environment?.global ?? {});
    return exported;
  };
}

function watchMocha({ exports: exported }) {
  const { prototype } = exported.Runner ?? exported;
  let current = null;
  const enter = (file = "") => {
    if (file === current) return;
    recorder.flush({ shared: true });
    recorder.setTest((current = file));
    recorder.expectFlush();
  };
  // The root's hooks and tests belong to no suite with a file.
  observe(prototype, "emit", ([event, subject]) => {
    if (event === "test" || (event === "suite" && (subject.root || subject.parent.root))) enter(subject.file);
    else if (event === "hook" && subject.parent.root && /^"(?:before|after) all"/.test(subject.title)) enter();
    else if (event === "end") enter();
    recorder.capture?.followMocha(event, subject);
  });
}

module.exports = { watchTools };
