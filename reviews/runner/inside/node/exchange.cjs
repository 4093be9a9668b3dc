// One request to a server in this process, and what the app did to answer it.
"use strict";
const path = require("path");
const zlib = require("zlib");
const { guarded, handling, keepBody, onEnter, owner, settings, write } = require("./captures.cjs");
const recorder = require("./recorder.cjs");

const DECODERS = { gzip: "gunzipSync", deflate: "inflateSync", br: "brotliDecompressSync", zstd: "zstdDecompressSync" };
const exchanges = new WeakMap(); // by request
const running = new Set();
const drawn = new Map(); // by route: engines read a template only once
const queue = [];

// Captures go out in the order in which their requests came, which is steadier than that of the answers.
function flush(isFinal = false) {
  while (queue.length && (queue[0].isOver || isFinal)) {
    const first = queue.shift();
    first.isLate = true;
    if (first.capture) write(first.capture.kind, first.capture);
  }
}
onEnter.push(() => flush(true));

function inTurn(capture) {
  queue.push({ isOver: true, capture: { ...owner(), ...capture } });
  flush();
}

// Later captures wait until the returned function is called.
function holdCaptures() {
  const place = {};
  queue.push(place);
  return () => ((place.isOver = true), flush());
}

// A pool's callbacks run in the context of whichever request opened their connection.
function current() {
  const exchange = handling.getStore();
  return running.has(exchange) ? exchange : running.size === 1 ? [...running][0] : undefined;
}

// Headers that are given to `writeHead` are kept only as text.
function headerOf(response, name) {
  return String(new RegExp(`\r\n${name}: ([^\r]*)`, "i").exec(response._header)?.[1] ?? response.getHeader(name) ?? "");
}

function decoded(body, encoding) {
  try {
    return DECODERS[encoding] ? zlib[DECODERS[encoding]](body, { maxOutputLength: 10 * settings.max_body }) : body;
  } catch {
    return body; // the app named the wrong encoding
  }
}

// Keeps back what is written to the socket, until the returned function is called.
function hold(socket) {
  const waiting = [];
  const names = ["_write", "_writev"].filter((name) => socket?.[name]);
  const own = names.map((name) => Object.getOwnPropertyDescriptor(socket, name));
  for (const name of names) socket[name] = (...values) => waiting.push(() => socket[name](...values));
  return () => {
    names.forEach((name, index) =>
      own[index] ? Object.defineProperty(socket, name, own[index]) : delete socket[name],
    );
    waiting.forEach((send) => send());
  };
}

class Exchange {
  // `fields` go into its capture. `onEnd` may return a promise, for which the client then waits.
  constructor(request, response, fields, onEnd) {
    Object.assign(this, { request, response, onEnd, chunks: [], size: 0, opened: new Set(), queries: new Map() });
    this.fields = { kind: "response", ...owner(), method: request.method, url: request.url, ...fields };
    exchanges.set(request, this);
    running.add(this);
    queue.push(this);
    this.watch("write");
    this.watch("end");
    response.once("close", () => this.close());
  }

  // On the response itself, so that middleware which wraps these later, as to compress, comes first.
  watch(name) {
    const exchange = this;
    Object.defineProperty(this.response, name, {
      writable: true,
      configurable: true,
      value(chunk, encoding) {
        const send = () => Object.getPrototypeOf(this)[name].apply(this, arguments);
        return exchange.isOver || exchange.isWriting ? send() : exchange.sent(send, chunk, encoding, name === "end");
      },
    });
  }

  sent(send, chunk, encoding, isLast) {
    const release = hold(this.response.socket);
    let work;
    this.isWriting = true;
    try {
      const result = send();
      work = take(this, chunk, encoding, isLast);
      return result;
    } finally {
      this.isWriting = false;
      if (work) work.then(release);
      else release();
    }
  }

  close() {
    if (!this.isOver) this.onClose?.(this);
    this.isOver = true;
    running.delete(this);
    flush();
  }

  finish(body, status = this.response.statusCode) {
    if (this.isOver) return;
    try {
      const header = (name) => headerOf(this.response, name);
      const counts = [...this.queries.values()];
      this.body = decoded(body, header("content-encoding"));
      this.capture = {
        route: this.route?.(),
        status,
        location: header("location"),
        content_type: header("content-type"),
        body: keepBody(this.body, header("content-type")),
        error: status >= 500 && this.error ? `${this.error.name ?? "Error"}: ${this.error.message ?? this.error}` : "",
        queries: Exchange.hasDatabase ? counts.reduce((sum, count) => sum + count, 0) : undefined,
        most_repeated: Math.max(0, ...counts),
        ...this.fields,
      };
      this.capture.reads = this.reads().map(recorder.relative).sort();
      if (this.isLate) write(this.capture.kind, this.capture);
    } finally {
      this.close();
    }
  }

  reads() {
    const { kind, url, method, route, status, content_type: type } = this.capture;
    const opened = [...this.opened];
    if (kind === "asset") return opened.filter((file) => path.basename(file) === path.basename(url.split("?")[0]));
    const templates = opened.filter(recorder.isTemplate);
    if (!route || !/html/.test(type)) return templates;
    const key = `${method} ${route} ${status} ${this.views}`;
    drawn.set(key, [...new Set([...templates, ...(drawn.get(key) ?? [])])]);
    return drawn.get(key);
  }
}

// A client has its answer with the last byte that was announced, and a stream of events has no end.
const take = guarded("Capturing a response", (exchange, chunk, encoding, isLast) => {
  const { response, chunks } = exchange;
  const isEndless = /event-stream/.test(headerOf(response, "content-type"));
  if (chunk && typeof chunk !== "function" && response._hasBody && !isEndless) {
    const bytes = Buffer.from(chunk, typeof encoding === "string" ? encoding : undefined);
    if (exchange.size <= settings.max_body) chunks.push(bytes);
    exchange.size += bytes.length;
  }
  if (!isLast && !isEndless && String(exchange.size) !== headerOf(response, "content-length")) return;
  exchange.finish(Buffer.concat(chunks.splice(0)));
  return exchange.onEnd?.(exchange);
});

module.exports = { Exchange, current, exchangeOf: (request) => exchanges.get(request), flush, holdCaptures, inTurn };
