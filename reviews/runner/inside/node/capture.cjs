// Turns on the capturing hooks in a process of a run that compares the two sides.
"use strict";
const { onMail } = require("./apps.cjs");
const { enter, guarded, handling, keepBody, owner } = require("./captures.cjs");
const { current, flush, inTurn } = require("./exchange.cjs");
const { followBetterSqlite, followSqlite, watchConnections } = require("./queries.cjs");
const { watchReads } = require("./reads.cjs");
const recorder = require("./recorder.cjs");
const { followExpress, watchRouters } = require("./routers.cjs");
const { watchClients, watchServers } = require("./servers.cjs");
const { seedCrypto, steady } = require("./steady.cjs");
const titles = require("./titles.cjs");

const followed = new WeakSet();

// `name`: its file, or what Jest was asked for.
const followLibrary = guarded("Following a library", (name, exported) => {
  const maker = typeof exported === "function" && exported.name;
  const follow =
    (maker === "createApplication" && exported.application && exported.Router?.call && followExpress) ||
    (maker === "Database" && exported.prototype?.pragma && followBetterSqlite) ||
    (/^sqlite3$|\/sqlite3\/lib\/sqlite3\.js$/.test(name) && exported.Statement && followSqlite);
  if (!follow || followed.has(exported)) return;
  followed.add(exported);
  follow(exported);
});

// As a plugin it comes after those that fill in templates.
function watchMail() {
  const text = (part) => [part?.content ?? part].find((each) => typeof each === "string" || Buffer.isBuffer(each));
  const capture = guarded("Capturing mail", ({ data, message }) => {
    if (handling.getStore()?.isProbe) return;
    const [body, html] = [keepBody(text(data.text)), keepBody(text(data.html))];
    const recipients = message.getEnvelope().to;
    inTurn({ kind: "mail", subject: String(data.subject ?? ""), recipients, body, html_body: html });
  });
  onMail((mailer) => {
    if (!followed.has(mailer)) mailer.use("stream", (mail, done) => (capture(mail), done()));
    followed.add(mailer);
  });
}

// An error that a request of ours caused must not end the process, or fail a test.
function watchProcess() {
  const { emit } = process;
  const value = function (event, error) {
    const exchange = handling.getStore();
    if (event === "exit") flush(true);
    if (!exchange?.isProbe || !/^(?:uncaughtException|unhandledRejection)$/.test(event))
      return emit.apply(this, arguments);
    guarded("Capturing an error", exchange.crash)(error);
    return true;
  };
  Object.defineProperty(process, "emit", { value, writable: true, configurable: true });
}

// `isProjects`: this process runs the project's code from its start. Build tools need the real clock.
function start(state, isProjects) {
  seedCrypto(() => isProjects || (state.hasTests && Boolean(owner().test)));
  if (isProjects) steady(globalThis);
  if (isProjects && state.hasTests) titles.followNodeTest();
  watchReads((file) => recorder.isOwn(file) && current()?.opened.add(file));
  watchServers(state);
  watchClients();
  watchRouters(state);
  watchConnections();
  watchMail();
  watchProcess();
}

module.exports = { ...titles, enter, followLibrary, start: guarded("Starting to capture", start) };
