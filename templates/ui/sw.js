// The service worker: shows pushes, and a page of its own when the server cannot be reached.
// It stores no review, so nothing private outlives a sign-out and nothing stale passes for current.
const { cache: CACHE, offline: OFFLINE, files: FILES, icon: ICON, badge: BADGE } = {{ config|safe }};

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([OFFLINE, ...FILES])).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name.startsWith("localdost-") && name !== CACHE) await caches.delete(name);
  }
  await self.registration.navigationPreload?.enable();
  await self.clients.claim();
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, search } = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(page(event));
  else if (FILES.includes(pathname + search)) event.respondWith(stored(request).then((file) => file ?? fetch(request)));
});

const stored = (request) => caches.match(request, { cacheName: CACHE, ignoreVary: true });

async function page(event) {
  try {
    const response = (await event.preloadResponse) ?? (await fetch(event.request));
    // A proxy answers so for a server that is down.
    return [502, 504].includes(response.status) ? ((await stored(OFFLINE)) ?? response) : response;
  } catch {
    return (await stored(OFFLINE)) ?? Response.error();
  }
}

self.addEventListener("push", (event) => {
  const { title, body, path, tag, urgency } = event.data.json();
  const options = { body, tag, data: { path }, icon: ICON, badge: BADGE, requireInteraction: urgency === "high" };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data.path, self.location.origin)));
});

// A window on another page is left alone, as somebody may be typing in it.
async function show(url) {
  const windows = await self.clients.matchAll({ type: "window" });
  const reusable = windows.find((window) => [url.pathname, "/"].includes(new URL(window.url).pathname));
  if (!reusable) return self.clients.openWindow(url.href);
  await Promise.all([reusable.focus(), reusable.navigate(url.href)]);
}
