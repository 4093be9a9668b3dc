// Back, after a save, would show the form with the values from before it. Undoing the edit there would
// look like no edit at all, so the page is fetched anew.
{
  const nameOf = (shown) => `saved ${shown.form.action} ${shown.value}`;

  document.addEventListener("submit", ({ target }) => {
    if (target.elements.shown) sessionStorage.setItem(nameOf(target.elements.shown), "yes");
  });

  addEventListener("pageshow", ({ persisted }) => {
    const isReturn = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
    const wasSaved = (shown) => sessionStorage.getItem(nameOf(shown));
    if (isReturn && [...document.getElementsByName("shown")].some(wasSaved)) location.reload();
  });
}
