// A tap on a line of any diff opens a note there, and a tap on another line stretches it into a range.
{
  const sideOf = (row) => (row.classList.contains("removed") ? "old" : "new");
  const numberOf = (row) => Number(row.dataset.line);
  const rowsOf = (figure) => [...figure.querySelectorAll(".ln:not(.twin)")];
  const composer = document.getElementById("note-composer");
  const UNSAVED = `note ${composer?.dataset.user} ${location.pathname}`;
  let start = null;

  // What is typed outlives Back and a reload. A browser may refuse to store it.
  const stored = (name, value) => {
    try {
      if (value !== undefined) sessionStorage.setItem(name, JSON.stringify(value));
      return JSON.parse(sessionStorage.getItem(name));
    } catch {
      return null;
    }
  };

  const remember = ({ elements: { path, side, line, line_end: end, text } }) =>
    stored(UNSAVED, text.value ? { path: path.value, side: side.value, lines: [line.value, end.value], text: text.value } : null);

  const unmark = () => {
    for (const row of document.querySelectorAll(".ln.chosen")) row.classList.remove("chosen");
  };

  const close = () => {
    document.querySelector(".composer")?.remove();
    stored(UNSAVED, null);
    unmark();
  };

  const choose = (row) => {
    const figure = row.closest("[data-notes]");
    const open = document.querySelector(".composer");
    const text = open?.elements.text.value ?? "";
    if (open && row === start && !text && open.elements.line.value === open.elements.line_end.value) return close();
    if (!open || !figure.contains(start) || sideOf(start) !== sideOf(row)) start = row;
    compose(row, text).elements.text.focus();
  };

  const compose = (row, text) => {
    close();
    const figure = row.closest("[data-notes]");
    const side = sideOf(row);
    const [first, last] = [start, row].sort((a, b) => numberOf(a) - numberOf(b));
    const [line, end] = [numberOf(first), numberOf(last)];
    for (const each of rowsOf(figure)) {
      each.classList.toggle("chosen", sideOf(each) === side && numberOf(each) >= line && numberOf(each) <= end);
    }

    const form = composer.content.firstElementChild.cloneNode(true);
    const values = { path: decodeURIComponent(figure.dataset.path), side, line, line_end: end, text };
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    form.querySelector("output").textContent = line === end ? `Line ${line}.` : `Lines ${line} to ${end}.`;
    form.setAttribute("hx-post", figure.dataset.notes);
    form.addEventListener("reset", close);
    form.addEventListener("htmx:beforeSwap", ({ detail }) => {
      if (!detail.shouldSwap) return;
      stored(UNSAVED, null);
      unmark();
    });
    form.addEventListener("input", () => remember(form));
    last.append(form);
    htmx.process(form);
    remember(form);
    return form;
  };

  // Its lines may come with a later part of the diff.
  const bringBack = () => {
    const note = stored(UNSAVED);
    if (!note || document.querySelector(".composer")) return;
    for (const figure of document.querySelectorAll("[data-notes]")) {
      if (decodeURIComponent(figure.dataset.path) !== note.path) continue;
      const [first, last] = note.lines.map((line) => rowsOf(figure).find((row) => sideOf(row) === note.side && row.dataset.line === line));
      if (!first || !last) continue;
      start = first;
      compose(last, note.text);
      for (let fold = figure; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      return;
    }
  };
  document.addEventListener("DOMContentLoaded", bringBack);
  document.addEventListener("htmx:afterSettle", bringBack);

  const unsaved = () => [...document.querySelectorAll(".composer textarea, .note details[open] textarea")]
    .filter(({ value, defaultValue }) => value.trim() && value !== defaultValue)
    .map(({ form }) => form);

  // A link saves the note first. If that fails, the page stays, with the text and the cause.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([hx-get], [href^='#'], [download])");
    const [form] = unsaved();
    if (!link || !form || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    form.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && link.click(), { once: true });
    form.querySelector(".primary").click();
  });

  addEventListener("beforeunload", (event) => {
    if (unsaved().some((form) => !form.matches(".composer") || !stored(UNSAVED))) event.preventDefault();
  });

  // Back may bring a page from the browser's memory, from before a note was written on another.
  let writes = stored("note writes");
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target.matches(".note")) writes = stored("note writes", writes + 1);
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && writes !== stored("note writes") && document.querySelector("[data-notes], .note")) location.reload();
  });

  document.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-notes] .ln > :is(i, code)")?.parentElement;
    if (row && getSelection().isCollapsed) choose(row.classList.contains("twin") ? row.nextElementSibling : row);
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const form = target.closest(".composer");
    if (form && key === "Enter" && (event.metaKey || event.ctrlKey)) return form.requestSubmit();
    if (form && key === "Escape" && !form.elements.text.value) {
      form.closest(".lines").focus({ preventScroll: true });
      return close();
    }
    if (!target.matches("[data-notes] .lines:focus-visible")) return;

    const rows = rowsOf(target);
    const cursor = target.querySelector(".cursor");
    const next = rows[rows.indexOf(cursor) + { ArrowDown: 1, ArrowUp: -1 }[key]];
    if (key === "Enter" && cursor) choose(cursor);
    else if (next) {
      cursor?.classList.remove("cursor");
      next.classList.add("cursor");
      next.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  });

  // A live page must not refresh itself over a note that is being written.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const draft = detail.target.querySelector(".composer, .note details[open]");
    if (draft && detail.requestConfig.verb === "get") detail.shouldSwap = false;
  });
}
