// Sorts test files as the command line names them. Others come last, in the order that they had.
"use strict";

module.exports = function inGivenOrder(tests, pathOf) {
  const places = new Map(process.argv.map((argument, index) => [argument, index]));
  const place = (test) => places.get(pathOf(test)) ?? process.argv.length;
  return [...tests].sort((a, b) => place(a) - place(b));
};
