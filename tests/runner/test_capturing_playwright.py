"""What is captured of Playwright's browser, from JavaScript and from Python."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from reviews.engine.config.suites import Suite
from reviews.runner import inside
from reviews.runner.capture.running import capture
from reviews.runner.context import Capturing, Tracing
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target
from tests.support.captures import NOW
from tests.support.runner import _runner, project

SITE = {
    "site/index.html": """<!doctype html><link rel="stylesheet" href="/site.css"><style id="made"></style>
<form onsubmit="return false"><input name="matches" type="hidden"><label>Name <input></label>
<input type="password" placeholder="Password"><label><input type="checkbox"> Remember</label>
<button id="save"><b>Save</b></button></form><p id="note"></p><a href="/next.html">Next</a>
<p id="toast" popover="manual">Saved</p>
<script>
  made.sheet.insertRule("p { color: red; }");
  note.attachShadow({ mode: "open" }).innerHTML = `<i>${new Date().toISOString()} ${Math.random()}</i>`;
  save.onclick = async () => {
    console.error("no stock");
    toast.showPopover();
    await Promise.all(["/b.json", "/a.json"].map((url) => fetch(url).then((answer) => answer.json())));
    const start = Date.now();
    setTimeout(() => { save.title = `Saved after ${Date.now() - start}`; null.price; }, 150);
  };
</script>""",
    "site/next.html": "<h1>Next</h1>",
    "site/site.css": "a { color: blue }",
    "site/a.json": "1",
    "site/b.json": "2",
}
JAVASCRIPT = {
    "server.js": """const types = { html: "text/html", css: "text/css", json: "application/json" };
require("http").createServer(({ url }, response) => require("fs").readFile(`site${url}`, (error, body) =>
  response.writeHead(200, { "Content-Type": types[url.split(".")[1]] ?? "text/plain" }).end(body))
).listen(4100);""",
    "playwright.config.js": """module.exports = {
  use: { baseURL: "http://localhost:4100" }, webServer: { command: "node server.js", port: 4100 } };""",
    "shop.spec.js": """const { test, expect } = require("@playwright/test");
test.describe("shop", () => test("saves", async ({ page }) => {
  await page.goto("/index.html");
  await page.getByLabel("Name").fill("Ann <3");
  await page.getByPlaceholder("Password").fill("hunter2");
  await page.keyboard.press("x");
  await page.getByRole("checkbox").check();
  await page.locator("#save b").click();
  await expect(page.locator("#save[title]")).toBeVisible();
  await page.getByRole("link").click();
}));""",
    "plain.spec.js": 'require("@playwright/test").test("adds", () => {});',
}
PYTHON = {
    "test_shop.py": """import asyncio, functools, http.server, threading
from playwright import async_api, sync_api

class Handler(http.server.SimpleHTTPRequestHandler):
    def send_error(self, *args):
        self.send_response(204)
        self.end_headers()

server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory="site"))
threading.Thread(target=server.serve_forever, daemon=True).start()
ORIGIN = f"http://127.0.0.1:{server.server_port}"

def test_saves():
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch().new_page()
        page.goto(f"{ORIGIN}/index.html")
        page.get_by_label("Name").fill("Ann <3")
        page.get_by_placeholder("Password").fill("hunter2")
        page.keyboard.press("x")
        page.get_by_role("checkbox").check()
        page.locator("#save b").click()
        sync_api.expect(page.locator("#save[title]")).to_be_visible()
        page.get_by_role("link").click()

async def visit():
    async with async_api.async_playwright() as playwright:
        browser = await playwright.chromium.launch()
        await (await browser.new_page()).goto(f"{ORIGIN}/next.html")
        await browser.close()

def test_waits():
    asyncio.run(visit())

def test_adds():
    pass
