// Turns V8's ranges of a script into lines of the files that it was made from.
"use strict";
const { readFileSync } = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");
const charactersRun = require("./blocks.cjs");

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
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

// A layout is the script's source and, for each original file, points of [offset in the script, line, column].
function plainLayout(file, source, text, shift) {
  const points = [];
  let offset = shift;
  text.split("\n").forEach((line, index) => {
    for (const token of line.matchAll(/[\w$]+|\S/g)) points.push([offset + token.index, index + 1]);
    offset += line.length + 1;
  });
  return { source, files: new Map([[file, points]]) };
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

function* segments(mappings) {
  const state = [0, 0, 0, 0, 0]; // column, source, original line, original column, name
  let [line, field, value, shift] = [0, 0, 0, 0];
  for (let index = 0; index <= mappings.length; index++) {
    const digit = BASE64.indexOf(mappings[index]);
    if (digit < 0) {
      if (field >= 4) yield [line, state[0], state[1], state[2], state[3]];
      field = 0;
      if (mappings[index] === ";") [line, state[0]] = [line + 1, 0];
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
  for (const match of source.matchAll(/\r\n?|[\n\u2028\u2029]/g)) starts.push(match.index + match[0].length);
  const originals = (map.sources ?? []).map((name) => {
    const original = pathOf(map.sourceRoot ? `${map.sourceRoot}/${name}` : name || file, map.folder);
    // Some tools name the script's own file from the project's root.
    const isSelf = path.basename(original) === path.basename(file) && textOf(original) === null;
    return isSelf ? file : original;
  });
  const files = new Map(originals.map((original) => [original, []]));
  const counters = ISTANBUL.exec(source);
  const countersEnd = counters && counters.index + counters[0].length;
  for (const [line, column, index, originalLine, originalColumn] of segments(map.mappings)) {
    const offset = starts[line] + column;
    // A point after a line's last token would fall into the surrounding block.
    if (!source[offset]?.trim() || (counters && offset >= counters.index && offset < countersEnd)) continue;
    files.get(originals[index])?.push([offset, originalLine + 1, originalColumn]);
  }
  for (const points of files.values()) points.sort((a, b) => a[1] - b[1] || a[2] - b[2]);
  return { source, files };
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
  for (const [file, points] of files) {
    if (!points.length || !isWanted(file)) continue;
    const bits = new Uint8Array(points[points.length - 1][1] + 1);
    points.forEach(([offset, line], index) => {
      // Lines without a point, such as the inside of a template, go with the token before them.
      if (ran[offset]) bits.fill(1, line, Math.max(line + 1, points[index + 1]?.[1] ?? 0));
    });
    yield [file, BigInt(`0b${bits.reverse().join("")}`)];
  }
}

module.exports = { layoutOf, linesRun, pathOf, textOf };
