// Next, previous and "Reviewed" by keyboard and by swipe.
if (document.querySelector(".screen")) {
  const SWIPE = 90;
  const EDGE = 24; // the browser's own back gesture starts here
  const CONTROLS = { ArrowLeft: "[rel=prev]", k: "[rel=prev]", ArrowRight: "[rel=next]", j: "[rel=next]", r: "[name=reviewed]" };
  const isWriting = () => document.querySelector(".composer, .note details[open]");
  const press = (selector) => document.querySelector(`.screen-foot ${selector}`)?.click();

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
    const isChord = event.metaKey || event.ctrlKey || event.altKey || event.shiftKey;
    if (!isTyping && !isChord && !event.repeat && !isWriting() && CONTROLS[event.key]) press(CONTROLS[event.key]);
  });

  let from = null;
  document.addEventListener("touchstart", ({ touches, target }) => {
    const isPlain = touches.length === 1 && visualViewport.scale === 1 && !target.closest("form");
    from = isPlain && touches[0].clientX > EDGE && touches[0].clientX < innerWidth - EDGE ? touches[0] : null;
  }, { passive: true });

  document.addEventListener("touchend", ({ changedTouches: [to] }) => {
    if (!from || isWriting() || !getSelection().isCollapsed) return;
    const [across, down] = [to.clientX - from.clientX, to.clientY - from.clientY];
    if (Math.abs(across) > SWIPE && Math.abs(across) > 3 * Math.abs(down)) press(across < 0 ? "[rel=next]" : "[rel=prev]");
  }, { passive: true });

  // Leaving at once must not cut off a tick that is still on its way, and a tick that failed must not look saved.
  const form = document.querySelector(".reviewed");
  let destination = null;
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([hx-get])");
    if (!link || !form?.classList.contains("htmx-request")) return;
    event.preventDefault();
    destination = link.href;
  });
  form?.addEventListener("htmx:afterRequest", ({ detail }) => {
    const box = form.elements.reviewed;
    if (!detail.successful) box.checked = !detail.requestConfig.formData.has("reviewed");
    else if (destination) location.assign(destination);
    destination = null;
  });

  // The checklist's rows come from the run's page, and link to its risks.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-links-to] a[href^='#']");
    if (link) link.href = link.closest("[data-links-to]").dataset.linksTo + link.hash;
  });
}
