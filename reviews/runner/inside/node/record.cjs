// Preloaded into each Node process and thread of a recorded run. Tells the recorder whose code is running.
"use strict";
const Module = require("module");
const vm = require("vm");
const { isMainThread, parentPort } = require("worker_threads");

const KEY = Symbol.for("localdost.recorder");
const LAUNCHER = /\/(?:np[mx](?:-cli)?|pnp[mx]|yarn(?:-[\d.]+)?|corepack|cross-env|c8|nyc)(?:\.[cm]?js)?$/;
const VITEST = /\/vitest(?:\.mjs)?$/;
const JEST = /\/jest(?:\.js)?$|\/jest-worker\/build\//;
// Mocha, and Playwright's workers.
const RUNS_TESTS = /\/_?mocha(?:\.c?js)?$|playwright(?:\/test)?\/lib\/(?:common\/process|worker\/\w+)\.js$/;
const VITEST_WORKER = /\/(?:tinypool|vitest)\/dist\//;
const FLUSH_MILLISECONDS = 1000;
// After a burst, a busy server spends at most a tenth of its time on flushing.
const [BURST_MILLISECONDS, REST_FACTOR] = [2000, 10];
const { now } = Date;
const { setInterval, setTimeout } = require("timers"); // before any fake timers

function install() {
  const recorder = require("./recorder.cjs");
  const { watchChildren, withRecorder } = require("./children.cjs");
  const { observe, watchReads } = require("./reads.cjs");
  const { env } = process;
  const program = process.argv[1] ?? "";
  Object.defineProperty(process, KEY, { value: () => recorder });
  Object.assign(env, withRecorder(env)); // a script may have replaced the options, and a tool's flag loaded us
  if (process.versions.bun) return recorder.gap("Bun has no V8 coverage.");
  // `node --test` only starts a process for each file, and has no inspector.
  const startsTests = process.execArgv.includes("--test") && !/test-isolation[= ]none/.test(process.execArgv.join(" "));
  if (isMainThread && (LAUNCHER.test(program) || startsTests)) return;

  // Test tools read the whole project to find and transform its tests, and run faster without coverage.
  const isVitest = isMainThread && VITEST.test(program);
  const isJest = JEST.test(program);
  const isVitestWorker = isMainThread ? VITEST_WORKER.test(program) : Boolean(env.VITEST) && !env.LOCALDOST_TEST;
  const isLoader = !isMainThread && !parentPort; // the thread of Node's module hooks
  const state = { hasTests: isVitest || isVitestWorker || isJest, isReading: !isVitest && !isJest && !isLoader };
  if (!isVitest && !isVitestWorker) recorder.start();
  // node:test gives each test file a process.
  if (isMainThread && (env.NODE_TEST_CONTEXT || env.LOCALDOST_TEST_FILE) && !env.LOCALDOST_TEST) {
    state.hasTests = true;
    recorder.setTest(program);
    recorder.expectFlush();
  }
  watchReads((file) => state.isReading && recorder.read(file));
  for (const name of ["Script", "runInThisContext", "runInContext", "compileFunction"]) {
    observe(vm, name, ([source, ...rest]) => recorder.compiled(source, rest.pop()));
  }
  watchChildren();
  require("./apps.cjs").watchApps();
  if (env.LOCALDOST_CAPTURES && !isLoader) {
    recorder.capture = require("./capture.cjs");
    const isDriver = isMainThread && process.argv[2] === "run-driver";
    const isOwn = !isVitestWorker && !isDriver && recorder.isOwn(program);
    recorder.capture.start(state, isOwn || RUNS_TESTS.test(program));
    if (isDriver) require("./playwright.cjs").followDriver(process);
    if (isJest && isMainThread && !process.send) runInBand();
  }
  Module.syncBuiltinESMExports();
  require("./tools.cjs").watchTools(state);
  flushAtExit(recorder, observe);
  if (!state.hasTests) flushAsItGoes(recorder, state, observe);
  if (!state.hasTests && isMainThread && recorder.isOwn(program)) recorder.expectExit();
}

// Files that run at once would meet in a shared database in another order each time. Jest refuses both flags.
function runInBand() {
  const { argv } = process;
  const isWorkers = (word) => /^(?:-w|--max-?workers)$/i.test(word);
  const isUnwanted = (word, n) => /^(?:-w|-i$|--max-?workers|--run-?in-?band)/i.test(word) || isWorkers(argv[n - 1]);
  argv.splice(2, Infinity, "--runInBand", ...argv.filter((word, n) => n > 1 && !isUnwanted(word, n)));
}

// A listener of ours would run before the project's own, and a test could count it.
function flushAtExit(recorder, observe) {
  const { emit } = process;
  const value = function (event) {
    if (event !== "exit") return emit.apply(this, arguments);
    try {
      return emit.apply(this, arguments);
    } finally {
      recorder.exit();
    }
  };
  Object.defineProperty(process, "emit", { value, writable: true, configurable: true });
  observe(process, "reallyExit", () => recorder.exit());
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
    timer = timer ?? setTimeout(() => ((timer = null), flush()), Math.max(10, restUntil - now())).unref();
  };
  // Whoever gets an answer may end us at once.
  const answering = () => {
    if (state.hasTests) return;
    if (now() < restUntil - BURST_MILLISECONDS) recorder.expectFlush();
    else flush();
    flushSoon();
  };
  setInterval(flush, FLUSH_MILLISECONDS).unref();
  if (parentPort) observe(parentPort, "postMessage", answering);
  if (process.send) observe(process, "send", answering);
  observe(require("net").Server.prototype, "listen", () => {
    if (state.hasTests || state.isServer) return;
    state.isServer = true;
    observe(require("http").ServerResponse.prototype, "end", answering);
    recorder.expectExit();
    flushSoon();
  });
}

if (process.env.LOCALDOST_TRACES && !process[KEY]) {
  try {
    install();
  } catch {} // without traces, nothing counts as measured
}
