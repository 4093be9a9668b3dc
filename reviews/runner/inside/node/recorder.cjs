// Gathers what this thread executes and reads, and appends it to a file of traces.
"use strict";
const { appendFileSync, readFileSync, rmSync, writeFileSync } = require("fs");
const path = require("path");
const { threadId } = require("worker_threads");
const coverage = require("./coverage.cjs");
const { linesRun, pathOf, textOf } = require("./lines.cjs");

const { stringify } = JSON; // a test may replace it
const MEASURES = [".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".vue", ".svelte"];
const FOREIGN = /\/(?:node_modules|\.git)\/|\0/; // Vite's virtual modules start with NUL
// Their engines keep what they have read.
const TEMPLATE = /\.(?:ejs|eta|pug|jade|hbs|handlebars|mustache|njk|nunjucks|liquid|twig|edge|html)$/;
const HANDS_ON = /^(?:(?:import|export) [\w$*{}, ]+ from ["'][^"']+["']|export (?:default|const [\w$]+ =) [a-z_$][\w$.]*|)$/i;
const IN_BROWSER = "Code that ran in a browser was not recorded.";
const folder = process.env.LOCALDOST_TRACES;
const settings = JSON.parse(readFileSync(`${folder}/settings.json`, "utf8"));
const root = `${settings.root}/`;
const changed = new Set(settings.changed);
const committed = new Set(JSON.parse(readFileSync(`${folder}/node-sources.json`, "utf8")));
const output = `${folder}/node-${process.pid}-${threadId}-${process.hrtime.bigint()}`;

const relative = (file) => file.slice(root.length);
const isOwn = (file) => file.startsWith(root) && !FOREIGN.test(file.slice(root.length - 1));
const isSource = (file) => MEASURES.includes(path.extname(file));
const isWanted = (file) => isOwn(file) && isSource(file) && (settings.everything || changed.has(relative(file)));

const executed = new Set();
const hasMap = new Map();
const loaded = new Map(); // the lines that ran while shared modules loaded
let reads = new Set();
const templates = new Set();
const gaps = new Set();
const seeing = new Set();
let [test, names] = JSON.parse(process.env.LOCALDOST_TEST || '["", []]'); // Python's recorder sets it too
let browserTest = "";
let isBusy = false;
let isPending = false;
let hasExited = false;

function write(trace) {
  try {
    appendFileSync(`${output}.jsonl`, `${stringify(trace)}\n`);
  } catch {} // the tests go on without us
}

// `measures`: the kinds of file that may have run unseen.
function gap(why, measures = MEASURES) {
  if (!gaps.has(test + why)) write({ test, names, gap: why, measures });
  gaps.add(test + why);
}

// The lines of Playwright's tests are not told apart, so this trace must not pass for all that one ran.
function seesApp() {
  const trace = browserTest ? { test: browserTest, gap: IN_BROWSER, measures: MEASURES } : { test, names };
  const key = `${trace.test} ${trace.names}`;
  if (trace.test && !seeing.has(key)) write({ ...trace, sees_app: true });
  seeing.add(key);
}

// Whatever goes wrong here must not reach the tests.
function guarded(action) {
  return (...values) => {
    if (isBusy) return;
    isBusy = true;
    try {
      action(...values);
    } catch (error) {
      gap(`Recording failed in a Node process: ${error?.message}`);
    } finally {
      isBusy = false;
    }
  };
}

function add(lines, file, bits) {
  if (bits) lines.set(file, (lines.get(file) ?? 0n) | bits);
}

function inHex(lines) {
  return Object.fromEntries([...lines].map(([file, bits]) => [relative(file), bits.toString(16)]));
}

// A file that was built, even a committed one, may have been made from a changed one.
function mayLeadToWanted(file) {
  if (isWanted(file) || !committed.has(relative(file))) return true;
  if (!hasMap.has(file)) hasMap.set(file, textOf(file)?.includes("sourceMappingURL="));
  return hasMap.get(file);
}

// It only hands on what it imports, so it holds no copy of a changed line.
function isWrapper(file) {
  return textOf(file)?.split(/[;\n]/).every((statement) => HANDS_ON.test(statement.trim()));
}

function checked(file, layout) {
  const name = relative(file);
  const originals = [...(layout?.files.keys() ?? [])];
  const isKnown = (original) => committed.has(relative(original)) || original.includes("/node_modules/");
  for (const original of originals) executed.add(original);
  if (!layout) gap(`${name} was transformed without a source map.`);
  else if (changed.has(name) || !originals.length) return layout;
  else if (layout.files.has(file) && !isKnown(file)) {
    if (!isWrapper(file)) gap(`${name} was built without a source map.`);
  } else if (!originals.some(isKnown)) gap(`The source map of ${name} names no file of the commit.`);
  return layout;
}

// `shared`: later test files get the modules from a cache. `carried`: their top-level lines count for those too.
function flush({ shared = false, carried = false } = {}) {
  const [lines, atLoad, imported] = [new Map(), new Map(), []];
  for (const { file, isFirst, functions, layout } of coverage.take(isOwn, shared || carried)) {
    if (isSource(file)) executed.add(file);
    const found = isSource(file) && mayLeadToWanted(file) && checked(file, layout());
    let hasLines = false;
    for (const [original, bits] of found ? linesRun(found, functions, isWanted) : []) {
      hasLines = hasLines || bits > 0n;
      add(lines, original, bits);
      if (isFirst) add(atLoad, original, bits);
    }
    // JSON, styles and `?raw` imports are data that a bundler made into modules.
    if (!isSource(file) || (isFirst && isWanted(file) && !hasLines)) imported.push(file);
  }
  if (carried) {
    atLoad.forEach((bits, file) => add(loaded, file, bits));
    loaded.forEach((bits, file) => add(lines, file, bits));
  } else if (shared && test && atLoad.size) write({ lines: inHex(atLoad) });
  // Loaders read the modules that they run, and for those the lines say more.
  const opened = [...reads].filter((file) => !executed.has(file));
  if (shared || carried) opened.forEach((file) => TEMPLATE.test(file) && templates.add(file));
  const read = [...new Set([...imported, ...opened, ...templates])].map((file) => relative(file) || "./");
  reads = new Set();
  if (isPending || lines.size || read.length) {
    write({ test, names, lines: inHex(lines), reads: read, measures: MEASURES });
  }
  if (isPending) rmSync(`${output}.pending`, { force: true });
  isPending = false;
}

function leaveGap(file) {
  const why = "A Node process was ended before all of it was recorded.";
  writeFileSync(file, stringify({ test, names, gap: why, measures: MEASURES }));
}

// Leaves a gap behind if the process is killed before the next flush.
function expectFlush() {
  if (!isPending) leaveGap(`${output}.pending`);
  isPending = true;
}

function exit() {
  if (hasExited) return;
  hasExited = true;
  flush();
  rmSync(`${output}-exit.pending`, { force: true });
}

// Called before node:vm compiles a script, which spares asking the debugger for its source.
function compiled(source, options) {
  const file = typeof options?.filename === "string" ? pathOf(options.filename) : "";
  if (!isOwn(file)) return;
  coverage.start();
  coverage.compiled.set(file, source);
}

function setTest(file) {
  [test, names] = [file && isOwn(file) ? relative(file) : "", []];
  process.env.LOCALDOST_TEST = stringify([test, names]); // for child processes and worker threads
}

module.exports = {
  compiled: guarded(compiled),
  exit: guarded(exit),
  expectExit: guarded(() => leaveGap(`${output}-exit.pending`)),
  expectFlush: guarded(expectFlush),
  finish: guarded(() => isPending && flush()),
  flush: guarded(flush),
  gap,
  inBrowser: () => gap(IN_BROWSER),
  isOwn,
  isTemplate: (file) => TEMPLATE.test(file),
  owner: () => ({ test, names }),
  read: (file) => !isBusy && isOwn(file) && reads.add(file),
  relative,
  seesApp,
  setBrowserTest: (file) => (browserTest = file),
  setTest,
  start: guarded(coverage.start),
};
