// The split between a page before and after follows the range below it, or a drag across the picture.
{
  const split = (slider, percent) => {
    const range = slider.querySelector("input");
    range.value = percent;
    slider.style.setProperty("--split", `${range.value}%`);
  };

  const place = () => {
    for (const range of document.querySelectorAll(".slider input")) split(range.closest(".slider"), range.value);
  };
  document.addEventListener("htmx:afterSettle", place);
  place();

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".slider input")) split(target.closest(".slider"), target.value);
  });

  for (const name of ["pointermove", "click"]) {
    document.addEventListener(name, ({ target, buttons, clientX }) => {
      const sheets = target.closest?.(".slider .sheets");
      if (!sheets || (name === "pointermove" && !buttons)) return;
      const { left, width } = sheets.getBoundingClientRect();
      split(sheets.closest(".slider"), (100 * (clientX - left)) / width);
    });
  }
}
