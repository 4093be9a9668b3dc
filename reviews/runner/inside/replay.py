"""Answers a browser's requests from what the tests captured, in place of an app."""

import functools
import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.async_api import BrowserContext, Route

# A page's snapshot marks the dialogs and popovers that lay over it.
REOPEN = """addEventListener("DOMContentLoaded", () => {
  for (const each of document.querySelectorAll("dialog[data-top-layer=modal]")) {
    each.removeAttribute("open");
    each.showModal();
  }
  for (const each of document.querySelectorAll("[popover][data-top-layer=popover-open]")) each.showPopover();
})"""


@functools.cache
def _assets(file: str) -> dict[str, dict[str, Any]]:
    """By address, and also without its query, which may hold a time."""
    assets = {unquote(url): asset for url, asset in json.loads(Path(file).read_text()).items()}
    return {url.partition("?")[0]: asset for url, asset in assets.items()} | assets


async def replay(context: BrowserContext, visit: dict[str, Any]) -> None:
    assets, pages = _assets(visit["assets"]), [visit["page"]]

    async def answer(route: Route) -> None:
        request, parts = route.request, urlsplit(route.request.url)
        # A page may link its files under the site's full name.
        asset = assets.get(unquote(f"{parts.path}?{parts.query}")) or assets.get(unquote(parts.path))
        if request.is_navigation_request() and pages:
            await route.fulfill(path=pages.pop(), content_type="text/html; charset=utf-8")
        elif asset and request.method == "GET" and not request.is_navigation_request():
            await route.fulfill(**asset, headers={"Access-Control-Allow-Origin": "*"})
        else:
            await route.abort("aborted")

    await context.add_init_script(REOPEN)
    await context.route("**/*", answer)