"""
}


@pytest.fixture
def prepare(repo, program):
    program("bwrap"), program("chromium")

    @contextmanager
    def prepare(files, tool):
        with (
            _runner(repo.change(SITE | files, {"notes.md": "text"})) as runner,
            PreparedSuite(runner._context, Suite(name="e2e", framework=tool), "head") as suite,
        ):
            yield suite

    return prepare


def captured(suite, *paths):
    found, attempt = capture(suite, [*map(Target, paths)], Capturing(NOW))
    assert {case.result for case in attempt.cases} == {"passed"}, str(suite.log)
    assert not [each.error for each in found.captures if each.kind == "gap"]
    return found


def check_saving(found, name):
    captures = [each for each in found.captures if each.test_name == name]
    assert [(each.kind, each.action or each.url) for each in captures] == [
        *[("response", "/index.html"), ("asset", "/site.css"), ("page", "/index.html")],
        *[("page", 'Fill in "Name"'), ("page", 'Fill in "Password"'), ("page", 'Type in "Password"')],
        *[("page", 'Tick "Remember"'), ("response", "/a.json"), ("response", "/b.json")],
        *[("page", 'Press "Save"'), ("response", "/next.html"), ("page", 'Press "Next"')],
    ]
    assert {each.status for each in captures} == {200}
    assert (found.bodies[captures[1].body], found.bodies[captures[7].body]) == (b"a { color: blue }", b"1")
    saved = captures[-3]
    assert [each for each in captures if each.console] == [saved]
    assert saved.console == ("TypeError: Cannot read properties of null (reading 'price')", "no stock")
    page = found.bodies[saved.body].decode()
    for part in (
        '<input value="Ann &lt;3">',
        '<input type="checkbox" checked="">',
        "p { color: red; }",
        '<template shadowrootmode="open"><i>2026-09-21T14:13:20.000Z 0.',
        'title="Saved after 150"',
    ):
        assert part in page
    assert 'popover="manual" data-top-layer="popover-open"' in page
    assert [b"Saved" in found.bodies[each.shown_text] for each in (captures[2], saved)] == [False, True]
    assert not [word for word in ("hunter2", "<script", "onsubmit") if word in page]


@pytest.mark.slow
def test_a_javascript_test_is_captured_and_marked(prepare):
    with prepare(project("e2e") | JAVASCRIPT, "playwright") as suite:
        found = captured(suite, "shop.spec.js")
        check_saving(found, ("shop.spec.js", ("shop", "saves")))

        suite.tracing, suite.capturing, suite.traces = Tracing(), None, []
        suite.run([Target("shop.spec.js"), Target("plain.spec.js")])
    assert {(trace.test, bool(trace.gap)) for trace in suite.traces if trace.sees_app} == {
        ("shop.spec.js", True)
    }


@pytest.mark.slow
def test_a_python_test_is_captured_with_either_api(prepare, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    with prepare(PYTHON, "pytest") as suite:
        found = captured(suite, "test_shop.py")
    check_saving(found, ("test_shop.py", ("test_saves",)))
    [page] = [each for each in found.captures if each.kind == "page" and each.names == ("test_waits",)]
    assert found.bodies[page.body] == b"<html><head></head><body><h1>Next</h1></body></html>"
    assert {tuple(trace.names) for trace in suite.traces if trace.sees_app} == {
        ("test_saves",),
        ("test_waits",),
    }


def test_the_drivers_messages_are_read_wherever_the_pipe_cuts_them(program):
    script = """const { framed, reader } = require("./node/frames.cjs");
        const messages = JSON.parse(require("fs").readFileSync(0));
        const bytes = Buffer.concat(messages.map(framed));
        console.log(JSON.stringify([1, 2, 3, 5, 7, 64, bytes.length].map((size) => {
          const found = [];
          const read = reader((message) => found.push(message));
          for (let start = 0; start < bytes.length; start += size) read(bytes.subarray(start, start + size));
          return found;
        })));"""
    messages = [{"id": number, "text": "é€\n" * (number * 7 % 11)} for number in range(20)]
    command, folder = [program("node"), "-e", script], Path(inside.__path__[0])
    read = subprocess.check_output(command, input=json.dumps(messages).encode(), cwd=folder)
    assert json.loads(read) == [messages] * 7
