// What a person has typed, and where they are, outlives the swap of a part of the page.
{
  const FIELDS = "textarea[id], select[id], input[id]:not([type=hidden], [type=checkbox], [type=radio])";
  const STOPS = "a[href], button, summary, textarea, select, input:not([type=hidden]), [tabindex]";
  const isRefresh = ({ requestConfig }) => requestConfig.verb === "get" && !requestConfig.triggeringEvent?.isTrusted;
  const typed = new Map();
  let place = null;

  document.addEventListener("input", ({ target }) => {
    if (target.matches(FIELDS)) typed.set(target.id, target.value);
  });

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (document.hidden && isRefresh(event.detail) && /^every/.test(event.target.getAttribute("hx-trigger"))) event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const focused = document.activeElement;
    const isInside = detail.target.contains(focused);
    // A swap would close the phone's keyboard, or drop the answer to a tap. The next refresh catches up.
    const isBusy = (isInside && focused.matches("textarea, select, input")) || detail.target.querySelector("form.htmx-request");
    if (isRefresh(detail) && isBusy) detail.shouldSwap = false;
    if (!detail.shouldSwap) return;

    const form = detail.requestConfig.elt;
    if (detail.requestConfig.verb === "post") {
      for (const field of form.elements ?? []) typed.delete(field.id);
      form.closest(".reveal")?.removeAttribute("open");
    }
    const owner = isInside && focused.closest("li[id], section[id], nav[id], #run, #listing");
    place = owner && { id: owner.id, index: [...owner.querySelectorAll(STOPS)].indexOf(focused) };
  }, { capture: true });

  document.addEventListener("htmx:afterSwap", () => {
    for (const [id, value] of typed) {
      const field = document.getElementById(id);
      if (field && field.value !== value) field.value = value;
    }
    if (place && document.activeElement === document.body) {
      const stops = [...(document.getElementById(place.id)?.querySelectorAll(STOPS) ?? [])];
      const near = stops.slice(0, place.index + 1).findLast((stop) => stop.checkVisibility?.() ?? true);
      near?.focus({ preventScroll: true });
    }
    place = null;
  });

  // A search stays in the address, so that Back and Reload return to it.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (detail.successful && target.matches("[data-in-address]")) history.replaceState(null, "", detail.xhr.responseURL);
  });
}
