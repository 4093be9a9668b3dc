// A tap on a line of any diff opens a note there, and a tap on another line stretches it into a range.
{
  const sideOf = (row) => (row.classList.contains("removed") ? "old" : "new");
  const numberOf = (row) => Number(row.dataset.line);
  const rowsOf = (figure) => [...figure.querySelectorAll(".ln:not(.twin)")];
  let start = null;

  const unmark = () => {
    for (const row of document.querySelectorAll(".ln.chosen")) row.classList.remove("chosen");
  };

  const close = () => {
    document.querySelector(".composer")?.remove();
    unmark();
  };

  const choose = (row) => {
    const figure = row.closest("[data-notes]");
    const open = document.querySelector(".composer");
    const text = open?.elements.text.value ?? "";
    if (open && row === start && !text && open.elements.line.value === open.elements.line_end.value) return close();
    if (!open || !figure.contains(start) || sideOf(start) !== sideOf(row)) start = row;
    close();

    const side = sideOf(row);
    const [first, last] = [start, row].sort((a, b) => numberOf(a) - numberOf(b));
    const [line, end] = [numberOf(first), numberOf(last)];
    for (const each of rowsOf(figure)) {
      each.classList.toggle("chosen", sideOf(each) === side && numberOf(each) >= line && numberOf(each) <= end);
    }

    const form = document.getElementById("note-composer").content.firstElementChild.cloneNode(true);
    const values = { path: decodeURIComponent(figure.dataset.path), side, line, line_end: end, text };
    for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
    form.querySelector("output").textContent = line === end ? `Line ${line}.` : `Lines ${line} to ${end}.`;
    form.setAttribute("hx-post", figure.dataset.notes);
    form.addEventListener("reset", close);
    form.addEventListener("htmx:beforeSwap", ({ detail }) => detail.shouldSwap && unmark());
    last.append(form);
    htmx.process(form);
    form.elements.text.focus();
  };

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
