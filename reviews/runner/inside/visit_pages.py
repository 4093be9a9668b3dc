"""Opens the app's pages in Chromium, as the plan that it is given says, and writes down what it sees.

Unlike its neighbours, it runs on localdost's own Python.
"""

import asyncio
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page, Request, Response, async_playwright

if TYPE_CHECKING:
    from reviews.runner.inside.app_gate import Gate
    from reviews.runner.inside.replay import replay
else:
    from app_gate import Gate
    from replay import replay

HERE = Path(__file__).parent
SIGN_IN_FAILED = 3
STEP_SECONDS = 30
PAGE_SECONDS = 60
SETTLE_SECONDS = 10  # a request that is open for longer is taken to be a stream
QUIET_SECONDS = 0.05
TICKS = (100, 400, 1500)  # milliseconds of the page's own clock, with its requests answered in between
AT_ONCE = 2
MAX_LINES = 50
STEADY_RENDERING = (
    "--blink-settings=imageAnimationPolicy=2",
    *("--disable-gpu", "--disable-partial-raster", "--disable-skia-runtime-opts", "--disable-lcd-text"),
)
# Each context opens a window, whose own toolbar would cost a third of the time. Chromium takes only the last
# such list, so this one also holds what matters here of Playwright's.
UNWANTED_FEATURES = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton"),
    *("InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    *("HttpsUpgrades", "PaintHolding", "Translate", "MediaRouter", "HttpsFirstBalancedModeAutoEnable"),
    *("OptimizationHints", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "ThirdPartyStoragePartitioning", "AimEnabled", "LensOverlay"),
)
SEEDED_RANDOM = "{ let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647; }"
AUDIT = """async (masks) => {
  const only = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const options = { runOnly: only, resultTypes: ["violations"], iframes: false, preload: false };
  const { violations } = await axe.run({ exclude: masks }, options);
  return Object.fromEntries(violations.map(({ help, nodes }) => [help, nodes.map((n) => `${n.target}`)]));
}"""


