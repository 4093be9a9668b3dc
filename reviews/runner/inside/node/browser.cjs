// Stands between Playwright's client and its server. The clients of every language speak this one protocol.
// An action's page is captured just before the next action, since by then the test has waited for its effects.
"use strict";
const { clearTimeout, setTimeout } = require("timers"); // before any fake timers
const { inWords, isAction, needsElement } = require("./actions.cjs");
const { announce, gap, guarded, owner, settings } = require("./captures.cjs");
const { describe, steadyPage } = require("./in_page.cjs");
const { Page } = require("./pages.cjs");
const { progress } = require("./steady.cjs");

const CALL_MILLISECONDS = 5000;
const EVENTS = ["console", "request", "response", "requestFinished", "requestFailed"];
const NO_ARGUMENT = { value: { v: "undefined" }, handles: [] };
const { parse, stringify } = JSON;

class Browser {
  constructor(toServer) {
    this.toServer = toServer;
    this.objects = new Map(); // by guid: type, parent and initializer
    this.pages = new Map();
    this.calls = new Map();
    this.count = 0;
    this.turn = Promise.resolve();
  }

  // Versions differ in where they take the timeout.
  call(guid, method, params = {}) {
    const [id, timeout] = [`localdost@${++this.count}`, CALL_MILLISECONDS];
    const answer = new Promise((resolve, reject) => this.calls.set(id, { resolve, reject }));
    const giveUp = () => this.calls.get(id)?.reject(Object.assign(new Error("It did not answer."), { isLate: true }));
    const timer = setTimeout(giveUp, timeout);
    this.toServer({ id, guid, method, params: { ...params, timeout }, metadata: { internal: true, timeout } });
    return answer.finally(() => clearTimeout(timer));
  }

  async evaluate(guid, action, selector) {
    const params = { expression: String(action), isFunction: true, arg: NO_ARGUMENT, selector };
    const { value } = await this.call(guid, selector ? "evalOnSelector" : "evaluateExpression", params);
    return parse(value.s);
  }

  inTurn(action) {
    return (this.turn = this.turn.then(guarded("Capturing a page", action)));
  }

  async writeSteps() {
    for (const page of [...this.pages.values()]) await guarded("Capturing a page", () => page.writeStep())();
    for (const [guid, page] of this.pages) if (page.isClosed) this.pages.delete(guid);
  }

  finish() {
    return this.inTurn(() => this.writeSteps());
  }

  pageOf(guid) {
    const { parent, page } = this.objects.get(guid) ?? {};
    return this.pages.get(page ?? guid) ?? (parent && this.pageOf(parent));
  }

  // Returns a promise if the message has to wait.
  fromClient(message) {
    const { guid, method, params } = message;
    const type = this.objects.get(guid)?.type;
    const test = stringify(owner());
    if (test !== this.test) {
      [this.test, this.contexts] = [test, 0];
      this.finish().then(announce);
    }
    if (method === "updateSubscription" && type === "BrowserContext" && EVENTS.includes(params.event)) {
      params.enabled = true;
    }
    if (method === "connect") gap("A test connected to a browser elsewhere, whose pages were not captured.");
    if (method === "newPage" || method === "fetch") return this.turn;
    if (method === "close" && /^(?:Page|BrowserContext|Browser)$/.test(type)) return this.finish();
    const page = isAction(message) && this.pageOf(guid);
    if (page) return this.inTurn(() => this.beforeAction(page, message, type));
  }

  async beforeAction(page, message, type) {
    const { guid, method, params } = message;
    const selector = type === "Frame" && needsElement(method) ? (params.selector ?? params.source) : undefined;
    const ignore = () => ({}); // the action itself will wait longer, or fail
    progress();
    if (selector)
      await this.call(guid, "waitForSelector", { selector, state: "attached", omitReturnValue: true }).catch(ignore);
    await this.writeSteps();
    const holder = type === "Page" ? page.frame : guid;
    page.begin(
      inWords(message, needsElement(method) ? await this.evaluate(holder, describe, selector).catch(ignore) : {}),
    );
  }

  // Whether the message is for us alone.
  fromServer({ id, guid, method, params, result, error }) {
    const call = this.calls.get(id);
    if (call && error) call.reject(new Error(error.error?.message));
    else if (call) call.resolve(result);
    else if (method) guarded("Following the browser", () => this.onEvent(guid, method, params))();
    return this.calls.delete(id);
  }

  onEvent(guid, method, params) {
    const page = this.pages.get(params?.page?.guid ?? guid);
    const initializerOf = (object) => this.objects.get(object.guid).initializer;
    if (method === "__create__") this.created(guid, params);
    else if (method === "__adopt__" && this.objects.has(params.guid)) this.objects.get(params.guid).parent = guid;
    else if (method === "__dispose__") this.objects.delete(guid);
    else if (!page) return;
    else if (method === "close" || method === "crash") page.isClosed = true;
    else if (method === "console" && params.type === "error") page.error(logged(params));
    else if (method === "pageError") page.error(uncaught(params.error));
    else if (method === "request") page.requested(params.request.guid, initializerOf(params.request));
    else if (method === "response") {
      const response = initializerOf(params.response);
      page.answered(response.request.guid, params.response.guid, response);
    } else if (/^request(?:Finished|Failed)$/.test(method)) page.ended(params.request.guid, method === "requestFailed");
  }

  created(parent, { type, guid, initializer }) {
    this.objects.set(guid, { type, parent, initializer });
    if (type === "Page") {
      const frame = initializer.mainFrame.guid;
      this.pages.set(guid, new Page(this, frame));
      this.objects.get(frame).page = guid;
      if (initializer.opener) this.pages.get(guid).begin("");
    }
    if (type !== "BrowserContext") return;
    const source = `(${steadyPage})(${settings.now * 1000}, ${stringify(`${this.test} ${this.contexts++}`)})`;
    const subscribe = (event) => this.call(guid, "updateSubscription", { event, enabled: true });
    this.inTurn(() => Promise.all([...EVENTS.map(subscribe), this.call(guid, "addInitScript", { source })]));
  }
}

// The browser asks for an icon by itself, at no fixed time.
function logged({ text, location }) {
  if (!text.startsWith("Failed to load resource")) return text.replace(/\n\s+at .*/g, "");
  return /\/favicon\.ico$/.test(location.url) ? "" : `${text}: ${location.url.split("?")[0]}`;
}

function uncaught({ error, value }) {
  return error ? [error.name, error.message].filter(Boolean).join(": ") : String(Object.values(value ?? {})[0]);
}

module.exports = { Browser };
