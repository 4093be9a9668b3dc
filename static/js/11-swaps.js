// What a person has typed, and where they are, outlives the swap of a part of the page.
{
  const FIELDS = "textarea[id], select[id], input[id]:not([type=hidden], [type=checkbox], [type=radio])";
  const STOPS = "a[href], button, summary, textarea, select, input:not([type=hidden]), [tabindex]";
  const isRefresh = ({ requestConfig }) => requestConfig.verb === "get" && !requestConfig.triggeringEvent?.isTrusted;
  const stopsIn = (owner) => [...(owner?.querySelectorAll(STOPS) ?? [])];
  const typed = new Map();
  let places = [];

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
      // What was typed after the tap has not been saved.
      for (const field of form.elements ?? []) {
        if (field.value === detail.requestConfig.formData.get(field.name)) typed.delete(field.id);
      }
      form.closest(".reveal")?.removeAttribute("open");
    }
    places = [];
    for (let owner = isInside && focused.closest("[id]"); owner; owner = owner.parentElement.closest("[id]")) {
      places.push({ id: owner.id, index: stopsIn(owner).indexOf(focused) });
    }
  }, { capture: true });

  document.addEventListener("htmx:afterSwap", () => {
    for (const [id, value] of typed) {
      const field = document.getElementById(id);
      if (field && field.value !== value) field.value = value;
    }
    // The focus goes to the same control, or to the nearest visible one before it.
    for (const { id, index } of places) {
      for (const stop of stopsIn(document.getElementById(id)).slice(0, index + 1).reverse()) {
        if (document.activeElement === document.body) stop.focus({ preventScroll: true });
      }
    }
    places = [];
  });

  // A search stays in the address, so that Back and Reload return to it.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (detail.successful && target.matches("[data-in-address]")) history.replaceState(null, "", detail.xhr.responseURL);
  });
}
