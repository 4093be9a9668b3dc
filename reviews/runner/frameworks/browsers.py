"""Gives Playwright a browser with no download: one that it already fetched, or else the system's Chromium."""

import os
import re
import shutil
from glob import escape, glob

from platformdirs import user_cache_dir

from reviews.engine.languages.comments import lines_of
from reviews.engine.limits import MB
from reviews.runner.dependencies.environments import Environment
from reviews.runner.files import read_within
from reviews.runner.manifests import folders_up, parse_manifest, table
from reviews.runner.workspace import Workspace

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome-stable", "google-chrome")
OTHER_BROWSERS = {"firefox": "(?i)firefox", "webkit": "(?i)webkit|safari|iphone|ipad"}
# Where each version and processor expects the program, under the browser's own folder.
LAYOUTS = {
    "chromium": ("chrome-linux/chrome", "chrome-linux64/chrome", "chrome-linux-arm64/chrome"),
    "chromium-headless-shell": (
        "chrome-linux/headless_shell",
        "chrome-headless-shell-linux64/chrome-headless-shell",
        "chrome-headless-shell-linux-arm64/chrome-headless-shell",
    ),
    "ffmpeg": ("ffmpeg-linux",),
}


def offer_browsers(workspace: Workspace, folder: str) -> dict[str, str]:
    """Returns the variables for a suite that has Playwright installed, for Node or for Python."""
    # A container's image brings its own.
    wanted = _wanted(workspace, folder) if workspace.context.sandbox.uses_host_tools else set()
    if not wanted:
        return {}
    links = f"{workspace.support}/browsers"
    _make_readable_folder(links)
    for name, revision in wanted:
        _link(links, name, revision)
    workspace.readable += browser_folders()
    return {"PLAYWRIGHT_BROWSERS_PATH": links, "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS": "1"}


def browser_folders() -> list[str]:
    """What a sandbox must see, beyond the system's programs."""
    chromium = system_program("chromium")
    own_folder = [os.path.dirname(chromium)] if chromium and chromium.startswith("/opt/") else []
    return [*glob(f"{escape(_downloads())}/*-[0-9]*"), *own_folder]


def can_film(workspace: Workspace) -> bool:
    return bool(glob(f"{escape(workspace.support)}/browsers/ffmpeg-*"))


def missing_browsers(workspace: Workspace, config: str) -> list[str]:
    """Those that a Playwright config asks for beside Chromium, and that this machine lacks."""
    if not workspace.context.sandbox.uses_host_tools:
        return []
    code = "\n".join(lines_of(config, workspace.snapshot.text(config) or "").plain)
    return [
        name
        for name, named_by in OTHER_BROWSERS.items()
        if re.search(named_by, code) and not glob(f"{escape(workspace.support)}/browsers/{name}-*")
    ]


def _make_readable_folder(path: str) -> None:
    os.makedirs(path, exist_ok=True)
    os.chmod(path, 0o755)


def _link(links: str, name: str, revision: str) -> None:
    folder = f"{name.replace('-', '_')}-{revision}"
    if os.path.isdir(downloaded := f"{_downloads()}/{folder}"):
        os.symlink(downloaded, f"{links}/{folder}")
    elif name in LAYOUTS and (program := system_program(name)):
        _make_readable_folder(f"{links}/{folder}")
        for link in (f"{links}/{folder}/{layout}" for layout in LAYOUTS[name]):
            _make_readable_folder(os.path.dirname(link))
            os.symlink(program, link)


def _wanted(workspace: Workspace, folder: str) -> set[tuple[str, str]]:
    places = ("node_modules/playwright-core", "node_modules/.pnpm/node_modules/playwright-core")
    files = [
        (workspace.root, os.path.realpath(os.path.join(workspace.root, above, place, "browsers.json")))
        for above in folders_up(folder)
        for place in places
    ]
    for overlay in workspace.overlays.values():
        files += ((overlay.source, f"{place.partition('/')[2]}/browsers.json") for place in places)
    for prefix in map(os.path.dirname, workspace.path):
        files += ((prefix, file) for file in Environment(prefix).entries("playwright/driver/*/browsers.json"))
    wanted = set()
    for root, file in files:
        browsers = parse_manifest(read_within(root, file, MB)).get("browsers")
        for browser in map(table, browsers if isinstance(browsers, list) else []):
            wanted.add((str(browser.get("name")), str(browser.get("revision"))))
    return {pair for pair in wanted if re.fullmatch(r"[a-z-]{1,40} \d{1,9}", " ".join(pair))}


def _downloads() -> str:
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH", "")
    return os.path.realpath(chosen if os.path.isabs(chosen) else user_cache_dir("ms-playwright"))


def system_program(name: str) -> str | None:
    found = filter(None, map(shutil.which, ["ffmpeg"] if name == "ffmpeg" else CHROMIUM_NAMES))
    return next((path for path in map(os.path.realpath, found) if "snap" not in path), None)
