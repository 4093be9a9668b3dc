// Marks the section that is being read, and keeps its link in sight.
{
  const READING_LINE = 140;

  const mark = () => {
    const bar = document.getElementById("section-bar");
    if (!bar) return;
    const links = [...bar.querySelectorAll("a[href^='#']")];
    const topOf = (link) => document.getElementById(link.hash.slice(1))?.getBoundingClientRect().top ?? Infinity;
    const current = links.findLast((link) => topOf(link) <= READING_LINE) ?? links[0];
    if (current.hasAttribute("aria-current")) return;
    bar.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    bar.scrollLeft = current.offsetLeft - (bar.clientWidth - current.clientWidth) / 2;
  };

  addEventListener("scroll", mark, { passive: true });
  document.addEventListener("htmx:afterSwap", mark);
  mark();
}
