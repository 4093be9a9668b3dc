"""The real server and Chromium. Only the browser's own call to its maker's push service is stood in for."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, create_owner, eventually, open_page, scrolls_sideways
from tests.support.web import CART, CART_WITHOUT_GUARD

pytestmark = pytest.mark.slow

STAND_IN = """({endpoint, ...keys}) => {
  const subscription = {endpoint, toJSON: () => ({endpoint, keys}), unsubscribe: async () => {}};
  PushManager.prototype.getSubscription = async () => (localStorage.key_ ? subscription : null);
  PushManager.prototype.subscribe = async ({applicationServerKey}) => {
    localStorage.key_ = applicationServerKey;
    return subscription;
  };
}"""
SHOWN = """async () => (await self.registration.getNotifications())
  .map(({title, body, tag, data}) => ({title, body, tag, path: data.path}))"""
# A made-up click lacks a real one's right to take focus or open a window, so those two calls are recorded.
CLICK = """async () => {
  const calls = [];
  WindowClient.prototype.focus = async () => calls.push("focus");
  self.clients.openWindow = async (url) => calls.push(url);
  const [notification] = await self.registration.getNotifications();
  const click = new NotificationEvent("notificationclick", {notification});
  let done;
  click.waitUntil = (promise) => (done = promise);
  self.dispatchEvent(click);
  await done;
  return calls;
}"""


def deliver(page, origin, payload):
    """As the browser does once it has decrypted a push."""
    devtools, found = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: found.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.evaluate("1") and found)
    message = {"origin": origin, "registrationId": found[0]["registrationId"], "data": json.dumps(payload)}
    devtools.send("ServiceWorker.deliverPushMessage", message)


def test_a_risky_merge_reaches_the_phone_and_a_tap_opens_its_run(serve, browser, push_service, repo):
    service = push_service()
    server = serve(env={"LOCALDOST_PUSH_HOSTS": service.host})
    page = open_page(browser, permissions=["notifications"], **PHONE)
    page.context.add_init_script(f"({STAND_IN})({json.dumps(service.subscription)})")
    create_owner(page, server)

    page.goto(f"{server.url}/account/notifications/")
    page.get_by_role("button", name="Turn on notifications").tap()
    expect(page.get_by_text("They arrive even when")).to_be_visible()
    page.get_by_role("button", name="Send a test").tap()
    expect(page.get_by_text("A test is on its way")).to_be_visible()
    assert service.received[0].headers["Authorization"].endswith(f",k={page.evaluate('localStorage.key_')}")
    assert not scrolls_sideways(page)

    repo.commit({"cart.py": CART})
    page.goto(f"{server.url}/watches/add/")
    page.get_by_label("Folder or git URL").fill(str(repo.path))
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/watches/\d+/"))
    repo.commit({"cart.py": CART_WITHOUT_GUARD}, "Sell without limit")
    page.locator("form[action$='/check/']").evaluate("form => form.submit()")
    [payload] = eventually(lambda: service.payloads[1:])
    assert payload["title"].startswith("Merge ")

    [worker] = page.context.service_workers
    link, shown = (
        server.url + payload["path"],
        {name: payload[name] for name in ("title", "body", "tag", "path")},
    )
    for start, calls in (("/watches/add/", [link]), ("/", ["focus"])):
        page.goto(server.url + start)
        deliver(page, server.url, payload)
        assert eventually(lambda: worker.evaluate(SHOWN)) == [shown]
        assert worker.evaluate(CLICK) == calls
    page.wait_for_url(link)
    expect(page.locator("#what-to-test")).to_be_in_viewport()
    assert not page.errors


def test_the_app_installs_and_outlasts_its_server(serve, page):
    server = serve("--no-worker")
    create_owner(page, server)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    obstacles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}

    server.stop()
    page.goto(f"{server.url}/digest/")
    expect(page.get_by_role("heading", name="No connection")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_have_css("cursor", "pointer")
    assert not page.errors

    serve("--no-worker", "--port", str(urlsplit(server.url).port))
    expect(page.get_by_role("heading", name="Digest")).to_be_visible()
