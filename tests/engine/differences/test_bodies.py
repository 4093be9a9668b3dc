import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.engine.differences.alignment import matches
from reviews.engine.differences.varying import masked
from tests.support.differences import compare, mail, page, said

MENU = "<label for=s>Sort</label><select id=s><option>Added</option>{}<option>Title</option></select>"
LONG = (
    "Orders that are placed before noon on a working day leave our warehouse {} and arrive within the week."
)
QUICK = settings(max_examples=40, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        ("<p>Total: 10</p>", "<p>Total: <b>12</b></p>", "now says “Total: 12” in place of “Total: 10”"),
        (
            LONG.format("today"),
            LONG.format("tomorrow"),
            "now says “…our warehouse tomorrow and arrive…” in place of “…our warehouse today and arrive…”",
        ),
        (
            MENU.format(""),
            MENU.format("<option value=a>Modified ↑</option><option value=d>Modified ↓</option>"),
            "the menu Sort gains the options Modified ↑ and Modified ↓",
        ),
        ("<p>Hi</p><button>Pay</button>", "<p>Hi</p>", "the button Pay is gone"),
        ("<button>Pay</button>", "<button>Buy</button>", "a button now says “Buy” in place of “Pay”"),
        ("<button>Pay</button>", "<button disabled>Pay</button>", "the button Pay is now disabled"),
        ("<a href=/a>Help</a>", "<a href=/b>Help</a>", "the link Help now leads to “/b” in place of “/a”"),
        (
            "<input name=city maxlength=20>",
            "<input name=city maxlength=10>",
            "the field city now has the maxlength “10” in place of “20”",
        ),
        (
            "<p>A</p>",
            "<p>A</p><div><h2>Gifts</h2><p>See <a href=/g>our list</a>.</p></div>",
            "gains the heading “Gifts” and the text “See our list.”",
        ),
        ("See <a href=/>docs</a>", "See <a href=/>help</a>", "now says “See help” in place of “See docs”"),
        ("<script>a(1)</script>Hi", "<script>a(2)</script>Hi", "the page has other markup"),
        ("<li>A<li>B<li>C", "<li>C<li>A<li>B", "the order changed, around the text “C”"),
        (
            "<template><p>Old</p></template>",
            "<template><p>New</p></template>",
            "now says “New” in place of “Old”",
        ),
        ({"results": [{"id": 1, "owner": "a"}]}, {"results": [{"id": 1}]}, "field `results[].owner` is gone"),
        ({"a": 1}, {"a": 1, "b": None}, "field `b` is new"),
        ({"a": 1}, {"a": True}, "field `a` is now true in place of 1"),
        ({"tags": [{"id": 1}]}, {"tags": []}, "field `tags` has 0 items in place of 1"),
        (["a", "b"], ["b", "a"], "the answer is in another order"),
        ({"api_key": "w9Xk2-old1"}, {"api_key": "w9Xk2-new2"}, None),
    ],
)
def test_an_edit_is_told_in_the_words_on_the_screen(before, after, summary):
    found = compare(page(before), page(after))
    [difference] = found.comparison.differences
    assert difference.summary == summary or not summary
    assert "w9Xk2" not in found.model_dump_json()


def test_other_text_is_compared_by_lines_and_a_file_by_its_hash():
    text, file = {"content_type": "text/plain"}, {"content_type": "application/pdf"}
    assert said(page("up 1\n", **text), page("up 1\npaused 0\n", **text)) == [
        "GET /cart/: gains the line “paused 0”"
    ]
    assert said(page(b"\0a", **file), page(b"\0b", **file)) == ["GET /cart/: the file is different"]


def test_both_parts_of_a_mail_are_one_difference():
    def notice(words):
        return mail("Limit reached", f"Hello,\n\nWe {words} it.\n", f"<p>Hello,</p><p>We {words} it.</p>")

    assert said(notice("dropped"), notice("could not deliver")) == [
        "The mail “Limit reached”: now says “We could not deliver it.” in place of “We dropped it.”"
    ]
    assert said(mail("Hi", "one two\nthree"), mail("Hi", "one\ntwo three")) == []
    assert said([page(), mail("Hi", "a")], [page()]) == ["The mail “Hi”: is no longer sent"]
    assert "bob@" in said(mail("Hi", "a"), mail("Hi", "a", recipients=["bob@example.org"]))[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/p/3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c/", "/p/00000000-1111-4222-8333-444444444444/"),
        ("Zk3Jq9XbT2mW7pLc8VnR4sYd6HfA1gEu", "b7Qw2NxK9rTz4MvB6cYh3JpL8sDf5GaE"),
        ("q8Zk/3JqXbT2+mW7pL/c8VnR4sYd6A==", "B7Qw2NxK9rT/z4MvB6cYh3JpL8sDfw=="),
        ("/static/app.3f9a1c2b7d4e.css", "/static/app.aa01b2c3d4e5.css"),
        ("/assets/index-B2x_9aZ1.js", "/assets/index-Dk3jf-Qa.js"),
        ("/app.css?v=1.2", "/app.css?v=1.3"),
        ("http://localhost:41234/a", "http://localhost:39001/a"),
        ("/tmp/base-x1/repo/a.py", "/tmp/head-y2/repo/a.py"),
        ("2026-09-21T14:13:20.000123Z", "2026-09-21T14:13:21.000456Z"),
    ],
)
def test_ids_tokens_and_times_make_no_difference(one, other):
    assert said(*(page(f'<a href="{value}">{value}</a>') for value in (one, other))) == []
    assert said(*(page({"value": value}) for value in (one, other))) == []


