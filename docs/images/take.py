"""Takes the pictures in this folder from a fresh demo. Run it as `python -m docs.images.take`."""

import io
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Page, expect, sync_playwright

from tests.support.browser import DESKTOP, PATIENCE_SECONDS, PHONE, Server, create_owner, open_page

FOLDER = Path(__file__).parent
SCALE = 1.5
GAP, RADIUS = 36, 30


def picture(page: Page, anchor: str = "") -> Image.Image:
    if anchor:
        page.locator(anchor).evaluate("section => section.scrollIntoView()")
        expect(page.locator(f"#section-bar a[href='{anchor}']")).to_have_attribute("aria-current", "location")
    return Image.open(io.BytesIO(page.screenshot()))


def save(name: str, pictures: Sequence[Image.Image]) -> None:
    """Side by side with round corners, on nothing, so that it suits a light or a dark page."""
    width, height = pictures[0].size
    sheet = Image.new("RGBA", (len(pictures) * (width + GAP) - GAP, height))
    box = (0, 0, width - 1, height - 1)
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).rounded_rectangle(box, RADIUS, fill=255)
    for place, each in enumerate(pictures):
        ImageDraw.Draw(each).rounded_rectangle(box, RADIUS, outline="#9a98a3", width=2)
        sheet.paste(each, (place * (width + GAP), 0), mask)
    sheet.save(FOLDER / f"{name}.webp", quality=82, method=6)


def take(page: Page, server: Server) -> None:
    create_owner(page, server)
    expect(page.locator("#needs-you .word")).to_have_text(["Failed", "Failed"])
    expect(page.get_by_role("link", name="spring-sale")).to_contain_text("answers 500")
    inbox = picture(page)
    page.get_by_role("link", name="spring-sale").click()
    page.wait_for_url("**/runs/*/")
    verdict = picture(page)
    page.get_by_role("link", name="Start testing").click()
    expect(page.get_by_role("button", name="Skip")).to_be_visible()
    checklist = picture(page)
    page.go_back()
    page.emulate_media(color_scheme="dark")
    save("phone", [inbox, verdict, checklist, picture(page, "#risks")])

    assert page.context.browser
    state = page.context.storage_state()
    desktop = open_page(page.context.browser, **DESKTOP, device_scale_factor=SCALE, storage_state=state)
    desktop.goto(page.url)
    save("desktop", [picture(desktop)])


def main() -> None:
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(home, "--demo")
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            take(open_page(browser, **PHONE, device_scale_factor=SCALE), server.wait_until_up())
        finally:
            server.stop()


if __name__ == "__main__":
    main()
