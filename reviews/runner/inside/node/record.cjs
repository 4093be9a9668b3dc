// Preloaded into each Node process and thread of a recorded run. Tells the recorder whose code is running.
"use strict";
const Module = require("module");
const vm = require("vm");
const { isMainThread, parentPort } = require("worker_threads");

const KEY = Symbol.for("localdost.recorder");
const LAUNCHER = /\/(?:np[mx](?:-cli)?|pnp[mx]|yarn(?:-[\d.]+)?|corepack|cross-env|c8|nyc)(?:\.[cm]?js)?$/;
const VITEST = /\/vitest(?:\.mjs)?$/;
const JEST = /\/jest(?:\.js)?$|\/jest-worker\/build\//;
const VITEST_WORKER = /\/(?:tinypool|vitest)\/dist\//;
const BROWSER_DRIVER = /\/node_modules\/(?:playwright-core|puppeteer-core|selenium-webdriver|cypress|karma)\//;
const FLUSH_MILLISECONDS = 1000;
// After a burst, a busy server spends at most a tenth of its time on flushing.
const [BURST_MILLISECONDS, REST_FACTOR] = [2000, 10];
const { now } = Date;
const { setInterval, setTimeout } = require("timers"); // before any fake timers

function install() {
  const recorder = require("./recorder.cjs");
  const { observe, watchReads } = require("./reads.cjs");
  const program = process.argv[1] ?? "";
  Object.defineProperty(process, KEY, { value: () => recorder });
  // A script may have replaced the options, and a tool's own flag loaded us.
  if (!process.env.NODE_OPTIONS?.includes(__filename)) {
    process.env.NODE_OPTIONS = `--require ${JSON.stringify(__filename)} ${process.env.NODE_OPTIONS ?? ""}`;
  }
  if (process.versions.bun) return recorder.gap("Bun has no V8 coverage.");
  // `node --test` only starts a process for each file, and has no inspector.
  const startsTests = process.execArgv.includes("--test") && !/test-isolation[= ]none/.test(process.execArgv.join(" "));
  if (isMainThread && (LAUNCHER.test(program) || startsTests)) return;

  // Test tools read the whole project to find and transform its tests, and run faster without coverage.
  const isVitest = isMainThread && VITEST.test(program);
  const isJest = JEST.test(program);
  const isVitestWorker = isMainThread
    ? VITEST_WORKER.test(program)
    : Boolean(process.env.VITEST) && !process.env.LOCALDOST_TEST;
  const state = { hasTests: isVitest || isVitestWorker || isJest, isReading: !isVitest && !isJest };
  if (!isVitest && !isVitestWorker) recorder.start();
  // node:test gives each test file a process.
  if (isMainThread && process.env.NODE_TEST_CONTEXT && !process.env.LOCALDOST_TEST) {
    state.hasTests = true;
    recorder.setTest(program);
    recorder.expectFlush();
  }
  watchReads((file) => state.isReading && recorder.read(file));
  for (const name of ["runInThisContext", "runInContext", "compileFunction"]) {
    observe(vm, name, (source, ...rest) => recorder.compiled(source, rest.pop()));
  }
  vm.Script = new Proxy(vm.Script, {
    construct(target, values, subclass) {
      recorder.compiled(values[0], values[1]);
      return Reflect.construct(target, values, subclass);
    },
  });
  Module.syncBuiltinESMExports();
  watchChildren(recorder, observe);
  watchTools(recorder, state);
  process.once("exit", () => recorder.flush());
  observe(process, "reallyExit", () => recorder.flush());
  if (!state.hasTests) flushAsItGoes(recorder, state, observe);
}

function watchChildren(recorder, observe) {
  const children = require("child_process");
  const check = (command, options) => {
    if (/(?:^|[/\s])(?:bun|deno)(?:\s|$)/.test(command)) recorder.gap("A child process ran in Bun or Deno.");
    else if (/(?:^|[/\s])(?:node|np[mx]|tsx)(?:\s|$)/.test(command) && !options.includes(__filename)) {
      recorder.gap("A Node process was started with variables of its own.");
    }
  };
  observe(children.ChildProcess.prototype, "spawn", ({ args, envPairs }) => check(args.join(" "), envPairs.join()));
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    observe(children, name, (command, ...rest) => {
      check(command, (rest.find((value) => value?.env) ?? process).env.NODE_OPTIONS ?? "");
    });
  }
  Module.syncBuiltinESMExports();
}

