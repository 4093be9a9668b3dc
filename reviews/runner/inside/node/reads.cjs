// Tells which files and folders the process opens through node:fs.
"use strict";
const fs = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");

const OPENERS = { readFile: "", open: "", createReadStream: "", copyFile: "", cp: "/", readdir: "/", opendir: "/" };

// A proxy keeps the function's name and properties, and `before` is off the stack when the function throws.
// `before` gets the list of arguments, which it may change, and the receiver.
function observe(owner, name, before) {
  if (typeof owner[name] !== "function") return;
  const seen = (values, self) => {
    try {
      before(values, self);
    } catch {} // bad arguments are for the function to refuse
    return values;
  };
  owner[name] = new Proxy(owner[name], {
    apply: (target, self, values) => Reflect.apply(target, self, seen(values, self)),
    construct: (target, values, subclass) => Reflect.construct(target, seen(values), subclass),
  });
}

function watchReads(onRead) {
  for (const [name, ending] of Object.entries(OPENERS)) {
    const before = ([file, flags]) => {
      if (typeof file === "number" || (name === "open" && /^[wa]/.test(flags))) return;
      const absolute = path.resolve(file.href ? fileURLToPath(file.href) : String(file));
      onRead(absolute + ending);
      if (name === "cp") onRead(absolute);
    };
    observe(fs, name, before);
    observe(fs, `${name}Sync`, before);
    observe(fs.promises, name, before);
  }
}

module.exports = { observe, watchReads };
