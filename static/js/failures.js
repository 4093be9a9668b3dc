// Says so when a tap was not saved, or when a live page has lost its server.
{
  const toast = document.getElementById("toast");
  let unsaved = false;

  const clear = () => {
    toast.textContent = "";
    unsaved = false;
  };
  toast.addEventListener("click", clear);

  // A search that a newer one replaces is no failure.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
    xhr.addEventListener("abort", () => (xhr.wasAborted = true), { capture: true });
  });

  document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
    const isWrite = requestConfig.verb !== "get";
    if (unsaved && !isWrite) return;
    if (xhr.wasAborted && !isWrite) return;
    if (xhr.status >= 200 && xhr.status < 400) return clear();

    const isGone = xhr.status === 404;
    // The page's own address is gone, and only the server can say so properly.
    if (isGone && !isWrite && new URL(xhr.responseURL).pathname === location.pathname) return location.reload();

    const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    const cause = isExplained ? xhr.responseText
      : isGone ? "What it is about has been removed."
      : xhr.status ? "The server refused. Reload the page and try again."
      : "The server cannot be reached. Check your connection.";
    toast.textContent = `${isWrite ? "Not saved." : "This page is not up to date."} ${cause}`;
    unsaved = isWrite;
  });
}