// A server or a worker thread is often killed, so it cannot wait for its exit.
function flushAsItGoes(recorder, state, observe) {
  let timer;
  let restUntil = 0;
  const flush = () => {
    if (state.hasTests) return;
    const started = now();
    recorder.flush();
    restUntil = Math.max(restUntil, started) + (now() - started) * REST_FACTOR;
  };
  const flushSoon = () => {
    if (state.hasTests) return;
    recorder.expectFlush();
    timer = timer ?? setTimeout(() => ((timer = null), flush()), Math.max(10, restUntil - now())).unref();
  };
  // Whoever gets an answer may end us at once.
  const answering = () => (now() < restUntil - BURST_MILLISECONDS ? flushSoon() : flush());
  setInterval(flush, FLUSH_MILLISECONDS).unref();
  if (parentPort) observe(parentPort, "postMessage", answering);
  if (process.send) observe(process, "send", answering);
  observe(require("net").Server.prototype, "listen", () => {
    if (!state.isServer) observe(require("http").ServerResponse.prototype, "end", answering);
    state.isServer = true;
    flushSoon();
  });
}

// Neither Jest nor Mocha lets a flag add a setup file to the project's own in every version.
function watchTools(recorder, state) {
  const seen = new WeakSet();
  const look = (file, exported) => {
    if (!state.hasBrowser && BROWSER_DRIVER.test(file)) {
      state.hasBrowser = true;
      recorder.gap("Code that ran in a browser was not recorded.");
    }
    const watch = /\/jest-runtime\/build\/index\.js$/.test(file)
      ? watchJest
      : /\/mocha\/lib\/runner\.c?js$/.test(file) && watchMocha;
    if (!watch || seen.has(exported)) return;
    seen.add(exported);
    try {
      watch(exported, recorder, state);
      state.hasTests = true;
    } catch {
      recorder.gap("This version of the test tool could not be followed.");
    }
  };
  for (const [file, { exports }] of Object.entries(require.cache)) look(file, exports);
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    look(file, this.exports);
    return result;
  };
}

// Jest makes one Runtime for each test file.
function watchJest(exported, recorder, state) {
  const Runtime = exported.default;
  exported.default = new Proxy(Runtime, {
    construct(target, values, subclass) {
      if (!state.isJestRunning) recorder.flush(); // the global setup
      state.isReading = state.isJestRunning = true;
      recorder.setTest(values.find((value) => typeof value === "string"));
      const copy = values[1]?.global?.process?.env;
      if (copy) copy.LOCALDOST_TEST = process.env.LOCALDOST_TEST;
      recorder.expectFlush();
      return Reflect.construct(target, values, subclass);
    },
  });
  require("./reads.cjs").observe(Runtime.prototype, "teardown", () => {
    recorder.flush();
    recorder.setTest("");
    state.isReading = false;
  });
}

function watchMocha(exported, recorder) {
  const { prototype } = exported.Runner ?? exported;
  let current = null;
  const enter = (file = "") => {
    if (file === current) return;
    recorder.flush({ shared: true });
    recorder.setTest((current = file));
    recorder.expectFlush();
  };
  // The root's hooks and tests belong to no suite with a file.
  require("./reads.cjs").observe(prototype, "emit", (event, subject) => {
    if (event === "test" || (event === "suite" && (subject.root || subject.parent.root))) enter(subject.file);
    else if (event === "hook" && subject.parent.root && /^"(?:before|after) all"/.test(subject.title)) enter();
    else if (event === "end") enter();
  });
}

if (process.env.LOCALDOST_TRACES && !process[KEY]) {
  try {
    install();
  } catch {} // without traces, nothing counts as measured
}
