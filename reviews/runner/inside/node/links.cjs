// The addresses of the styles, scripts, fonts and images that a page or a style sheet needs.
"use strict";

const TAG = /<!--[^]*?(?:-->|$)|<([a-z][^\s/<>]*)((?:[^<>"']|"[^"]*"|'[^']*')*)>/gi;
const ATTRIBUTE = /([^\s"'=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
const CSS_LINK = /\/\*[^]*?(?:\*\/|$)|(?:url\(\s*|@import\s*)(?:"([^"]*)"|'([^']*)')|url\(\s*([^\s"'()]+)/gi;
const RAW_TEXT = /^(?:script|style|textarea|title)$/;
const SOURCES = { script: "src", img: "src", input: "src", video: "poster", use: "href", image: "href" };
const ENTITIES = { amp: "&", quot: '"', apos: "'", lt: "<", gt: ">" };

function unescaped(text) {
  return text.replace(/&(?:#x([\da-f]{1,5})|#(\d{1,6})|(amp|quot|apos|lt|gt));/gi, (_, hex, decimal, name) =>
    name ? ENTITIES[name.toLowerCase()] : String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal)),
  );
}

function resolved(link, base) {
  try {
    return link && !link.startsWith("#") ? [new URL(link, base)] : [];
  } catch {
    return [];
  }
}

function linksInCss(text, base) {
  return [...text.matchAll(CSS_LINK)].flatMap(([, ...forms]) => resolved(forms.join(""), base));
}

function linksInHtml(text, base) {
  const links = [];
  TAG.lastIndex = 0;
  for (let match; (match = TAG.exec(text));) {
    const tag = match[1]?.toLowerCase();
    const given = [...(match[2] ?? "").matchAll(ATTRIBUTE)];
    const attributes = new Map(given.map(([, name, ...forms]) => [name.toLowerCase(), unescaped(forms.join(""))]));
    const get = (name) => attributes.get(name) ?? attributes.get(`xlink:${name}`) ?? "";
    if (tag === "base") base = resolved(get("href"), base)[0] ?? base;
    const own = tag === "link" && /stylesheet|preload/i.test(get("rel")) ? get("href") : get(SOURCES[tag]);
    const sizes = get("srcset")
      .split(",")
      .map((candidate) => candidate.trim().split(/\s/)[0]);
    links.push(...[own, ...sizes].flatMap((link) => resolved(link, base)), ...linksInCss(get("style"), base));
    if (!RAW_TEXT.test(tag)) continue;
    const closing = Object.assign(new RegExp(`</${tag}|$`, "gi"), { lastIndex: TAG.lastIndex });
    const { index: end } = closing.exec(text);
    if (tag === "style") links.push(...linksInCss(text.slice(TAG.lastIndex, end), base));
    TAG.lastIndex = end;
  }
  return links;
}

module.exports = { linksInCss, linksInHtml };
