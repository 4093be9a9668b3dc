// The requests that we add to a test's own, such as to unvisited routes and for a page's assets.
// They are handed straight to the app, so no client, mock of the network or cookie jar sees them.
"use strict";
const http = require("http");
const { Duplex } = require("stream");
const { clearTimeout, setTimeout } = require("timers"); // before any fake timers
const { claim, gap, handling, onEnter, owner, settings, write } = require("./captures.cjs");
const { Exchange } = require("./exchange.cjs");
const { linksInCss, linksInHtml } = require("./links.cjs");

const { bigint: nanoseconds } = process.hrtime;
const [ANSWER_MILLISECONDS, ROUND_MILLISECONDS, MAX_ASSETS] = [2000, 5000, 200];
const CREDENTIALS = /^(?:cookie|authorization|(?:x-)?(?:api-?key|(?:auth|access)-token))$/;
// Even a GET of these ends a session or destroys something.
const HARMFUL = /(?:log|sign)[-_]?(?:out|off)|(?<![a-z])(?:delete|destroy|remove|revoke|unlink|shutdown)(?![a-z])/i;
const asked = new Map(); // how often the running test has sent each probe
let file = {};
onEnter.push(() => asked.clear());

function ofThisFile() {
  const { test } = owner();
  return file.test === test ? file : (file = { test, assets: new Set(), apps: new WeakSet() });
}

const picked = (headers, isWanted) => Object.fromEntries(Object.entries(headers).filter(([name]) => isWanted(name)));
const credentialsOf = (headers) => picked(headers, (name) => CREDENTIALS.test(name) && headers[name]);
const isSignedIn = (request) => Object.keys(credentialsOf(request.headers)).length > 0;

function socketLike({ encrypted, localAddress, localPort }) {
  const socket = new Duplex({ read() {}, write: (_, __, done) => done(), highWaterMark: 2 ** 30 });
  for (const name of ["setTimeout", "setNoDelay", "setKeepAlive", "ref", "unref"]) socket[name] = () => socket;
  const address = () => ({ address: localAddress, port: localPort });
  // Another address than the test's, so that a rate limit counts them apart.
  Object.assign(socket, { encrypted, localAddress, localPort, address, remoteAddress: "127.0.0.2" });
  return socket.on("error", () => {});
}

// `app`: how to reach it, and what the test's own request came on. Resolves with the exchange.
function ask(app, method, url, headers, fields) {
  const socket = socketLike(app.socket);
  const request = new http.IncomingMessage(socket);
  const sent = picked(headers, (name) => !/^(?:content-length|transfer-encoding|expect)$/.test(name));
  Object.assign(request, { method, url, headers: sent, rawHeaders: Object.entries(sent).flat(), complete: true });
  Object.assign(request, { httpVersion: "1.1", httpVersionMajor: 1, httpVersionMinor: 1 }).push(null);
  const response = new http.ServerResponse(request);
  response.assignSocket(socket);
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      exchange.close();
      socket.destroy();
      resolve(exchange);
    };
    const exchange = new Exchange(request, response, fields, () => void (response.writableEnded || setTimeout(end)));
    const timer = setTimeout(() => (gap(`${method} ${url} did not answer in time.`), end()), ANSWER_MILLISECONDS);
    const name = `${url} ${fields.kind} ${fields.visitor}`;
    asked.set(name, (asked.get(name) ?? 0) + 1);
    const crash = (error) => (Object.assign(exchange, { error }).finish(Buffer.alloc(0), 500), end());
    Object.assign(exchange, { isProbe: true, key: `${name} ${asked.get(name)}`, crash });
    response.once("finish", end).once("close", end);
    try {
      handling.run(exchange, app.dispatch, request, response);
    } catch (error) {
      crash(error);
    }
  });
}

// Takes from the list, which may grow meanwhile, for as long as a test can be kept waiting.
async function inOneRound(list, what, action) {
  const deadline = nanoseconds() + BigInt(ROUND_MILLISECONDS) * 1000000n;
  for (const each of list) {
    if (nanoseconds() > deadline) return gap(`There was no time for all of the app's ${what}.`);
    await action(each);
  }
}

function fetchAssets(app, { capture, body }) {
  if (!/html/.test(capture.content_type)) return;
  const { assets } = ofThisFile();
  const origin = new URL(`http://${app.headers.host ?? "localhost"}`);
  const urls = [];
  const add = (links, base) => {
    for (const url of links(new URL(base, origin)).filter(({ host }) => host === origin.host)) {
      const address = url.pathname + url.search;
      if (assets.has(address) || HARMFUL.test(address.replace(/[^/]*\.\w+(?:\?.*)?$/, ""))) continue;
      if (assets.size >= MAX_ASSETS) return gap(`Only ${MAX_ASSETS} assets were kept for a test file.`);
      assets.add(address);
      urls.push(address);
    }
  };
  add((base) => linksInHtml(body.toString(), base), capture.url);
  if (!urls.length) return;
  const headers = { host: origin.host, accept: "*/*", ...credentialsOf(app.headers) };
  return inOneRound(urls, "assets", async (url) => {
    const asset = await ask(app, "GET", url, headers, { kind: "asset" });
    if (/css/.test(asset.capture?.content_type)) add((base) => linksInCss(asset.body.toString(), base), url);
  });
}

// Optional parts are left out, and each parameter is 1. A wildcard has no such address.
function addressOf(route) {
  const url = route.replace(/\{[^{}]*\}|[/.]:\w+(?:\([^)]*\))?\?/g, "").replace(/:\w+(?:\([^)]*\))?/g, "1") || "/";
  return /^\/[\w./~@%-]*$/.test(url) && !HARMFUL.test(url) && url;
}

// Each route once in the run, by the first test file whose app has it.
function tryRoutes(app, { framework }) {
  const { apps } = ofThisFile();
  if (!settings.tries_routes || !framework || apps.has(framework.app)) return;
  apps.add(framework.app);
  const listed = framework.routes().filter((route) => claim(`route ${route}`));
  for (const route of listed) write("route", { test: "", names: [], route });
  const routes = listed.filter(addressOf);
  if (!routes.length) return;
  const headers = { host: app.headers.host ?? "localhost", accept: "*/*" };
  const fields = { test: "", names: [], is_unvisited: true, visitor: "signed_out" };
  return inOneRound(routes, "routes", (route) => ask(app, "GET", addressOf(route), headers, { ...fields, route }));
}

// What is to be done before the test gets this answer. Returns a promise if there is anything.
function afterAnswer(app, exchange) {
  const assets = fetchAssets(app, exchange);
  return assets ? assets.then(() => tryRoutes(app, exchange)) : tryRoutes(app, exchange);
}

module.exports = { HARMFUL, afterAnswer, ask, credentialsOf, isSignedIn };
