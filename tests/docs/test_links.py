"""Links, and the paths of this project that the manual names, lead somewhere."""

import re
from itertools import pairwise

import pytest

from tests.support.manual import PAGES, ROOT, shell_lines, spans, tokens

OUR_PATH = re.compile(
    r"(?<![\w./-])(?:localdost|reviews|benchmarks|docs/examples|tests(?=/\w+/))/[\w./-]*(?:\.\w+|/)(?![\w<])"
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    found = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [link for link in found if link and "://" not in link]


def anchors(page):
    titles = [title.content for start, title in pairwise(tokens(page)) if start.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_named_paths_exist(page):
    named = {path for text in (*spans(page), *shell_lines(page)) for path in OUR_PATH.findall(text)}
    in_the_wheel_only = {"localdost/assets/"}
    assert {path for path in named - in_the_wheel_only if not (ROOT / path).exists()} == set()


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set((ROOT / "docs").glob("*.md")) - linked == set()