@pytest.mark.parametrize(
    "text",
    [
        "hc_check_grace_total",
        "internationalization",
        "getElementsByTagName",
        "col-md-12-offset-3",
        "4111 1111",
    ],
)
def test_words_are_not_taken_for_tokens(text):
    assert masked(text) == text


WORDS = st.lists(st.sampled_from(["tea", "5", "a&b", "né", "<"]), min_size=1, max_size=3)
TREES = st.recursive(
    WORDS.map(tuple),
    lambda inner: st.lists(inner, max_size=3).flatmap(
        lambda children: st.sampled_from(["div", "span", "section", "b"]).map(lambda tag: [tag, children])
    ),
    max_leaves=8,
)


def written(tree, is_tidy):
    if isinstance(tree, tuple):
        words = (word.replace("&", "&amp;").replace("<", "&lt;" if is_tidy else "&#60;") for word in tree)
        return (" " if is_tidy else "\n  <!-- c --> ").join(words) + " "
    tag, inner = tree[0], "".join(written(child, is_tidy) for child in tree[1])
    if is_tidy:
        return f'<{tag} class="a b" id="x" hidden>{inner}</{tag}>'
    return f"\n<{tag.upper()} hidden='hidden' id=x\n class=' b  a'>\n{inner}\n</{tag}>\n"


@QUICK
@given(TREES)
def test_a_page_that_is_only_written_otherwise_is_the_same(tree):
    assert said(page(written(tree, True)), page(written(tree, False))) == []


DATA = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=6,
)


@QUICK
@given(DATA, DATA)
def test_json_is_the_same_however_it_is_written(data, other):
    as_json = {"content_type": "application/json"}
    rewritten = json.dumps(data, indent=1, sort_keys=True, ensure_ascii=False)
    assert said(page(json.dumps(data), **as_json), page(rewritten, **as_json)) == []
    assert all("\n" not in line for line in said(page([data]), page([other])))


SCRAPS = [
    "<a href=",
    "<p>",
    "</a>",
    "<select>",
    "<option>",
    "<script>",
    "<!--",
    '"',
    "x",
    "\0",
    "<td>",
    "\ud800",
]
BROKEN = st.lists(st.sampled_from([*SCRAPS, "[", '{"a":', "<button>", "<img>", " "]), max_size=12).map(
    "".join
)


@QUICK
@given(BROKEN, BROKEN, st.sampled_from(["text/html", "application/json"]))
def test_a_broken_body_gives_a_result_that_can_be_stored(one, other, kind):
    found = compare(page(one, content_type=kind), page(other, content_type=kind))
    assert json.loads(found.model_dump_json())["comparison"]["compared"]["responses"] == 1


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        ("<div>" * 3000 + "%s", "text/html"),
        ("<p>" + "long " * 10_000 + "%s", "text/html"),
        ("[" * 3000 + '"%s"' + "]" * 3000, "application/json"),
        ("[" * 300 + '"%s"' + "]" * 300, "application/json"),
        ('{"a": ' + "9" * 5000 + ', "b": "%s"}', "application/json"),
        ('{"\\ud800": "\\udfff %s"}', "application/json"),
    ],
    ids=range(6),
)
def test_deep_and_huge_bodies_are_compared(form, kind):
    found = compare(*(page(form % word, content_type=kind) for word in ("old", "new")))
    [difference] = found.comparison.differences
    assert len(difference.summary) <= 200
    assert len(found.model_dump_json()) < 5000


@QUICK
@given(*[st.lists(st.integers(0, 60), min_size=55, max_size=70)] * 2)
def test_matches_are_equal_items_in_order(old, new):
    found = matches(old, new)
    assert all(old[left] == new[right] for left, right in found)
    assert all(list(side) == sorted(set(side)) for side in zip(*found, strict=True))
    assert len(matches(old, [-1, *old, -1])) == len(old)


def test_rows_that_moved_and_changed_are_compared_with_themselves():
    def rows(order, **more):
        return page([{"id": n, "name": f"tea {n}", "rank": at} | more for at, n in enumerate(order)])

    assert said(rows([1, 2, 3], price=4), rows([3, 2, 1])) == [
        "GET /cart/: field `price` is gone",
        "GET /cart/: the answer is in another order",
        "GET /cart/: field `rank` is now 2 in place of 0",
    ]
    swapped = (page([{"id": 1, "on": first}, {"id": 2, "on": not first}]) for first in (True, False))
    assert said(*swapped) == ["GET /cart/: field `on` is now false in place of true"]
