// Writes down what the tests see of the app, and knows which test is running.
"use strict";
const { AsyncLocalStorage } = require("async_hooks");
const { createHash } = require("crypto");
const { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } = require("fs");
const path = require("path");
const recorder = require("./recorder.cjs");

const { parse, stringify } = JSON; // a test may replace them
const folder = process.env.LOCALDOST_CAPTURES;
const settings = JSON.parse(readFileSync(`${folder}/settings.json`, "utf8"));
const TEXTUAL = /^$|^text\/|json|xml|javascript/;
const FIRST_RANDOM_PORT = 32768;
const ADDRESS = /(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])(?::|%3A)(\d{2,5})\b/gi;
const TOP = path.dirname(settings.root).replace(/[^\w/-]/g, "\\$&");
const PLACE = new RegExp(`${TOP}/([^/\\s]+)/?([^\\s:)"'<\\\\]*)(?::\\d+)*`, "g");
const gaps = new Set();
const ownPorts = new Set();
const onEnter = [];
let title = { test: null, names: [] };

const hash = (data) => createHash("sha256").update(data).digest("hex").slice(0, 32);

function owner() {
  const traced = recorder.owner();
  return title.during === traced.test ? { test: title.test, names: title.names } : traced;
}

// The recorder knows at most the file. `test` is for a process in which it does not.
function enter(names, test = recorder.owner().test) {
  const before = stringify(owner());
  title = { during: recorder.owner().test, test, names: names.map(String) };
  if (stringify(owner()) !== before) onEnter.forEach((listener) => listener());
}

// A browser cannot say whose request it sends, so the process that drives it leaves word for the servers.
function announce() {
  writeFileSync(`${folder}/browser-${process.pid}`, stringify(owner()));
  renameSync(`${folder}/browser-${process.pid}`, `${folder}/browser`);
}

const announced = () => existsSync(`${folder}/browser`) && parse(readFileSync(`${folder}/browser`, "utf8"));

// The sides differ in their ports and folders, and any edit moves the line numbers of a stack trace.
function steadyText(text) {
  return text
    .replace(ADDRESS, (whole, port) => (port >= FIRST_RANDOM_PORT || ownPorts.has(+port) ? "localhost" : whole))
    .replace(PLACE, (_, part, file) => `/${part === path.basename(settings.root) ? file : path.basename(file)}`);
}

// Half of a surrogate pair is not valid JSON.
const cleaned = (_, value) => (typeof value === "string" ? steadyText(Buffer.from(value).toString()) : value);

// All processes append to the test's one file, which keeps its lines in order.
function write(kind, fields) {
  const capture = { kind, ...owner(), ...fields };
  try {
    appendFileSync(`${folder}/node-${hash(capture.test)}.jsonl`, `${stringify(capture, cleaned)}\n`);
  } catch {} // the tests go on without us
}

// Its name. One that is too large gets a name, and no file.
function keepBody(data, type = "") {
  if (!data?.length) return "";
  const bytes = Buffer.from(data);
  const body = TEXTUAL.test(type) ? Buffer.from(steadyText(bytes.toString("latin1")), "latin1") : bytes;
  const name = hash(body);
  const file = `${folder}/bodies/${name}`;
  if (body.length <= settings.max_body && !existsSync(file)) writeFileSync(file, body);
  return name;
}

function gap(error) {
  const key = owner().test + error;
  if (!gaps.has(key)) write("gap", { error });
  gaps.add(key);
}

// A fault of ours is never the project's.
function guarded(task, action) {
  const fail = (error) => gap(`${task} failed: ${error?.message}`);
  return (...values) => {
    try {
      const result = action(...values);
      return result instanceof Promise ? result.catch(fail) : result;
    } catch (error) {
      fail(error);
    }
  };
}

// True for the first in the whole run to ask.
function claim(key) {
  try {
    writeFileSync(`${folder}/claim-${hash(key)}`, "", { flag: "wx" });
    return true;
  } catch (error) {
    return error.code !== "EEXIST";
  }
}

module.exports = {
  announce: guarded("Naming the running test", announce),
  announced,
  claim,
  enter,
  gap,
  guarded,
  handling: new AsyncLocalStorage(), // the exchange that the running code serves
  isClaimed: (key) => existsSync(`${folder}/claim-${hash(key)}`),
  keepBody,
  onEnter,
  owner,
  ownPorts,
  settings,
  write,
};
