// V8's block coverage of this thread, for the checkout's own scripts.
"use strict";
const { writeFileSync } = require("fs");
const { threadId } = require("worker_threads");
const { layoutOf, pathOf, textOf } = require("./lines.cjs");

const HOT_RUNS = 300;
const { now } = Date;
const ownCoverage = process.env.NODE_V8_COVERAGE;
const layouts = new Map(); // by file; a tool compiles the same source anew for each test file
const scripts = new Map(); // by V8's id
const heat = new Map(); // by V8's id
const placeOf = ({ ranges: [range] }) => `${range.startOffset}-${range.endOffset}`;
let session;
let takes = 0;

function post(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => (answer = { error, result })); // at once, in one thread
  if (answer.error) throw answer.error;
  return answer.result;
}

// Binary coverage reports a function only once, and counts without blocks turn the optimizer off.
function start() {
  if (session) return;
  session = new (require("inspector").Session)();
  session.connect();
  post("Profiler.enable");
  post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
}

// The debugger hashes every script when it starts, so it is the last resort.
let isDebugging = false;
const compiled = new Map();

function sourceOf(file, { scriptId, functions }) {
  const { startOffset, endOffset } = functions[0].ranges[0];
  const fits = (text) => !startOffset && text?.length === endOffset;
  if (fits(compiled.get(file))) return compiled.get(file);
  const text = textOf(file);
  if (fits(text)) return text;
  if (!isDebugging) {
    isDebugging = true;
    post("Debugger.enable");
    post("Debugger.setSkipAllPauses", { skip: true });
  }
  return post("Debugger.getScriptSource", { scriptId }).scriptSource;
}

function layoutFor(file, script) {
  if (!scripts.has(script.scriptId)) {
    const source = sourceOf(file, script);
    if (layouts.get(file)?.source !== source) layouts.set(file, layoutOf(file, source));
    scripts.set(script.scriptId, layouts.get(file));
  }
  return scripts.get(script.scriptId);
}

// Optimized code counts no calls, and V8 leaves out a function that has none unless its blocks differ.
// So one that is hot enough to be optimized counts as running as it last did.
function addHotFunctions(found) {
  const reported = new Map(found.map((script) => [script.scriptId, script]));
  for (const { scriptId, url, functions } of found) {
    if (!heat.has(scriptId)) heat.set(scriptId, { url, known: new Map() });
    const { known } = heat.get(scriptId);
    for (const each of functions.filter(({ ranges }) => ranges[0].count)) {
      const runs = each.ranges.reduce((most, { count }) => Math.max(most, count), 0);
      known.set(placeOf(each), { last: each, runs: runs + (known.get(placeOf(each))?.runs ?? 0) });
    }
  }
  for (const [scriptId, { url, known }] of heat) {
    const hot = [...known.values()].filter(({ runs }) => runs >= HOT_RUNS).map(({ last }) => last);
    if (!hot.length) continue;
    const script = reported.get(scriptId) ?? found[found.push({ scriptId, url, functions: [] }) - 1];
    const places = new Set(script.functions.map(placeOf));
    script.functions.push(...hot.filter((each) => !places.has(placeOf(each))));
  }
}

// What ran since the last call. `isLasting`: the same scripts serve the next test file too.
function take(isOwn, isLasting) {
  if (!session) return [];
  const { result } = post("Profiler.takePreciseCoverage");
  const found = result.filter(({ url }) => /^(?:file:|\/)/.test(url) && !url.includes("/node_modules/"));
  if (ownCoverage && found.length) {
    // Taking resets the counts, so c8 and node:test get them as one more of their files.
    require("fs").mkdirSync(ownCoverage, { recursive: true });
    const name = `coverage-${process.pid}-${now()}-${threadId}0${++takes}.json`;
    writeFileSync(`${ownCoverage}/${name}`, JSON.stringify({ result: found }));
  }
  const own = found.filter(({ url }) => isOwn(pathOf(url)));
  if (isLasting) addHotFunctions(own);
  return own.map((script) => {
    const file = pathOf(script.url);
    const isFirst = !scripts.has(script.scriptId);
    return { file, isFirst, functions: script.functions, layout: () => layoutFor(file, script) };
  });
}

module.exports = { compiled, start, take };
