// Captures each request that a test sends to a Node server, on the server's side.
"use strict";
const http = require("http");
const https = require("https");
const { isLoopback, listen } = require("./apps.cjs");
const { announced, claim, enter, gap, guarded, handling, isClaimed, owner, ownPorts } = require("./captures.cjs");
const { tryDoors } = require("./doors.cjs");
const { Exchange, exchangeOf } = require("./exchange.cjs");
const { afterAnswer, isSignedIn } = require("./probes.cjs");
const { observe } = require("./reads.cjs");
const { progress } = require("./steady.cjs");

// Tells a server in another process whose request it is. The app never sees it.
const HEADER = "x-localdost-test";
const { queueMicrotask } = globalThis; // before any fake timers
const { parse, stringify } = JSON;
const served = new Set();
const admitted = new WeakSet();

function senderOf(request) {
  const value = request.headers[HEADER];
  if (!value) return;
  delete request.headers[HEADER];
  const place = request.rawHeaders.indexOf(HEADER);
  if (place >= 0) request.rawHeaders.splice(place, 2);
  return parse(Buffer.from(value, "base64").toString());
}

function isOfATest(request, state) {
  const sender = senderOf(request);
  const port = request.socket?.localPort;
  if (port && !served.has(port)) {
    claim(`port ${port}`); // tells clients in other processes that it is captured
    served.add(port);
    ownPorts.add(port);
  }
  if (sender?.isApp) return false;
  const inBrowser = !sender && port && announced(); // which captures its own requests
  const { test, names } = sender || inBrowser || {};
  if (test && !state.hasTests) enter(names, test);
  progress();
  return !inBrowser && Boolean(owner().test);
}

const begin = guarded("Capturing a request", (request, response, app, afterDoors) => {
  const fields = { is_signed_in: isSignedIn(request) };
  const exchange = new Exchange(request, response, fields, () => afterAnswer(app, exchange));
  return Object.assign(exchange, { onClose: afterDoors && guarded("Repeating a request", afterDoors) });
});

// `dispatch` gives the app a request of ours, and `proceed` lets this one go on.
function admit(state, request, response, dispatch, proceed) {
  if (admitted.has(request) || exchangeOf(request)) return proceed();
  admitted.add(request);
  if (!(response instanceof http.ServerResponse)) return (gap("Requests over HTTP/2 were not captured."), proceed());
  if (!guarded("Capturing a request", isOfATest)(request, state)) return proceed();
  const app = { dispatch, socket: request.socket, headers: { ...request.headers } };
  const serve = (afterDoors) => handling.run(begin(request, response, app, afterDoors), proceed);
  const doors = guarded("Repeating a request", tryDoors)(app, request);
  if (!doors) return serve();
  // What the app throws must stay an exception, and not become a rejection.
  doors.then((afterDoors) => queueMicrotask(() => serve(afterDoors)));
  return true;
}

function watchServers(state) {
  for (const { prototype } of [http.Server, https.Server]) {
    const value = function (event, request, response) {
      const emit = (...values) => Object.getPrototypeOf(prototype).emit.apply(this, values);
      if (event !== "request" || !(response instanceof http.ServerResponse)) return emit(...arguments);
      return admit(state, request, response, emit.bind(null, event), () => emit(...arguments));
    };
    Object.defineProperty(prototype, "emit", { value, writable: true, configurable: true });
  }
}

function watchClients() {
  const isApp = () => Boolean(handling.getStore() && !handling.getStore().isOver); // it asks, to answer the test
  const tag = () => Buffer.from(stringify({ ...owner(), isApp: isApp() })).toString("base64");
  const ofTests = new WeakSet();
  const send = (request, host, addHeader) => {
    if (!isLoopback(host)) return;
    addHeader(HEADER, tag());
    if (!isApp() && owner().test) ofTests.add(request);
  };
  const check = (request, port) => {
    if (!ofTests.has(request) || !port || isClaimed(`port ${port}`)) return;
    gap("A test sent requests to a server that is not a Node process of this run, and they were not captured.");
  };
  observe(http.ClientRequest.prototype, "_implicitHeader", (_, request) => {
    if (!request.hasHeader("upgrade")) send(request, request.host, request.setHeader.bind(request));
  });
  listen("http.client.response.finish", ({ request, response }) => check(request, response.socket.remotePort));
  listen("undici:request:create", ({ request }) => {
    if (!request.upgrade) send(request, new URL(request.origin).hostname, request.addHeader.bind(request));
  });
  listen("undici:request:headers", ({ request }) => check(request, Number(new URL(request.origin).port)));
}

module.exports = { admit, watchClients, watchServers };
