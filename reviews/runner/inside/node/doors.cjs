// Repeats a signed-in request signed out, and as another of the test file's users.
"use strict";
const { owner } = require("./captures.cjs");
const { holdCaptures } = require("./exchange.cjs");
const { HARMFUL, ask, credentialsOf } = require("./probes.cjs");

const { parse, stringify } = JSON;
let file = {};

const idOf = (user) =>
  typeof user === "object" ? (user?.sub ?? user?.id ?? user?._id ?? user?.userId ?? user?.email) : user;

// A user may have many tokens.
function userInToken(credentials) {
  const text = stringify(credentials);
  try {
    return String(idOf(parse(Buffer.from(/eyJ[\w-]+\.([\w-]+)\./.exec(text)[1], "base64url"))) ?? text);
  } catch {
    return text;
  }
}

// Whom the app took the visitor for, where the usual middleware leaves that.
function userInApp({ request, context = request }) {
  const { session } = context;
  const user = context.user ?? context.state?.user ?? session?.user ?? session?.userId;
  return String(idOf(user) ?? user?.username ?? user?.name ?? "");
}

// The choice must not depend on any answer, which the change could alter.
function otherThan(credentials) {
  const { test } = owner();
  if (file.test !== test) file = { test, users: new Map() };
  const user = userInToken(credentials);
  file.users.delete(user);
  const other = [...file.users.values()].pop();
  file.users.set(user, credentials);
  return other;
}

// If there is anything to wait for, a promise of a function. That takes the test's own exchange, once it is over.
function tryDoors(app, { method, url, headers }) {
  const own = credentialsOf(headers);
  if (!Object.keys(own).length) return;
  const other = otherThan(own);
  if (method !== "GET" && method !== "HEAD") return; // it could not be undone
  if (HARMFUL.test(url.split("?")[0])) return;
  const plain = Object.fromEntries(Object.entries(headers).filter(([name]) => !(name in own)));
  const as = (visitor, more) => ask(app, method, url, { ...plain, ...more }, { visitor, is_signed_in: true });
  const release = holdCaptures();
  return as("signed_out")
    .then(() => other && as("other_user", other))
    .then((asOther) => (exchange) => {
      try {
        // It was only another session of the same user.
        if (asOther && userInApp(asOther) && userInApp(asOther) === userInApp(exchange)) asOther.capture = null;
      } finally {
        release();
      }
    });
}

module.exports = { tryDoors };
