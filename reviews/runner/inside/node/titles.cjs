// Follows which test is running in a capturing run, and gives it time for the requests that we add.
"use strict";
const { AsyncResource } = require("async_hooks");
const { enter, guarded } = require("./captures.cjs");
const { observe } = require("./reads.cjs");
const { steady } = require("./steady.cjs");

const LEAST_TIMEOUT = 15000;
const patient = (timeout) => timeout && Math.max(timeout, LEAST_TIMEOUT); // zero means none
const followed = new WeakSet();
const following = (action) => guarded("Following the tests", action);

// jest-circus tells its environment of each step.
const followJest = following((environment) => {
  const namesOf = (item) => (item.parent ? [...namesOf(item.parent), item.name] : []);
  const follow = following(({ name, test, describeBlock }, state) => {
    if (name === "run_start") state.testTimeout = patient(state.testTimeout);
    if (name === "run_describe_start") enter(namesOf(describeBlock));
    if (name === "run_describe_finish") enter(namesOf(describeBlock.parent ?? describeBlock));
    if (name === "test_start") enter(namesOf(test));
    if (name === "test_done") enter(namesOf(test.parent));
  });
  const { handleTestEvent } = environment;
  environment.handleTestEvent = function (event, state) {
    follow(event, state);
    return handleTestEvent?.call(this, event, state);
  };
  enter([]);
  steady(environment.global);
  if (environment.fakeTimersModern) startFakeTimersAt(environment.global.Date.now, environment.fakeTimersModern);
});

// They start from Jest's own clock, which must otherwise stay real: Jest keeps each file's duration for later runs.
function startFakeTimersAt(fixedNow, timers) {
  const { useFakeTimers } = timers;
  timers.useFakeTimers = function () {
    const { now } = Date;
    Date.now = fixedNow;
    try {
      return useFakeTimers.apply(this, arguments);
    } finally {
      Date.now = now;
    }
  };
}

// The runner of Jest 26 and older. It is there by the time that a test file asks for a module.
const followJasmine = following(({ jasmine }) => {
  if (!jasmine?.getEnv || followed.has(jasmine)) return;
  followed.add(jasmine);
  const names = [];
  const start = ({ description }) => (names.push(description), enter(names));
  const end = () => (names.pop(), enter(names));
  jasmine.getEnv().addReporter({ suiteStarted: start, specStarted: start, specDone: end, suiteDone: end });
  jasmine.DEFAULT_TIMEOUT_INTERVAL = patient(jasmine.DEFAULT_TIMEOUT_INTERVAL);
});

const followMocha = following((event, subject) => {
  if (event !== "test" && event !== "hook") return;
  subject.timeout(patient(subject.timeout()));
  if (event === "test") enter(subject.titlePath());
  else if (/^"(?:before|after) all"/.test(subject.title)) enter(subject.parent.titlePath());
});

const followVitest = following((realm, config, { beforeEach, afterEach }) => {
  const namesOf = (task) => (!task || task.filepath ? [] : [...namesOf(task.suite), task.name]);
  Object.assign(config, { testTimeout: patient(config.testTimeout), hookTimeout: patient(config.hookTimeout) });
  beforeEach(({ task }) => enter(namesOf(task).filter(Boolean)));
  afterEach(() => enter([]));
  enter([]);
  steady(realm);
});

// node:test runs each test and hook in a scope of its own, and gives it the test's context.
function followNodeTest() {
  observe(AsyncResource.prototype, "runInAsyncScope", ([, context]) => {
    if (context?.constructor?.name !== "TestContext") return;
    enter((context.fullName ?? context.name).split(" > ").filter((name) => name !== "<root>"));
  });
}

module.exports = { followJasmine, followJest, followMocha, followNodeTest, followVitest };
