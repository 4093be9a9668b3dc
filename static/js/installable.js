// Registers the service worker, and leaves the offline page once the server answers.
navigator.serviceWorker?.register("/sw.js");

for (const button of document.querySelectorAll("[data-retry]")) {
  const check = () => fetch("/offline/", { method: "HEAD" }).then(({ ok }) => ok && location.reload(), () => {});
  button.addEventListener("click", () => location.reload());
  if (location.pathname === "/offline/") button.addEventListener("click", () => location.assign("/"));
  else setInterval(check, 3000);
}
