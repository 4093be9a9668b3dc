// Finds Playwright's connection to its server: in this process for JavaScript, and over pipes for Python.
"use strict";
const { framed, reader } = require("./frames.cjs");
const { observe } = require("./reads.cjs");
const recorder = require("./recorder.cjs");

const followed = new WeakSet();
let currentTestInfo;

function browserFor(toServer) {
  const { guarded } = require("./captures.cjs");
  const browser = new (require("./browser.cjs").Browser)(toServer);
  const mayWait = guarded("Following Playwright", (message) => browser.fromClient(message));
  const fromClient = (message) => {
    const waiting = mayWait(message);
    if (waiting) waiting.then(() => toServer(message));
    else toServer(message);
  };
  return { fromClient, fromServer: (message) => browser.fromServer(message), finish: () => browser.finish() };
}

function noteTest() {
  const info = currentTestInfo?.();
  const test = info && recorder.relative(info._requireFile ?? info.file);
  if (!test) return;
  recorder.setBrowserTest(test);
  recorder.capture?.enter(info.titlePath.slice(1).filter(Boolean), test);
  if (recorder.capture && info.timeout && !followed.has(info)) info.setTimeout(info.timeout * 2); // for our waits
  followed.add(info);
}

function followClient({ _connection: connection }) {
  if (followed.has(connection)) return;
  followed.add(connection);
  if (recorder.capture) {
    const { dispatch, onmessage } = connection;
    const { fromClient, fromServer } = browserFor((message) => onmessage.call(connection, message));
    connection.onmessage = fromClient;
    connection.dispatch = (message) => fromServer(message) || dispatch.call(connection, message);
  }
  observe(connection, "onmessage", ([{ guid, method }]) => {
    noteTest();
    if (/^(?:frame|page)@/.test(guid) || method === "fetch") recorder.seesApp();
  });
}

// `name`: a module's file, or what Jest was asked for.
function followPlaywright(name, exported) {
  try {
    if (/(?:^|\/)playwright-core(?:\/index\.js)?$/.test(name)) followClient(exported);
    if (!/\/(?:playwright|@playwright\/test)\/lib\/(?:common\/)?globals\.js$/.test(name)) return;
    ({ currentTestInfo } = exported);
    observe(process, "send", noteTest); // a worker reports each test's start
  } catch {
    recorder.gap("This version of Playwright could not be followed.");
  }
}

// In the process that Playwright for Python starts. Our Python hook adds the running test to each message.
function followDriver({ stdin, stdout }) {
  const [emit, write] = [stdin.emit.bind(stdin), stdout.write.bind(stdout)];
  const { fromClient, fromServer, finish } = browserFor((message) => emit("data", framed(message)));
  const receive = reader(({ localdost: running, ...message }) => {
    if (running) recorder.capture.enter(running[1], running[0]);
    fromClient(message);
  });
  const send = reader((message, bytes) => fromServer(message) || write(bytes));
  stdin.emit = (event, ...values) => {
    if (event === "data") receive(values[0]);
    else if (event === "close") finish().then(() => emit(event, ...values));
    else return emit(event, ...values);
    return true;
  };
  stdout.write = (chunk, ...rest) => {
    if (Buffer.isBuffer(chunk)) send(chunk);
    else write(chunk, ...rest);
    return true;
  };
}

module.exports = { followDriver, followPlaywright };
