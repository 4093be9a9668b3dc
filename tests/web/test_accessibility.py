"""Follows every link from the inbox, and checks each kind of page with axe-core, which npm installs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, create_owner, open_page, scrolls_sideways

UNLINKED = ["/?q=nowhere", "/?verdict=failed", "/nowhere/", "/offline/"]
VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations.flatMap(
    ({id, nodes}) => nodes.slice(0, 3).map(({target}) => `${id} at ${target}`))"""
# A link inside a sentence is as high as its line, and a check box is tapped through its label.
SMALL_TARGETS = """() => [...document.querySelectorAll(
    `button, summary, select, textarea, input:not([type=checkbox], [type=radio]), label:has(input),
    nav a, a.button, a.row`
)].filter((target) => target.checkVisibility() && target.getBoundingClientRect().height < 43.5)
  .map((target) => `small target: ${target.outerHTML.slice(0, 80)}`)"""


@pytest.fixture
def axe(program, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("axe"), tmp_path / "axe")
    subprocess.run(
        [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True
    )
    return (folder / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture
def bare_path(program, tmp_path):
    """Some pages ask each coding client on the PATH whether it is signed in, so this has none."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("git", "sh"):
        (folder / name).symlink_to(program(name))
    return str(folder)


@pytest.mark.slow
def test_no_page_has_a_violation_in_either_theme_or_size(axe, bare_path, serve, browser):
    server = serve("--demo", env={"PATH": bare_path})
    page = open_page(browser, **PHONE)
    faults = set()

    def check(name):
        page.evaluate(axe)
        page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        for device, scheme in ((PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light"), (DESKTOP, "dark")):
            page.set_viewport_size(device["viewport"])
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate(VIOLATIONS) + ["scrolls sideways"] * scrolls_sideways(page)
            found += page.evaluate(SMALL_TARGETS) if device is PHONE else []
            faults.update(f"{name} ({scheme}): {fault}" for fault in found)

    for url in (server.setup_link, f"{server.url}/sign-in/"):
        page.goto(url)
        check(url)
    create_owner(page, server)
    expect(page.locator("#needs-you .word")).to_have_text(["Failed", "Failed"])

    paths = {path: path for path in ("/", *UNLINKED)}
    waiting = list(paths)
    for path in waiting:
        if "text/html" not in page.request.get(server.url + path).headers.get("content-type", ""):
            continue
        page.goto(server.url + path)
        check(path)
        for link in page.eval_on_selector_all("a[href^='/']", "links => links.map((link) => link.pathname)"):
            kind = link if re.fullmatch(r"/runs/\d+/", link) else re.sub(r"\d+", "", link)
            if kind not in paths:
                paths[kind] = link
                waiting.append(link)

    page.goto(server.url + paths["/runs//testing/"])
    page.get_by_role("button", name=re.compile("Fail|Wrong")).click()
    expect(page.get_by_label("What happened?")).to_be_visible()
    check("the note on a failure")
    with page.expect_navigation():
        page.get_by_role("button", name="Save and go on").click()
    while "item=" in page.url:
        with page.expect_navigation():
            page.get_by_role("button", name="Skip").click()
    check("the end of testing")

    assert {"/watches//settings/", "/watches//memory/", "/runs//files/", "/account/"} <= set(paths)
    assert not faults, "\n".join(sorted(faults))
    assert [error for error in page.errors if "status of 404" not in error] == []
