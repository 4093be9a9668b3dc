// What a person has typed and unfolded, and where they are, outlives the swap of a part of the page.
{
  const FIELDS = "textarea[id], select[id], input[id]:not([type=hidden], [type=radio])";
  const STOPS = "a[href], button, summary, textarea, select, input:not([type=hidden]), [tabindex]";
  const isRefresh = ({ requestConfig }) => requestConfig.verb === "get" && !requestConfig.triggeringEvent?.isTrusted;
  const all = (selector, owner = document) => [...(owner?.querySelectorAll(selector) ?? [])];
  const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");
  const topOf = (element) => element.getBoundingClientRect().top;
  const typed = new Map();
  const unfolded = new Map();
  let before = null;

  // A row's id is its number in the list, which another row may have after the swap. Its key stays.
  const nameOf = (element) => {
    const row = element.closest("li.claim[id]");
    const key = row?.querySelector("[name=key]")?.value;
    return key && !row.id.endsWith(key) ? element.id.replace(row.id, () => key) : element.id;
  };

  // A control need have no id, so it is counted from each element around it that has one, the nearest first.
  const placesOf = (stop) => {
    const places = [];
    for (let owner = stop.closest("[id]"); owner; owner = owner.parentElement.closest("[id]")) {
      places.push({ name: nameOf(owner), index: [owner, ...all(STOPS, owner)].indexOf(stop) });
    }
    return places;
  };

  // What could hold the page in place: first all that starts on the screen, then what reaches into it.
  const landmarks = (moving) => {
    const inSight = all("main [id]:not(nav, aside *)").filter((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight && !element.closest("details:not([open]) > :not(summary)") && !moving?.contains(element);
    });
    return [...inSight.filter((each) => topOf(each) >= 0), ...inSight.filter((each) => topOf(each) < 0).reverse()]
      .map((element) => ({ name: nameOf(element), top: topOf(element) }));
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches(FIELDS)) typed.set(nameOf(target), target[stateOf(target)]);
  });

  // An answer for a part that has been replaced since would take the page's preserved elements with it.
  const dropIfReplaced = ({ currentTarget, detail }) => {
    if (!currentTarget.isConnected) detail.shouldSwap = false;
  };

  document.addEventListener("htmx:beforeRequest", (event) => {
    event.detail.target.addEventListener("htmx:beforeSwap", dropIfReplaced);
    if (document.hidden && isRefresh(event.detail) && /^every/.test(event.target.getAttribute("hx-trigger"))) event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { target, requestConfig: { elt: form, verb, formData } } = detail;
    const focused = target.contains(document.activeElement) ? document.activeElement : null;
    // A swap would close the phone's keyboard, or drop the answer to a tap. The next refresh catches up.
    const isBusy = focused?.matches("textarea, select, input:not([type=checkbox])") || target.querySelector("form.htmx-request");
    if (isRefresh(detail) && isBusy) detail.shouldSwap = false;
    if (!detail.shouldSwap) return;

    // A row that was acted on may move down its list, and the page must not follow it.
    const row = verb === "post" && form.closest("li.claim[id]");
    const moving = row && row !== target && target.contains(row) ? row : null;
    before = {
      moving: moving && nameOf(moving),
      // The answer to a post names the row that it made.
      added: verb === "post" && !row && new URL(detail.xhr.responseURL).searchParams.get("at"),
      landmarks: target.id && scrollY ? landmarks(moving) : [],
      focus: focused ? placesOf(focused) : [],
      panned: all("[tabindex]", target)
        .filter((box) => box.scrollLeft || box.scrollTop)
        .map((box) => ({ ...placesOf(box)[0], left: box.scrollLeft, top: box.scrollTop })),
    };
    if (verb === "post") {
      // What was typed after the tap has not been saved.
      for (const field of form.elements ?? []) {
        if (field.value === formData.get(field.name)) typed.delete(nameOf(field));
      }
      form.closest(".reveal")?.removeAttribute("open");
    }
    for (const fold of all("details[id]")) unfolded.set(nameOf(fold), fold.open);
  }, { capture: true });

  document.addEventListener("htmx:afterSwap", () => {
    if (!before) return;
    const { moving, added, landmarks, focus, panned } = before;
    before = null;
    const named = new Map(all("[id]").map((element) => [nameOf(element), element]));
    const stopsOf = (name) => (named.has(name) ? [named.get(name), ...all(STOPS, named.get(name))] : []);

    for (const fold of all("details[id]")) fold.open = unfolded.get(nameOf(fold)) ?? fold.open;
    for (const [name, value] of typed) {
      const field = named.get(name);
      if (field && field[stateOf(field)] !== value) field[stateOf(field)] = value;
    }
    for (const { name, index, left, top } of panned) stopsOf(name)[index]?.scrollTo(left, top);

    // The focus goes to the same control, or to the nearest visible one before it.
    if (focus.length && nameOf(document.activeElement) !== focus[0].name) document.activeElement.blur();
    for (const { name, index } of focus) {
      for (const stop of stopsOf(name).slice(0, index + 1).reverse()) {
        if (document.activeElement === document.body) stop.focus({ preventScroll: true });
      }
    }

    const held = landmarks.find(({ name }) => named.get(name)?.offsetHeight);
    const shift = held ? topOf(named.get(held.name)) - held.top : 0;
    if (Math.abs(shift) >= 1) scrollBy(0, shift);
    // The row filled the screen, so nothing else there says where the person was.
    if (held?.top < 0) named.get(moving)?.scrollIntoView({ block: "nearest" });
    named.get(added)?.scrollIntoView({ block: "nearest" });
  });

  // A search stays in the address, so that Back and Reload return to it.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (detail.successful && target.matches("[data-in-address]")) history.replaceState(null, "", detail.xhr.responseURL);
  });
}
