// Says for each character of a script whether its statement ran. V8's ranges differ from that around `?:` and `||`.
"use strict";

const OPERAND = /^\s*(?:\?|:|&&|\|\|)/;
const OWN_BLOCK = /^\s*(?:\{|(?:else|case|default|catch|finally)\b)/;
const SUSPENDS = /\b(?:await|yield)\b/;
const ASSIGNS_AWAITED = /(?:\|\||&&|\?\?)=\s*\(*(?:await|yield)\b/g;
const BRANCHES = /^(?:if|while)$/;
const TOKEN = /\s+|\/\/.*|\/\*[^]*?\*\/|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|[\w$]+|[^]/y;
const TEMPLATE = /[`}](?:\\[^]|\$(?!\{)|[^`\\$])*(?:`|\$\{)/y;
const REGEX = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//y;
const VALUE_END = /^(?!(?:return|typeof|case|await|new|void|in|instanceof)$)[^]*[\w$)\]"'`]$/;

// The first token outside brackets that `isEnd` accepts, or the bracket that closes the surrounding block.
function scan(source, offset, limit, isEnd) {
  const open = [];
  let [previous, isNewLine] = ["", false];
  while (offset < limit) {
    const first = source[offset];
    const inTemplate = first === "`" || (first === "}" && open[open.length - 1] === "${");
    const isRegex = first === "/" && !"/*".includes(source[offset + 1]) && !VALUE_END.test(previous);
    const pattern = inTemplate ? TEMPLATE : isRegex ? REGEX : TOKEN;
    pattern.lastIndex = offset;
    const token = pattern.exec(source)?.[0] ?? first;
    if (/^(?:\s|\/[/*])/.test(token)) isNewLine = isNewLine || token.includes("\n");
    else {
      if (!open.length && (")]}".includes(first) || isEnd(token, previous, isNewLine))) return offset;
      if (")]}".includes(first)) open.pop();
      if ("([{".includes(first)) open.push(first);
      if (inTemplate && token.endsWith("${")) open.push("${");
      [previous, isNewLine] = [token, false];
    }
    offset += token.length;
  }
  return limit;
}

const endsStatement = (token, previous, isNewLine) =>
  token === ";" || (isNewLine && /^[\w$]/.test(token) && VALUE_END.test(previous));
const startsCase = (token, previous) => previous !== "." && (token === "case" || token === "default");

// After `a || await b`, V8 counts what follows as if it were a part of the operand. These are the places.
function afterSkippedAwaits(source, ranges) {
  const { startOffset: from, endOffset: to } = ranges[0];
  const body = source.slice(from, to);
  if (!SUSPENDS.test(body)) return [];
  const ends = [...body.matchAll(ASSIGNS_AWAITED)].map(({ index }) => scan(source, from + index, to, endsStatement));
  for (const { startOffset: start, endOffset: end, count } of ranges.slice(1)) {
    if (count || !OPERAND.test(source.slice(start, end))) continue;
    const last = scan(source, start, end, endsStatement);
    if (SUSPENDS.test(source.slice(start, last))) ends.push(last);
  }
  return ends;
}

// Of such a range, only the first branch is sure to be skipped: had it run, the range would end there.
function firstBranch(source, start, end) {
  let offset = start;
  while ((offset = scan(source, offset, end, (token) => BRANCHES.test(token))) < end && !/\w/.test(source[offset])) offset++;
  return [scan(source, offset, end, (token, previous) => previous === ")"), end];
}

// The part of a range that did not run, in whole statements.
function skipped(source, start, end, limit) {
  const text = source.slice(start, end);
  // An operand ran as its statement did. V8 may have joined it to the statements after it.
  if (OPERAND.test(text)) return [scan(source, start, end, endsStatement), end];
  // If the body of a `for (let ...)` holds a function and is skipped, V8 calls what follows it skipped too.
  if (/^[{\w$]/.test(text) && /\)\s*$/.test(source.slice(Math.max(start - 80, 0), start))) {
    return [start, text[0] === "{" ? scan(source, start + 1, end, () => false) + 1 : scan(source, start, end, endsStatement)];
  }
  // What follows a `return` or the like is skipped to the end of its block, but V8 stops at the first operand.
  const follows = /^[ \t\r]*\n/.test(text) || ";}".includes(source[start - 1]);
  const isCut = follows && !OWN_BLOCK.test(text) && /\?|&&|\|\|/.test(text);
  return [start, isCut ? Math.max(end, scan(source, start, limit, startsCase)) : end];
}

module.exports = function charactersRun(source, functions) {
  const spans = functions.flatMap(({ ranges }) => {
    const awaits = ranges.some(({ count }, index) => index && !count) ? afterSkippedAwaits(source, ranges) : [];
    return ranges.map(({ startOffset: start, endOffset: end, count }, index) => {
      if (count) return [start, end, count];
      // A function's first line runs when it is defined, unless that line is all of it.
      if (!index) return [source.lastIndexOf("\n", end - 1) > start ? start + 1 : start, end, 0];
      const isAfter = (place) =>
        !/[^\s;]/.test(source.slice(Math.min(place, start), Math.max(place, start))) ||
        (start < place && place <= end && OPERAND.test(source.slice(start, end)));
      const followsAwait = awaits.some(isAfter);
      return [...(followsAwait ? firstBranch(source, start, end) : skipped(source, start, end, ranges[0].endOffset)), 0];
    });
  });
  const ran = new Uint8Array(source.length);
  spans.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  for (const [start, end, count] of spans) ran.fill(count ? 1 : 0, start, end);
  return ran;
};
