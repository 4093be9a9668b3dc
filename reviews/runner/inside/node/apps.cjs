// Notes that the running test makes a request to an app on this machine, or sends mail.
"use strict";
const channels = require("diagnostics_channel");
const EventEmitter = require("events");
const { observe } = require("./reads.cjs");
const recorder = require("./recorder.cjs");

const LOOPBACK = /^(?:(?:.+\.)?localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[?::1?\]?)$/;
const held = []; // Node forgets a channel that nobody holds
const makers = [];

const isLoopback = (host) => LOOPBACK.test(host);

// A listener that throws would end the process.
function listen(name, listener) {
  held.push(channels.channel(name));
  held.at(-1).subscribe((message) => {
    try {
      listener(message);
    } catch {}
  });
}

// Mailers, database clients and Koa apps are all emitters, however their library was loaded or bundled.
// `listener` gets each one before its own constructor has run.
function onEmitter(listener) {
  if (makers.push(listener) > 1) return;
  const { init } = EventEmitter;
  EventEmitter.init = function () {
    try {
      for (const each of makers) each(this);
    } catch {}
    return init.apply(this, arguments);
  };
}

// `before` gets nodemailer's transporter, ahead of each message.
function onMail(before) {
  const seen = new WeakSet();
  onEmitter((emitter) => {
    if (!("sendMail" in emitter)) return;
    const prototype = Object.getPrototypeOf(emitter);
    if (!seen.has(prototype)) observe(prototype, "sendMail", (_, mailer) => before(mailer));
    seen.add(prototype);
  });
}

function watchApps() {
  // A server's response, also one that reaches no network, as for Fastify's `inject`. Loading node:http takes time.
  onEmitter((emitter) => "assignSocket" in emitter && recorder.seesApp());
  listen("http.client.request.start", ({ request }) => isLoopback(request.host) && recorder.seesApp());
  listen("undici:request:create", ({ request }) => isLoopback(new URL(request.origin).hostname) && recorder.seesApp());
  onMail(() => recorder.seesApp());
}

module.exports = { isLoopback, listen, onEmitter, onMail, watchApps };
