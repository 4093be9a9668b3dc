// Back, after a save, would show the form with the values from before it. Undoing the edit there would
// look like no edit at all, so the page is fetched anew.
{
  document.addEventListener("submit", ({ target }) => {
    if (target.elements.shown) history.replaceState({ wasSaved: true }, "");
  });

  addEventListener("pageshow", () => {
    if (history.state?.wasSaved) location.replace(location.pathname + location.search);
  });
}
