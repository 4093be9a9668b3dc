// Loads the rest of a diff shortly before it is scrolled to.
{
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      target.click();
    }
  }, { rootMargin: "0px 0px 100% 0px" });

  document.addEventListener("htmx:afterProcessNode", ({ target }) => {
    if (target.matches?.("[data-nearby]")) watcher.observe(target);
  });
}
