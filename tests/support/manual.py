"""The README and docs/, as a Markdown parser reads them."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@cache
def tokens(page):
    found = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [part for token in found for part in (token, *(token.children or ()))]


def spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines()]


def rows(page):
    """The cells of every table row, as they are written."""
    found, inside = [], False
    for token in tokens(page):
        if token.type in ("tr_open", "tr_close"):
            inside = token.type == "tr_open"
            found += [[]] if inside else []
        elif inside and token.type == "inline":
            found[-1].append(token.content)
    return found


def whole_manual():
    return "\n".join(page.read_text() for page in PAGES)


def source_files():
    samples = {"fixtures", "shop-files"}
    files = (path for top in ("localdost", "reviews", "watches") for path in (ROOT / top).rglob("*.py"))
    return [path for path in files if not samples & set(path.relative_to(ROOT).parts)]
