// Turns V8's ranges of a script into lines of the files that it was made from.
"use strict";
const { readFileSync } = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");
const charactersRun = require("./blocks.cjs");

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = Int8Array.from({ length: 256 }, (_, code) => BASE64.indexOf(String.fromCharCode(code)));
const [SPACE, SEMICOLON] = Buffer.from(" ;");
const [NEAR_LINES, NEAR_CHARACTERS] = [20, 500];
const MAP_COMMENT = "//# sourceMappingURL=";
// Jest and Vitest put this before the first line, after the source map was made.
const WRAPPER = /^(?:\(\{"Object\.<anonymous>":function\([^)]*\)\{|'use strict';async \([^)]*\)=>\{\{)/;
// Istanbul maps its own preamble onto the file's first lines.
const ISTANBUL = /function cov_\w+\(\)\s*\{[^]*?return actualCoverage;\s*\}(?:\s*cov_\w+\(\)[^;]*;)+/;

function textOf(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return null;
  }
}

function pathOf(url, folder = "/") {
  try {
    return url.startsWith("file:") ? fileURLToPath(url) : path.resolve(folder, url.replace(/\?.*/, ""));
  } catch {
    return "";
  }
}

// A layout is the script's source and, for each original file, spans of [start, end, original line] in a flat list.
function plainLayout(file, source, text, shift) {
  const spans = [];
  let offset = shift;
  text.split("\n").forEach((line, index) => {
    const indent = line.search(/\S/);
    if (indent >= 0) spans.push(offset + indent, offset + line.trimEnd().length, index + 1);
    offset += line.length + 1;
  });
  return { source, files: new Map([[file, spans]]) };
}

function sourceMapOf(file, source) {
  const start = source.lastIndexOf(MAP_COMMENT);
  if (start < 0) return null;
  const url = /^\S*/.exec(source.slice(start + MAP_COMMENT.length))[0];
  const isInline = url.startsWith("data:");
  const place = isInline ? file : pathOf(url, path.dirname(file));
  try {
    const map = JSON.parse(isInline ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64") : textOf(place));
    return typeof map.mappings === "string" ? { ...map, folder: path.dirname(place) } : null;
  } catch {
    return null;
  }
}

// Calls `visit` with each segment's line and column in the script, and its source and line there.
function eachSegment(mappings, visit) {
  const state = [0, 0, 0, 0, 0]; // column, source, original line, original column, name
  let [line, field, value, shift] = [0, 0, 0, 0];
  for (let index = 0; index < mappings.length; index++) {
    const digit = DIGITS[mappings[index]];
    if (digit < 0) {
      if (field >= 4) visit(line, state[0], state[1], state[2]);
      field = 0;
      if (mappings[index] === SEMICOLON) (line++, (state[0] = 0));
    } else if (digit & 32) {
      value |= (digit & 31) << shift;
      shift += 5;
    } else {
      value |= digit << shift;
      state[field++] += value & 1 ? -(value >>> 1) : value >>> 1;
      value = shift = 0;
    }
  }
}

function mappedLayout(file, source, map) {
  const starts = [WRAPPER.exec(source)?.[0].length ?? 0];
  const lineEnd = /\r\n?|[\n\u2028\u2029]/g;
  while (lineEnd.test(source)) starts.push(lineEnd.lastIndex);
  const originals = (map.sources ?? []).map((name) => {
    const original = pathOf(map.sourceRoot ? `${map.sourceRoot}/${name}` : name || file, map.folder);
    // Some tools name the script's own file from the project's root.
    const isSelf = path.basename(original) === path.basename(file) && textOf(original) === null;
    return isSelf ? file : original;
  });
  const files = new Map(originals.map((original) => [original, []]));
  const counters = ISTANBUL.exec(source);
  const countersEnd = counters && counters.index + counters[0].length;
  const lists = originals.map((original) => files.get(original));
  let last; // the list of the segment before
  eachSegment(Buffer.from(`${map.mappings};`, "latin1"), (line, column, index, originalLine) => {
    const offset = starts[line] + column;
    const spans = lists[index];
    // A point after a line's last token would fall into the surrounding block.
    if (!spans || !(source.charCodeAt(offset) > SPACE)) return;
    if (counters && offset >= counters.index && offset < countersEnd) return;
    const end = spans.length;
    if (spans === last && spans[end - 1] === originalLine + 1 && spans[end - 2] > starts[line]) spans[end - 2] = offset + 1;
    else spans.push(offset, offset + 1, originalLine + 1);
    last = spans;
  });
  for (const spans of files.values()) addUnmappedLines(source, spans);
  return { source, files };
}

// Chained maps lose short lines such as `return;`. Their code stands between that of the lines around them.
function addUnmappedLines(source, spans) {
  const mapped = [];
  const { length } = spans;
  for (let index = 2; index < length; index += 3) mapped[spans[index]] = true;
  for (let index = 3; index < length; index += 3) {
    const [before, after] = [spans[index - 1], spans[index + 2]];
    if (after - before < 2 || after - before > NEAR_LINES) continue;
    const between = source.slice(spans[index - 2], spans[index]);
    const code = between.length < NEAR_CHARACTERS && /^(.*\n\s*)(\S[^]*?)\s*\n.*$/.exec(between);
    if (!code) continue;
    const start = spans[index - 2] + code[1].length;
    for (let line = before + 1; line < after; line++) if (!mapped[line]) spans.push(start, start + code[2].length, line);
  }
}

// Null if the source was transformed and has no map.
function layoutOf(file, source) {
  const stored = textOf(file) ?? "";
  if (stored && source.includes(JSON.stringify(stored))) return { source, files: new Map() }; // imported as text
  const map = sourceMapOf(file, source);
  if (map) return mappedLayout(file, source, map);
  const text = stored.replace(/^\uFEFF/, " ");
  // Loaders may drop a BOM or a shebang. Node's type stripping puts blanks in place of types.
  const head = /^ ?(?:#!.*)?/.exec(text)[0].length;
  const found = text && source.indexOf(text.slice(head));
  if (text && found >= 0) return plainLayout(file, source, text, found - head);
  const isStripped = /\.[cm]?ts$/.test(file) && /^\s*(?:\/\/# sourceURL=.*)?$/.test(source.slice(text.length));
  return isStripped && source.length >= text.length ? plainLayout(file, source, text, 0) : null;
}

// Yields each original file with a number whose bit n is set if line n ran.
function* linesRun({ source, files }, functions, isWanted) {
  const ran = charactersRun(source, functions);
  for (const [file, spans] of files) {
    if (!spans.length || !isWanted(file)) continue;
    const marks = [];
    let next = -1; // the first character that ran, from `from` on
    let from = Infinity;
    for (let index = 0; index < spans.length; index += 3) {
      const start = spans[index];
      if (start < from || (next >= 0 && start > next)) next = ran.indexOf(1, (from = start));
      marks[spans[index + 2]] |= next >= 0 && next < spans[index + 1];
    }
    // Lines without a span, such as the inside of a template, go with the line before them.
    let [bits, mark] = ["0", 0];
    for (let line = 1; line < marks.length; line++) bits = (mark = marks[line] ?? mark) + bits;
    yield [file, BigInt(`0b${bits}`)];
  }
}

module.exports = { layoutOf, linesRun, pathOf, textOf };
