"""From a watch's preview address and an item's place to a link."""

from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.verdict import assess
from reviews.render.comment import render_comment
from reviews.render.places import place_link
from tests.support import claims
from watches.previews import preview_site, template_fault

SITE = "https://shop.test/qa"


@pytest.mark.parametrize(
    ("template", "branch", "number", "site"),
    [
        ("http://localhost:8000/", "x", "", "http://localhost:8000"),
        ("https://pr-{number}.example.com", "x", "58", "https://pr-58.example.com"),
        ("https://pr-{number}.example.com", "x", "", ""),
        ("https://{branch}--qa.example.com", "Feat/a_b.c", "", "https://feat-a-b-c--qa.example.com"),
        ("https://{branch}.example.com", "日本", "", ""),
        ("https://example.com/{branch}/", "feat/a#b", "", "https://example.com/feat%2Fa%23b"),
        ("https://example.com/{branch}/", "..", "", ""),
    ],
)
def test_the_branch_and_the_number_are_filled_in(template, branch, number, site):
    assert (template_fault(template), preview_site(template, branch, number)) == ("", site)


@pytest.mark.parametrize(
    "template",
    [
        *("javascript:alert(1)", "example.com", "https://", "https://a..com", "https://a.com:99999"),
        *("https://me:word@example.com", "https://example.com/?a=1", "https://example.com/a b"),
        *("https://{commit}.example.com", "https://{Branch}.example.com", "https://example.com:{number}"),
        *("https://{branch}", "https://qa-{branch}.com", "https://example.{branch}"),
    ],
)
def test_an_address_that_is_none_or_lets_a_branch_choose_the_domain_is_refused(template):
    assert template_fault(template)
    assert preview_site(template, "x", "1") == ""


@given(st.text("aZ9./@:#?\\%-_ é{}", max_size=90))
def test_a_branch_fills_only_its_own_label(branch):
    if site := preview_site("https://qa-{branch}.example.com/{branch}", branch, ""):
        parts = urlsplit(site)
        label, _, domain = parts.netloc.partition(".")
        assert (domain, parts.path.count("/"), parts.query, parts.fragment) == ("example.com", 1, "", "")
        assert len(label) <= 63
        assert label[-1].isalnum()


@pytest.mark.parametrize(
    ("where", "path"),
    [
        ("/cart/?sort=price", "/cart/?sort=price"),
        ("GET /api/tags/", "/api/tags/"),
        ("/checks/<check>/log/", "/checks/"),
        ("/checks/log-…/", "/checks/"),
        ("/find?q=<text>", "/find"),
        ("/café)", "/caf%C3%A9%29"),
        ("GET /api/tags/<tag>/", None),
        ("POST /cart/", None),
        ("/a/%2e%2e/b", None),
        ("The mail “Receipt”", None),
    ],
)
def test_a_place_links_as_far_as_it_is_plain(where, path):
    assert place_link(where, SITE).url == (SITE + path if path else "")


@given(st.text("/aGET <>…?#.()[]`\\\n@", max_size=20))
def test_a_link_shows_the_whole_place_and_stays_on_the_site(where):
    before, linked, after, url = place_link(where, SITE)
    assert before + linked + after == where
    assert not url or (url.startswith(f"{SITE}/") and set(url).isdisjoint(" <>()[]`\\\n"))


def test_the_comment_links_the_place_and_keeps_files_under_why():
    item = claims.item(where="/checks/<check>/", who="an admin", steps=["Press Pause"], why="a.py changed")
    comment = render_comment(assess(claims.review(what_to_test=[item])), site=SITE)
    how, _, why = comment.partition("<summary>Why</summary>")
    assert f"  - Where: [`/checks/`]({SITE}/checks/)`<check>/` · As: an admin\n  1. Press Pause" in how
    assert ("a.py" in how, "a.py" in why) == (False, True)
