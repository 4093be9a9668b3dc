"""A real `localdost serve` and a real browser. Import the fixtures that you need into a conftest."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1360, "height": 900}}
PASSWORD = "a long enough phrase"
PATIENCE_SECONDS = 120


def eventually(check):
    """The first true value that `check` returns."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


class Server:
    """Has a data folder and a database of its own, apart from the test's."""

    def __init__(self, home, *args, env=None):
        Path(home).mkdir(exist_ok=True)
        self.log = Path(home, "serve.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [Path(sys.executable).with_name("localdost"), "serve", "--port", "0", *args],
                env=os.environ | {"LOCALDOST_HOME": str(home)} | (env or {}),
                stdout=log,
                stderr=log,
            )

    def wait_until_up(self):
        eventually(lambda: "is running" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"running at (\S+)/", self.output)[1]
        self.setup_link = next(iter(re.findall(r"\S+/setup/\S+", self.output)), None)
        return self

    @property
    def output(self):
        return self.log.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


@pytest.fixture
def serve(home):
    """Starts `localdost serve` with the given options, on a free port."""
    servers = []

    def start(*args, env=None):
        servers.append(Server(home, *args, env=env))
        return servers[-1].wait_until_up()

    yield start
    for server in servers:
        server.stop()


# Not for the session: while Playwright's event loop runs, Django refuses database calls in this thread.
@pytest.fixture
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A phone. What it logs as an error, a broken content security policy included, is in `page.errors`."""
    return open_page(browser, **PHONE)


def open_page(browser, **device):
    page = browser.new_context(**device).new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    return page


def create_owner(page, server):
    page.goto(server.setup_link)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url(f"{server.url}/")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


@pytest.fixture
def phone_of(live_server, request):
    """Opens a path of the test's own database as a user. The test may go on using that database."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")

        def open_as(user, path):
            from django.conf import settings
            from django.test import Client

            client, name = Client(), settings.SESSION_COOKIE_NAME
            client.force_login(user)
            page = open_page(request.getfixturevalue("browser"), **PHONE)
            page.context.add_cookies(
                [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
            )
            page.goto(live_server.url + path)
            return page

        yield open_as
