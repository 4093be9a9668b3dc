// Stops the clock and seeds the random numbers, so that two runs of a test see the same.
"use strict";
const crypto = require("crypto");
const { basename } = require("path");
const { claim, handling, onEnter, owner, settings } = require("./captures.cjs");

const { createHash } = crypto;
const { stringify } = JSON;
const { bigint: nanoseconds } = process.hrtime;
const elapsed = () => Number(nanoseconds() / 1000000n);
// Code that keeps asking for the time while nothing else happens waits for a deadline.
const [WAIT_MILLISECONDS, WAIT_READS, LONG_TEST_MILLISECONDS] = [1000, 20, 30000];
const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/;
const program = basename(process.argv[1] ?? "");
const steadied = new WeakSet();
let [testStart, lastProgress] = [elapsed(), elapsed()];
let seeds = null; // of the running test
let offset = 0; // tests make names of the time, so each has its own millisecond

function progress() {
  if (elapsed() - testStart < LONG_TEST_MILLISECONDS || !owner().names.length) lastProgress = elapsed();
}

onEnter.push(() => {
  testStart = lastProgress = elapsed();
  seeds = null;
  offset = createHash("sha256").update(stringify(owner())).digest().readUInt16BE() % 1000;
});

function fixClock(realm) {
  let [since, reads, runsFrom] = [0, 0, 0];
  const now = () => {
    if (since !== lastProgress) [since, reads, runsFrom] = [lastProgress, 0, 0];
    const time = elapsed();
    if (time - since > WAIT_MILLISECONDS && ++reads === WAIT_READS) runsFrom = time;
    return settings.now * 1000 + offset + (runsFrom && time - runsFrom);
  };
  const { Date: Real } = realm;
  Real.now = now;
  realm.Date = Real.prototype.constructor = new Proxy(Real, {
    apply: () => new Real(now()).toString(),
    construct: (_, values, subclass) => Reflect.construct(Real, values.length ? values : [now()], subclass),
  });
}

// A test that runs again, or a program that starts again, must not repeat its ids.
function seedsOfTest() {
  if (seeds) return seeds;
  const name = stringify([owner(), program]);
  let turn = 0;
  while (!claim(`${name} ${turn}`)) turn++;
  return (seeds = { name: `${name} ${turn}`, streams: new Map() });
}

// Each drawer has its own stream, so one that draws more, as a pool or a probe does, shifts no other.
function streamOf(drawer) {
  const { name, streams } = seedsOfTest();
  const exchange = handling.getStore();
  const key = `${drawer} ${exchange?.isProbe ? exchange.key : ""}`;
  if (!streams.has(key)) streams.set(key, { seed: `${name} ${key}`, draws: 0 });
  return streams.get(key);
}

function bytesOf(stream, outputLength) {
  return createHash("shake256", { outputLength }).update(`${stream.seed} ${stream.draws++}`).digest();
}

function random() {
  const stream = streamOf("Math");
  if (!stream.left) [stream.pool, stream.left] = [bytesOf(stream, 6 * 128), 128];
  return stream.pool.readUIntBE(6 * --stream.left, 6) / 2 ** 48;
}

function packageThatCalled(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  try {
    Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 3 });
    Error.captureStackTrace(holder, callee);
    const file = holder.stack.map((frame) => frame.getFileName()).find((name) => name && !name.startsWith("node:"));
    return PACKAGE.exec(file)?.[1] ?? "";
  } catch {
    return "";
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function fill(draw, target, start = 0, size = undefined) {
  const unit = target.BYTES_PER_ELEMENT ?? 1;
  const bytes = new Uint8Array(target.buffer ?? target, target.byteOffset ?? 0, target.byteLength).subarray(
    start * unit,
  );
  bytes.set(draw(size === undefined ? bytes.length : size * unit));
  return target;
}

function uuid(draw) {
  const bytes = draw(16);
  [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function integer(draw, ...range) {
  const [least, end] = range.length > 1 ? range : [0, ...range];
  return least + (draw(6).readUIntBE(0, 6) % (end - least));
}

// The real function still runs, to check its arguments and to call back. Only its result is replaced.
function seed(holder, name, make, isOn) {
  if (!holder?.[name] || Object.getOwnPropertyDescriptor(holder, name)?.configurable === false) return;
  const apply = (real, self, values) => {
    if (!isOn()) return Reflect.apply(real, self, values);
    const stream = streamOf(packageThatCalled(apply));
    const made = (given) => make((size) => bytesOf(stream, size), ...given);
    if (typeof values.at(-1) !== "function") return (Reflect.apply(real, self, values), made(values));
    const [given, callback] = [values.slice(0, -1), values.at(-1)];
    const mine = { ...stream, seed: `${stream.seed} ${stream.draws++}` }; // calls may come back in any order
    const then = (error) =>
      error
        ? callback(error)
        : callback(
            error,
            make((size) => bytesOf(mine, size), ...given),
          );
    return Reflect.apply(real, self, [...given, then]);
  };
  Object.defineProperty(holder, name, {
    value: new Proxy(holder[name], { apply }),
    writable: true,
    configurable: true,
  });
}

// At the start, since a library keeps the functions that it imports. `isOn` says when they take effect.
function seedCrypto(isOn) {
  const makers = { randomBytes: (draw, size) => draw(Math.trunc(size)), randomFill: fill, randomFillSync: fill };
  for (const [name, make] of Object.entries({ ...makers, randomInt: integer, randomUUID: uuid })) {
    seed(crypto, name, make, isOn);
  }
  const web = crypto.webcrypto && Object.getPrototypeOf(crypto.webcrypto);
  seed(web, "getRandomValues", (draw, target) => fill(draw, target), isOn);
  seed(web, "randomUUID", uuid, isOn);
}

// `realm`: a global object. Jest, and Vitest's vm pools, make one for each test file.
function steady(realm) {
  if (steadied.has(realm)) return;
  steadied.add(realm);
  fixClock(realm);
  realm.Math.random = random;
}

module.exports = { progress, seedCrypto, steady };
