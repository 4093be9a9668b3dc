// One page of Playwright's browser: what it fetched, and what it showed after an action.
"use strict";
const { setTimeout } = require("timers"); // before any fake timers
const { isLoopback } = require("./apps.cjs");
const { gap, keepBody, owner, ownPorts, write } = require("./captures.cjs");
const { snapshot } = require("./in_page.cjs");

const [LOOK_MILLISECONDS, MAX_LOOKS, MAX_ERRORS] = [40, 50, 50];
const KINDS = {
  document: "response",
  xhr: "response",
  fetch: "response",
  stylesheet: "asset",
  font: "asset",
  image: "asset",
};
const assets = new Set();

const headerIn = (headers, wanted) => headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";

class Page {
  // `browser` makes calls of the protocol.
  constructor(browser, frame) {
    Object.assign(this, { browser, frame, requests: new Map(), pending: new Set(), errors: [], step: null, status: 0 });
  }

  // What it shows next is due to this action. A page that another opened has had none.
  begin(action) {
    this.step = { ...owner(), action };
  }

  error(text) {
    if (text && this.errors.length < MAX_ERRORS) this.errors.push(text);
  }

  requested(guid, { url, method, resourceType, isNavigationRequest, frame }) {
    if (!/^https?:/.test(url) || !(KINDS[resourceType] || resourceType === "script")) return;
    const { host, hostname, port, pathname, search } = new URL(url);
    const isOwnDocument = isNavigationRequest && frame?.guid === this.frame;
    if (isOwnDocument) this.host = host;
    if (isOwnDocument && !this.step) this.begin("");
    if (host !== this.host && !isLoopback(hostname)) return;
    if (isOwnDocument) ownPorts.add(Number(port));
    const capture = { ...owner(), kind: KINDS[resourceType], method, url: pathname + search };
    this.requests.set(guid, { capture, isOwnDocument });
    this.pending.add(guid);
  }

  answered(guid, response, { status, headers }) {
    const request = this.requests.get(guid);
    if (!request) return;
    const [type, location] = ["content-type", "location"].map((name) => headerIn(headers, name));
    Object.assign(request.capture, { status, content_type: type, location });
    request.response = response;
    if (request.isOwnDocument) this.status = status;
    if (/event-stream/.test(type)) this.pending.delete(guid);
  }

  // Chromium also says of an answer without a body that it failed.
  async ended(guid, hasFailed) {
    const request = this.requests.get(guid);
    const { kind, test, method, url, status } = request?.capture ?? {};
    const isEmpty = method === "HEAD" || status === 204 || (status >= 300 && status < 400);
    try {
      if (!kind || !status || (hasFailed && !isEmpty)) return;
      if (kind === "asset" && (isEmpty || assets.has(`${test} ${url}`))) return;
      const [body, sent] = await Promise.all([
        isEmpty ? {} : this.browser.call(request.response, "body"),
        kind === "asset" ? { headers: [] } : this.browser.call(guid, "rawRequestHeaders"),
      ]);
      request.capture.body = keepBody(Buffer.from(body.binary ?? "", "base64"), request.capture.content_type);
      request.capture.is_signed_in = Boolean(
        headerIn(sent.headers, "cookie") || headerIn(sent.headers, "authorization"),
      );
      request.isWhole = true;
      if (kind === "asset") assets.add(`${test} ${url}`);
    } catch {
      if (kind === "response") gap("The browser left a page before some of its responses could be read.");
    } finally {
      this.pending.delete(guid);
    }
  }

  // The same at two looks, with nothing loading. A request that outlasts the wait is not waited for again.
  async settled() {
    let last;
    for (let looks = 1; ; looks++) {
      const isLast = looks === MAX_LOOKS || this.isClosed;
      const wasQuiet = !this.pending.size;
      const seen = (wasQuiet || isLast) && (await this.look());
      if (isLast) this.pending.clear();
      if (isLast || (seen && !seen.isBusy && !this.pending.size && seen.html === last?.html)) return seen;
      last = seen;
      await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    }
  }

  // Nothing while one document replaces another.
  async look() {
    try {
      return await this.browser.evaluate(this.frame, snapshot);
    } catch (error) {
      if (error.isLate) throw error;
    }
  }

  // Calls that ran side by side end in any order, and a page that polls repeats them any number of times.
  writeRequests() {
    const requests = [...this.requests.values()].filter(({ isWhole }) => isWhole);
    const documents = requests.filter(({ isOwnDocument }) => isOwnDocument).map(({ capture }) => capture);
    const others = requests.filter(({ isOwnDocument }) => !isOwnDocument);
    const byKey = new Map(
      others.map(({ capture: each }) => [`${each.url} ${each.method} ${each.status} ${each.body}`, each]),
    );
    for (const capture of [...documents, ...[...byKey.keys()].sort().map((key) => byKey.get(key))]) {
      write(capture.kind, capture);
    }
    for (const [guid, { isWhole }] of this.requests) if (isWhole) this.requests.delete(guid);
  }

  async writeStep() {
    if (!this.step) return this.writeRequests();
    let seen, step;
    try {
      seen = await this.settled();
    } finally {
      [step, this.step] = [this.step, null];
      this.writeRequests();
    }
    if (!seen) return gap("A page closed or kept loading before it could be captured.");
    if (!/^https?:/.test(seen.url)) return;
    const { pathname, search } = new URL(seen.url);
    const [body, errors] = [keepBody(seen.html), [...new Set(this.errors.splice(0))].sort()];
    write("page", {
      ...step,
      url: pathname + search,
      status: this.status,
      content_type: "text/html",
      body,
      shown_text: keepBody(seen.text),
      console: errors,
    });
  }
}

module.exports = { Page };