class Traffic:
    """Listens to one page."""

    def __init__(self, page: Page, gate: Gate) -> None:
        self.page, self.gate = page, gate
        self.open: set[Request] = set()
        self.url = ""
        self.document: Response | None = None
        self.lines: dict[str, list[str]] = {"errors": [], "failed_requests": [], "refused_requests": []}
        page.on("request", self._started)
        page.on("response", self._answered)
        page.on("requestfinished", lambda request: self.open.discard(request))
        page.on("requestfailed", self._failed)
        page.on(
            "pageerror", lambda error: self._note("errors", f"{error.name}: {error.message}".lstrip(": "))
        )

    async def settle(self) -> None:
        deadline = time.monotonic() + SETTLE_SECONDS
        await asyncio.sleep(QUIET_SECONDS)
        while self.open and time.monotonic() < deadline:
            while self.open and time.monotonic() < deadline:
                await asyncio.sleep(QUIET_SECONDS / 5)
            await asyncio.sleep(QUIET_SECONDS)
        self.open.clear()

    def place(self, url: str) -> str:
        parts = urlsplit(url)
        return parts.path if self.gate.is_app(url) else f"{parts.scheme}://{parts.netloc}{parts.path}"

    def _is_the_page(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self.page.main_frame

    def _started(self, request: Request) -> None:
        if self._is_the_page(request):
            self.url = request.url
            self.open.clear()
        if request.resource_type not in ("eventsource", "media"):
            self.open.add(request)

    def _answered(self, response: Response) -> None:
        if self._is_the_page(response.request):
            self.document = response
        elif response.status >= 400 and not response.url.endswith("/favicon.ico"):
            self._note("failed_requests", f"{self.place(response.url)} answers {response.status}")

    def _failed(self, request: Request) -> None:
        self.open.discard(request)
        if self._is_the_page(request) or not request.url.startswith("http"):
            return
        if not self.gate.passes(request.method, request.url):
            self._note("refused_requests", f"{request.method} {self.place(request.url)}")
        elif request.failure != "net::ERR_ABORTED":
            self._note("failed_requests", f"{self.place(request.url)}: {request.failure}")

    def _note(self, kind: str, line: str) -> None:
        if len(self.lines[kind]) < MAX_LINES:
            self.lines[kind].append(line.partition("\n")[0])


class Visitor:
    def __init__(self, browser: Browser, gate: Gate, plan: dict[str, Any]) -> None:
        self.browser, self.gate, self.plan = browser, gate, plan
        self.turns = asyncio.Semaphore(AT_ONCE)
        self.axe = Path(plan["axe"]).read_text()
        self.reader = (HERE / "read_page.js").read_text()

    async def sign_in(self) -> None:
        self.gate.is_signing_in = True
        async with await self.browser.new_context(service_workers="block") as context:
            context.set_default_timeout(STEP_SECONDS * 1000)
            page = await context.new_page()
            traffic = Traffic(page, self.gate)
            for step in self.plan["sign_in"]:
                if step["goto"]:
                    await page.goto(self.plan["url"] + step["goto"])
                for selector, text in step["fill"].items():
                    await page.locator(selector).first.fill(text)
                if step["click"]:
                    await page.locator(step["click"]).first.click()
                if step["wait_for"]:
                    await page.locator(step["wait_for"]).first.wait_for()
                await traffic.settle()
            await context.storage_state(path=self.plan["state"], indexed_db=True)
        self.gate.is_signing_in = False

    async def visit(self, visit: dict[str, Any]) -> None:
        """Each visit has a context of its own, so that no page sees what another left behind."""
        async with (
            self.turns,
            await self.browser.new_context(
                viewport=visit["viewport"],
                has_touch=visit["screen"] == "phone",
                storage_state=self.plan["state"] or None,
                reduced_motion="reduce",
                service_workers="block",
                accept_downloads=False,
                locale="en-US",
                timezone_id="UTC",
            ) as context,
        ):
            context.set_default_timeout(PAGE_SECONDS * 1000)
            await context.clock.install(time=self.plan["now"] - 3600)
            await context.clock.pause_at(self.plan["now"])
            await context.add_init_script(SEEDED_RANDOM)
            if self.plan["replays"]:
                await replay(context, visit)
            traffic = Traffic(await context.new_page(), self.gate)
            try:
                load = await asyncio.wait_for(self._look(traffic, visit), PAGE_SECONDS)
                if visit["audit"] and load["is_html"] and load["status"] < 400:
                    with suppress(Error, TimeoutError):  # no `violations` says that it did not finish
                        load["violations"] = await asyncio.wait_for(self._audit(traffic.page), PAGE_SECONDS)
            except (Error, TimeoutError) as error:
                load = {"failure": str(error).partition("\n")[0] or f"No page within {PAGE_SECONDS} seconds"}
            load["landed"] = traffic.place(traffic.url) if traffic.url else ""
        Path(f"{visit['output']}.json").write_text(json.dumps(load))
        print(
            f"{visit['address']} on a {visit['screen']}: {load.get('failure') or load['status']}", flush=True
        )

    async def _look(self, traffic: Traffic, visit: dict[str, Any]) -> dict[str, Any]:
        page = traffic.page
        try:
            await page.goto(self.plan["url"] + visit["address"])
        except Error as error:
            # An answer with no body, or a download, is an answer all the same.
            answer = traffic.document
            if (
                not answer
                or answer.url != traffic.url
                or 300 <= answer.status < 400
                or "Timeout" in str(error)
            ):
                raise
            return {"status": answer.status, "is_html": False}
        is_page = traffic.document and traffic.document.ok and _is_html(traffic.document)
        for milliseconds in TICKS if is_page else ():
            await traffic.settle()
            # A timer that throws fails this call, in place of raising the page's own error event.
            try:
                await page.clock.run_for(milliseconds)
            except Error as error:
                if "context was destroyed" not in error.message:
                    traffic.lines["errors"].append(error.message.partition("\n")[0].partition(": ")[2])
        await traffic.settle()
        await page.wait_for_load_state()
        assert traffic.document
        if self.gate.is_app(page.url):
            traffic.url = page.url  # a script may have changed the address without a request
        load: dict[str, Any] = await page.evaluate(self.reader, self.plan["reading"])
        load["status"] = traffic.document.status
        load["is_html"] = _is_html(traffic.document)
        size = visit["viewport"]
        height = min(max(load["height"], size["height"]), self.plan["max_height"])
        await page.screenshot(
            path=f"{visit['output']}.png",
            full_page=True,
            clip={"x": 0, "y": 0, "width": size["width"], "height": height},
            animations="disabled",
            caret="hide",
            mask=[page.locator(selector) for selector in self.plan["reading"]["masks"]],
            mask_color="#c9c9cf",
        )
        return load | {kind: list(lines) for kind, lines in traffic.lines.items()}

    async def _audit(self, page: Page) -> Any:
        await page.clock.resume()  # axe works through timers
        await page.evaluate(f"() => {{ const define = undefined; {self.axe}\n}}")
        return await page.evaluate(AUDIT, self.plan["reading"]["masks"])


def _is_html(response: Response) -> bool:
    return "html" in response.headers.get("content-type", "")


async def main(plan: dict[str, Any]) -> int:
    gate = Gate(plan["ports"], is_shut=plan["replays"])
    async with async_playwright() as playwright:
        arguments = [
            *await gate.open(),
            *STEADY_RENDERING,
            f"--disable-features={','.join(UNWANTED_FEATURES)}",
        ]
        browser = await playwright.chromium.launch(executable_path=plan["chromium"], args=arguments)
        visitor = Visitor(browser, gate, plan)
        if plan["sign_in"] and not os.path.exists(plan["state"]):
            try:
                await visitor.sign_in()
            except Error as error:
                print(error.message)
                return SIGN_IN_FAILED
        await asyncio.gather(*map(visitor.visit, plan["visits"]))
        await browser.close()
    return 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(json.loads(Path(sys.argv[1]).read_text()))))
