// Folds with an id keep their state when HTMX replaces them, and a link to a row opens it.
{
  const chosen = new Map();

  document.addEventListener("htmx:beforeSwap", () => {
    for (const fold of document.querySelectorAll("details[id]")) chosen.set(fold.id, fold.open);
  });

  document.addEventListener("htmx:afterSwap", () => {
    for (const fold of document.querySelectorAll("details[id]")) fold.open = chosen.get(fold.id) ?? fold.open;
  });

  const openTarget = () => {
    const fold = document.getElementById(location.hash.slice(1))?.querySelector(":scope > details");
    if (fold) fold.open = true;
  };
  addEventListener("hashchange", openTarget);
  openTarget();
}
