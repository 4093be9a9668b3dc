// What Express, Koa and Fastify know: a request's route, its error, and the app's other routes.
"use strict";
const { listen, onEmitter } = require("./apps.cjs");
const { guarded } = require("./captures.cjs");
const { current, exchangeOf } = require("./exchange.cjs");
const { observe } = require("./reads.cjs");
const { admit } = require("./servers.cjs");

const mounts = new WeakMap(); // by Express's layer, which keeps neither its path nor the app behind it
const stringsIn = (paths) => [paths].flat(Infinity).filter((path) => typeof path === "string");
const joined = (prefix, path) => prefix.replace(/\/$/, "") + (path === "/" ? "" : path) || "/";
const routerOf = (app) => (app.lazyrouter ? app._router : app.router); // in Express 4, `router` throws

function tell(request, facts) {
  const exchange = exchangeOf(request);
  if (exchange) Object.assign(exchange, facts);
}

// Each route with its whole pattern. A router may be mounted twice, or inside itself.
function* expressRoutes(router, prefix = "", above = []) {
  for (const layer of above.includes(router) ? [] : (router?.stack ?? [])) {
    const { path = "", inner } = mounts.get(layer) ?? {};
    if (layer.route) yield* stringsIn(layer.route.path).map((own) => [layer.route, joined(prefix, own)]);
    for (const own of inner ? stringsIn(path) : []) {
      yield* expressRoutes(inner.stack ? inner : routerOf(inner), joined(prefix, own), [...above, router]);
    }
  }
}

function watchUse(holder, stackOf) {
  const { use } = holder;
  const note = guarded("Following Express", (self, values) => {
    const given = values.flat(Infinity).filter((value) => typeof value === "function");
    const path = typeof [values[0]].flat(Infinity)[0] === "function" ? "/" : values[0];
    stackOf(self)
      .slice(-given.length)
      .forEach((layer, index) => {
        if (given[index].handle) mounts.set(layer, { path, inner: given[index] });
      });
  });
  holder.use = function (...values) {
    const result = use.apply(this, values);
    note(this, values);
    return result;
  };
}

// Of several patterns for one route, the one that starts most like the address.
function patternOf(app, route, url) {
  const parts = url.split("?")[0].split("/");
  const likeness = (pattern) => pattern.split("/").filter((part, index) => part === parts[index]).length;
  const patterns = [...expressRoutes(routerOf(app))].filter(([each]) => each === route).map(([, pattern]) => pattern);
  return patterns.sort((a, b) => likeness(b) - likeness(a))[0];
}

function followExpress({ application, Router }) {
  const Layer = Object.getPrototypeOf(Router().use(() => {}).stack[0]);
  watchUse(Router.use ? Router : Router.prototype, (router) => router.stack);
  watchUse(application, (app) => routerOf(app).stack);
  observe(application, "handle", ([request], app) => {
    const exchange = exchangeOf(request);
    if (!exchange || exchange.framework) return; // a mounted app comes second
    const routes = () => [...expressRoutes(routerOf(app))].filter(([{ methods }]) => methods.get || methods._all);
    exchange.framework = { app, routes: () => routes().map(([, pattern]) => pattern) };
    exchange.route = () => request.route && patternOf(app, request.route, exchange.fields.url);
  });
  observe(application, "render", ([view]) => {
    const exchange = current();
    if (exchange) exchange.views = `${exchange.views ?? ""} ${view}`;
  });
  // An error that no later layer gets still passes the `next` of the router that met it.
  for (const name of ["handle_request", "handleRequest"]) {
    observe(Layer, name, (values) => {
      const [request, , next] = values;
      values[2] = (error) => (typeof error === "object" && error && tell(request, { error }), next(error));
    });
  }
}

function followKoa(prototype) {
  observe(prototype, "handleRequest", ([context], app) => {
    const layers = () => app.middleware.flatMap((each) => each.router?.stack ?? []);
    const routes = () =>
      stringsIn(
        layers()
          .filter(({ methods }) => methods.includes("GET"))
          .map(({ path }) => path),
      );
    tell(context.req, { context, framework: { app, routes }, route: () => stringsIn(context._matchedRoute)[0] });
  });
  observe(prototype, "emit", ([event, error, context]) => event === "error" && tell(context.req, { error }));
}

// Its first hook also sees the requests of `inject`, which pass no server.
function followFastify(app, state) {
  const routes = [];
  app.addHook("onRoute", ({ method, url }) => void ([method].flat().includes("GET") && routes.push(url)));
  app.addHook("onError", (request, _, error, done) => (tell(request.raw, { error }), done()));
  app.addHook("onRequest", (request, reply, done) => {
    admit(state, request.raw, reply.raw, app.routing, () => {
      const route = () => request.routeOptions?.url ?? request.routerPath;
      tell(request.raw, { context: request, framework: { app, routes: () => routes }, route });
      done();
    });
  });
}

function watchRouters(state) {
  const seen = new WeakSet();
  listen(
    "fastify.initialization",
    guarded("Following Fastify", ({ fastify }) => followFastify(fastify, state)),
  );
  onEmitter((emitter) => {
    const prototype = Object.getPrototypeOf(emitter);
    if (!("createContext" in emitter && "handleRequest" in emitter) || seen.has(prototype)) return;
    seen.add(prototype);
    followKoa(prototype);
  });
}

module.exports = { followExpress, watchRouters };
