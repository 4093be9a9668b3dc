// Runs in a visited page: stills what moves, then reads the visible text and the layout.
async ({ masks, secrets, maxTexts }) => {
  const RECENT = /\b(?:(?:\d+|an?|a few|less than a) (?:sec(?:ond)?|min(?:ute)?)s?(?:,? \d+ sec(?:ond)?s?)? ago|just now)\b/gi;
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const edges = ({ left, top, right, bottom }) =>
    [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY].map(Math.round);

  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) animation.finish();
    else animation.cancel();
  }
  for (const drawing of all("svg")) { drawing.pauseAnimations?.(); drawing.setCurrentTime?.(0); }
  for (const video of all("video")) { video.pause(); video.currentTime = 0; }
  const lazy = all("img[loading=lazy]");
  for (const image of lazy) image.loading = "eager";
  await Promise.allSettled([document.fonts.ready, ...lazy.map((image) => image.decode())]);

  const nodes = [];
  const collect = (top) => {
    const walker = document.createTreeWalker(top, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.shadowRoot) collect(node.shadowRoot);
      else if (node.data?.trim() && node.parentElement && isShown(node.parentElement)) nodes.push(node);
    }
  };
  collect(document.body ?? root);
  const hidden = (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
  for (const node of nodes) {
    const steady = hidden(node.data).replace(RECENT, "moments ago");
    if (steady !== node.data) node.data = steady;
  }
  for (const field of all("input, textarea")) if (hidden(field.value) !== field.value) field.value = hidden(field.value);

  const range = document.createRange();
  const texts = nodes
    .filter((node) => !masks.some((mask) => node.parentElement.closest(mask)))
    .slice(0, maxTexts)
    .map((node) => {
      let block = node.parentElement;
      while (block.parentElement && /^(inline|contents)/.test(getComputedStyle(block).display)) block = block.parentElement;
      let place = "";
      for (let above = node.parentElement; above; above = above.parentElement) place += `${above.localName} `;
      range.selectNodeContents(node);
      const [, top, , bottom] = edges(range.getBoundingClientRect());
      const [left, , right] = edges(block.getBoundingClientRect());
      return { words: node.data.replace(/\s+/g, " ").trim().slice(0, 2000), place, box: [left, top, right, bottom] };
    });

  const scroller = document.scrollingElement ?? root;
  const overflow = Math.max(0, scroller.scrollWidth - root.clientWidth);
  const widest = overflow && all("body *").find((element) => edges(element.getBoundingClientRect())[2] >= scroller.scrollWidth - 1);
  return {
    title: document.title.replace(/\s+/g, " "),
    asks_password: all("input[type=password]").some(isShown),
    overflow,
    widest: widest ? `<${widest.localName}> ${widest.textContent.replace(/\s+/g, " ").trim().slice(0, 80)}` : "",
    height: scroller.scrollHeight,
    texts,
    media: all("img, canvas, video, iframe, svg, input, textarea").slice(0, maxTexts).map((element) => edges(element.getBoundingClientRect())),
  };
}
