// Says whether this browser gets notifications, and subscribes it on a tap.
for (const form of document.querySelectorAll("[data-push]")) {
  const show = (state) => {
    for (const part of form.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
  };
  const manager = async () => (await navigator.serviceWorker.ready).pushManager;

  const state = async () => {
    if (!isSecureContext) return "insecure";
    if (!window.PushManager || !navigator.serviceWorker) return "unsupported";
    if (Notification.permission === "denied") return "blocked";
    const subscription = await (await manager()).getSubscription();
    if (!subscription) return "off";
    const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
    const digest = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
    return digest === form.dataset.known ? "on" : "off";
  };
  state().then(show, () => show("failed"));

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if ((await Notification.requestPermission()) !== "granted") return show(await state());
    form.classList.add("htmx-request");
    try {
      const push = await manager();
      // An old subscription may be dead, or made for a key that the server no longer has.
      await (await push.getSubscription())?.unsubscribe();
      const subscription = await push.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.push });
      const { endpoint, keys } = subscription.toJSON();
      for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
      form.submit();
    } catch {
      form.classList.remove("htmx-request");
      show("failed");
    }
  });
}
