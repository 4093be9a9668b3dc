// Takes the recorder into Node processes and threads with variables of their own, and tells what escapes it.
"use strict";
const children = require("child_process");
const threads = require("worker_threads");
const { observe } = require("./reads.cjs");
const recorder = require("./recorder.cjs");

const PRELOAD = require.resolve("./record.cjs");
const HOOKS = (process.env.PYTHONPATH ?? "").split(":")[0];
const TRACES = process.env.LOCALDOST_TRACES;
const CAPTURES = process.env.LOCALDOST_CAPTURES;
const NODE = /(?:^|\/)node(?:js)?$/;
const named = (names) => new RegExp(`(?:^|[/\\s"'])(?:${names})(?:[\\s"']|$)`);
const OTHER_ENGINE = named("bun|deno|workerd|electron");
const BROWSER = named("--remote-debugging-\\S+|-juggler-pipe|--inspector-pipe|--headless\\S*|(?:chrome|gecko)driver");
// The variable that carries each recorder, what it must hold, and the commands that need it.
const CARRIERS = [
  ["NODE_OPTIONS", PRELOAD, named("node|np[mx]|pnpm|yarn|tsx|\\S*\\.[cm]?[jt]s|\\.bin/\\S+")],
  ["PYTHONPATH", HOOKS, named("python[\\d.]*|\\S*\\.py|uv|poetry|[gu]\\w*corn|flask|django-admin")],
];

function withRecorder(env) {
  const options = env.NODE_OPTIONS ?? "";
  return {
    LOCALDOST_TRACES: TRACES,
    ...(CAPTURES && { LOCALDOST_CAPTURES: CAPTURES }),
    ...(process.env.LOCALDOST_TEST && { LOCALDOST_TEST: process.env.LOCALDOST_TEST }),
    NODE_OPTIONS: options.includes(PRELOAD) ? options : `--require ${JSON.stringify(PRELOAD)} ${options}`.trim(),
  };
}

// The variables to add. Only Node gets any, since another program may show its environment to the test.
function added(words, env) {
  const line = words.join(" ");
  const more = NODE.test(words[0]) ? withRecorder(env) : {};
  const given = { ...env, ...more };
  if (OTHER_ENGINE.test(line)) recorder.gap("JavaScript ran outside Node, and was not recorded.");
  if (BROWSER.test(line)) recorder.inBrowser();
  for (const [name, needed, command] of CARRIERS) {
    const isLost = !given.LOCALDOST_TRACES || !(given[name] ?? "").includes(needed);
    if ((isLost && command.test(line)) || new RegExp(`\\b${name}=(?!\\S*\\$)`).test(line)) {
      recorder.gap("A program was started with variables of its own.", name === "PYTHONPATH" ? [".py"] : undefined);
    }
  }
  return more;
}

function watchChildren() {
  observe(children.ChildProcess.prototype, "spawn", ([options]) => {
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const more = added([options.file, ...options.args.slice(1)], env);
    options.envPairs = Object.entries({ ...env, ...more }).map((pair) => pair.join("="));
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    observe(children, name, (values) => {
      const place = values.findIndex((value) => value?.env);
      const env = values[place]?.env ?? process.env;
      const words = name === "execSync" ? values[0].split(" ") : [values[0]];
      const more = added(words.concat(Array.isArray(values[1]) ? values[1] : []), env);
      if (place > 0 && more.NODE_OPTIONS) values[place] = { ...values[place], env: { ...env, ...more } };
    });
  }
  observe(threads, "Worker", (values) => {
    const env = values[1]?.env;
    if (env && typeof env === "object") values[1] = { ...values[1], env: { ...env, ...withRecorder(env) } };
  });
}

module.exports = { watchChildren, withRecorder };
