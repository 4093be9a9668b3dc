// Functions that run in the browser's page. Each is sent as text, so it can use nothing outside itself.
"use strict";

// The clock moves only by what the page waited for, so debouncing and animations still end.
function steadyPage(start, seed) {
  let [passed, reads, state] = [0, 0, 0];
  const now = () => start + passed + Math.floor(++reads / 100000); // a busy loop ends too
  const Real = Date;
  Real.now = now;
  globalThis.Date = Real.prototype.constructor = new Proxy(Real, {
    apply: () => new Real(now()).toString(),
    construct: (_, values, subclass) => Reflect.construct(Real, values.length ? values : [now()], subclass),
  });
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
    const schedule = globalThis[name];
    globalThis[name] = (callback, ...rest) => {
      let due = passed;
      const wait = name === "requestAnimationFrame" ? 16 : Math.max(Math.ceil(rest[0]) || 0, 0);
      function run(...values) {
        passed = Math.max(passed, (due += wait));
        return callback.apply(this, values);
      }
      return schedule(typeof callback === "function" ? run : callback, ...rest);
    };
  }
  // Vue ignores an event that is no later than its listener.
  for (const event of ["pointerdown", "click", "keydown", "input", "change", "submit"]) {
    addEventListener(event, () => passed++, true);
  }
  for (const letter of `${seed} ${location.pathname} ${history.length}`) {
    state = (Math.imul(state, 31) + letter.codePointAt(0)) | 0;
  }
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}

// The page as HTML that draws the same without its scripts.
function snapshot() {
  const EMPTY = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const UNDRAWN = `script, noscript, template, x-pw-glass, meta[http-equiv], link[as=script],
    link[rel~=modulepreload], link[rel~=prefetch]`;
  const UNWANTED = /^(?:nonce|integrity|srcdoc|__playwright.*)$/;
  const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
  const css = (text) => text.replace(/<\/(?=style)/gi, "<\\/");
  const rulesOf = (sheet) => css([...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("\n"));
  const adopted = (root) =>
    [...(root.adoptedStyleSheets ?? [])].map((each) => `<style>${rulesOf(each)}</style>`).join("");
  const inside = (node) => [...node.childNodes].map(html).join("");

  function attributesOf(element, tag) {
    // A form's fields hide its own properties.
    const names = Element.prototype.getAttributeNames.call(element);
    const kept = names.filter(
      (name) => !UNWANTED.test(name) && !(name.startsWith("on") && name in HTMLElement.prototype),
    );
    const values = new Map(kept.map((name) => [name, Element.prototype.getAttribute.call(element, name)]));
    const flag = (name) => (element[name] ? values.set(name, "") : values.delete(name));
    // Only a script can open these, so the replay does it again.
    const layer = ["modal", "popover-open"].find((state) => Element.prototype.matches.call(element, `:is(:${state})`));
    if (layer) values.set("data-top-layer", layer);
    if (tag === "option") flag("selected");
    if (tag === "input" && /^(?:checkbox|radio)$/.test(element.type)) flag("checked");
    else if (tag === "input" && element.type !== "file" && (element.value || values.has("value"))) {
      const isSecret = /password/i.test(`${element.type} ${element.name} ${element.autocomplete}`);
      values.set("value", isSecret && element.value && element.type !== "submit" ? "********" : element.value);
    }
    return [...values].map(([name, value]) => ` ${name}="${escaped(value).replace(/"/g, "&quot;")}"`).join("");
  }

  function contentOf(element, tag) {
    if (tag === "textarea") return `\n${escaped(element.value)}`;
    // Libraries of CSS in JS add their rules to an empty element.
    if (tag === "style") return element.textContent.trim() ? css(element.textContent) : rulesOf(element.sheet);
    const root = element.shadowRoot;
    const shadow = root ? `<template shadowrootmode="open">${inside(root)}${adopted(root)}</template>` : "";
    return (tag === "pre" ? "\n" : "") + shadow + inside(element) + (tag === "body" ? adopted(document) : "");
  }

  function html(node) {
    if (node instanceof Text) return escaped(node.data);
    if (!(node instanceof Element) || Element.prototype.matches.call(node, UNDRAWN)) return "";
    const tag = node.localName;
    const start = `<${tag}${attributesOf(node, tag)}>`;
    return EMPTY.test(tag) ? start : `${start}${contentOf(node, tag)}</${tag}>`;
  }

  const isMoving = (each) => each.playState === "running" && each.effect?.getComputedTiming().endTime < 2000;
  return JSON.stringify({
    url: location.href,
    html: (document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>" : "") + html(document.documentElement),
    text: document.body?.innerText ?? "",
    isBusy: document.readyState === "loading" || document.getAnimations().some(isMoving),
  });
}

// What a tester would call it, and never what was typed into it.
function describe(element) {
  let target = element ?? document.activeElement;
  while (!element && target?.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  if (!(target instanceof Element) || target === document.body) return "{}";
  target = target.closest("button, a") ?? target;
  const isField = target.isContentEditable || target.matches("input, textarea, select");
  const textOf = (node) =>
    node instanceof Text
      ? node.data
      : node instanceof Element && !node.matches("select, textarea, script, style")
        ? [...node.childNodes].map(textOf).join("")
        : "";
  const ids = target.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const names = [
    ids.map((id) => textOf(target.getRootNode().getElementById?.(id))).join(" "),
    target.getAttribute("aria-label"),
    textOf(target.labels?.[0]),
    target.matches("input:is([type=submit], [type=button], [type=reset])")
      ? target.value
      : !isField && target.innerText,
    ...["placeholder", "alt", "title", "name"].map((name) => target.getAttribute(name)),
    target.querySelector("[alt]")?.alt,
  ];
  const name = names.map((each) => (each || "").replace(/\s+/g, " ").trim()).find(Boolean) ?? "";
  return JSON.stringify({ name: name.length > 60 ? `${name.slice(0, 59)}…` : name, isField });
}

module.exports = { describe, snapshot, steadyPage };
