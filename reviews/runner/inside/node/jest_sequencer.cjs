// Jest's own sequencer, with the files in the order given.
"use strict";
const { createRequire } = require("module");
const inGivenOrder = require("./order.cjs");

require("./record.cjs"); // in case a script replaced NODE_OPTIONS

// The package that depends on the sequencer, wherever the package manager put it.
const config = Object.keys(require.cache).find((file) => file.endsWith("/jest-config/build/index.js"));
const Sequencer = createRequire(config ?? process.argv[1])("@jest/test-sequencer").default;

module.exports = class extends Sequencer {
  sort(tests) {
    return inGivenOrder(super.sort(tests), (test) => test.path);
  }
};
