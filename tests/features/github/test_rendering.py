import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.evidence import NotARisk, Proof, Tick
from reviews.engine.schema import CodeRef, ReviewCoverage, VerifierNote
from reviews.pipeline.posting import check_of
from reviews.render import escape
from reviews.render.annotations import annotations
from reviews.render.comment import MARKER, OUT_OF_DATE, box_id, read_comment, render_comment, with_notice
from reviews.render.headline import headline
from reviews.render.sections import report
from reviews.render.text import one_line
from tests.support.github.sample_reviews import as_html, failing, sample_review, sample_risk
from watches.forges.github.api import Api
from watches.forges.github.repository import Repository

PIECES = [
    *"\\`*_[]()<>&|~#!$:-+=.@ \n\ta1é",
    *(
        "``",
        "@team",
        "#12",
        "GH-7",
        "http://x.test",
        "www.x.test",
        "a@x.test",
        "![i](//x.test)",
        "[^1]",
        "1. ",
    ),
    *(
        "<img src=x>",
        "</details>",
        "<!--",
        "-->",
        "&amp;",
        "- [x] ",
        "\\|",
        ":tada:",
        "---",
        "<!-- qa:t:abcdef -->",
    ),
]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)
EVERYTHING = " ".join(PIECES)
OUR_TAGS = {"h3", "h4", "p", "br", "strong", "em", "b", "code", "sub", "ul", "ol", "li", "input"}
OUR_TAGS |= {"blockquote", "details", "summary", "table", "thead", "tbody", "tr", "th", "td"}


@pytest.fixture(scope="session")
def rendered(program):
    cmark = program("cmark-gfm")
    return lambda markdown: as_html(cmark, markdown)


def shown(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).replace(escape.ZERO_WIDTH_SPACE, "")


def assert_inert(markup):
    assert set(re.findall(r"<(\w+)", markup)) <= OUR_TAGS
    outside_code = html.unescape(re.sub(r"<code>.*?</code>|<[^>]*>", " ", markup, flags=re.S))
    assert not re.search(r"@\w|#\d|GH-\d|://|www\.|:tada:", outside_code)


@given(HOSTILE)
def test_text_shows_as_itself_wherever_it_stands(rendered, text):
    cells = [escape.plain(text), escape.code(text, in_table=True), escape.prose(text, in_table=True)]
    places = [escape.plain(text), f"- {escape.plain(text)}", escape.table(["a", "b", "c"], [cells])]
    markup = rendered("\n\n".join(places))

    assert_inert(markup)
    expected = one_line(text)
    assert [shown(part) for part in re.findall(r"<(?:p|li)>(.*)</", markup)] == [expected.strip()] * 2
    plain, code, prose = map(shown, re.findall(r"<td>(.*)</td>", markup))
    assert (plain, code) == (expected.strip(), expected)
    assert prose.replace("`", "") == expected.strip().replace("`", "")


@given(HOSTILE | st.just(EVERYTHING) | st.just("$5 or $6"))
def test_an_export_has_no_unseen_character_and_is_still_text_on_github(rendered, text):
    cells = [escape.plain(text), escape.code(text, in_table=True), escape.prose(text, in_table=True)]
    posted = "\n\n".join([escape.prose(text), escape.fenced(text), escape.table(["a", "b", "c"], [cells])])
    exported = escape.for_export(posted)
    markup = re.sub(r"<pre.*?</pre>", "", rendered(exported), flags=re.S)

    assert escape.ZERO_WIDTH_SPACE not in exported
    assert escape.fenced(text) in exported
    assert_inert(markup)
    assert shown(rendered(exported)).replace(" ", "") == shown(rendered(posted)).replace(" ", "")


@given(HOSTILE)
def test_a_hostile_review_cannot_change_the_comment_s_structure(rendered, text):
    tick = Tick(key="test-1", result="failed", by=text, note=text)
    body = render_comment(sample_review(2, text, path=text, evidence=[failing(text, text), tick]))
    markup = rendered(body)

    assert_inert(markup)
    assert markup.count("<input") == 2
    assert markup.count("<details>") == markup.count("</details>") == 5
    assert read_comment(body).ticked == {box_id("test-1"): False, box_id("test-2"): False}


def test_a_failed_test_s_title_keeps_to_one_cell_and_its_output_is_never_posted(rendered):
    body = render_comment(sample_review(0, evidence=[failing("shows <PriceTag /> a || b ` c\nand more")]))

    cells = [shown(cell) for cell in re.findall(r"<td>(.*)</td>", rendered(body))]
    assert len(cells) == 2
    assert cells[0].endswith("shows <PriceTag /> a || b ` c and more")
    assert "PRIVATE" not in body


@pytest.mark.slow
@pytest.mark.parametrize("text", ["x " * 45_000, "字" * 30_000, "😀*" * 900, EVERYTHING * 5], ids=range(4))
def test_a_huge_review_fits_whole_and_says_that_it_was_cut(rendered, text):
    review = sample_review(14, text, path=text[:4000], evidence=[failing(text, text[:4000], 14)])
    check = check_of(review, Repository(Api("http://127.0.0.1:1"), "acme/shop"), "id", None)
    body = render_comment(review, files_url="https://github.example/acme/shop/blob/1")

    for markdown in (with_notice(body, OUT_OF_DATE), check.summary, check.text):
        assert len(markdown.encode()) <= 65_535
        assert rendered(markdown).count("<details>") == rendered(markdown).count("</details>")
    assert body.startswith(MARKER)
    assert "**Failed.**" in body
    assert "were cut to fit" in body


def test_lists_keep_to_their_budgets_except_in_the_full_report():
    review = sample_review(30)
    body = render_comment(review, run_url="https://qa.example/runs/1/")

    assert body.count("- [ ]") == 12
    assert body.count("| high") == 10
    assert "And 18 more in [the run](https://qa.example/runs/1/)." in body
    assert body.index("Needs testing") < body.index("What to test") < body.index("#### Risks")
    assert report(review).count("- [ ]") == 30


def test_a_harmless_change_gets_one_line(rendered):
    lines = shown(rendered(render_comment(sample_review(0)))).strip().split("\n")

    assert len(lines) == 1
    assert "No behaviour changed" in lines[0]


def test_an_incomplete_review_says_so_first():
    numbers = dict.fromkeys(
        ("hunks", "hunks_delivered", "signals_shown", "signals_disposed", "signals_not_shown"), 0
    )
    coverage = ReviewCoverage(status="incomplete", missing=["One was not read.", "Nor another."], **numbers)
    body = render_comment(sample_review(0, coverage=coverage))

    assert "**Review incomplete:** One was not read." in body
    assert "**Missing:** Nor another." in body


def test_claims_show_their_basis_and_dismissed_risks_leave_the_table():
    unsure = sample_risk(2, basis="none", verifier=VerifierNote(status="uncertain", reason="No caller."))
    evidence = [
        Proof(key="risk-1", reason="Both orders went through."),
        NotARisk(key="risk-3", reason="Meant."),
    ]
    body = render_comment(sample_review(risks=[sample_risk(1), unsure, sample_risk(3)], evidence=evidence))

    assert re.findall(r"\| ([^|]+) \|\n", body)[2:4] == ["shown by a run", "the verifier is unsure"]
    assert "**r1** was shown by a run: Both orders went through." in body
    assert "**Proved test gap:**" in body
    assert "**r3**" not in body
    assert body.index("Review details") < body.index("Not a risk: r3")


def test_a_tick_whose_item_has_gone_is_kept_as_checked_earlier():
    first = render_comment(sample_review(2)).replace("- [ ]", "- [x]").replace("\n", "\r\n")
    ticks = [Tick(key="test-1", result="passed")]
    second = render_comment(sample_review(1, evidence=ticks), earlier=first)

    assert "Checked earlier (1)" in second
    assert all(read_comment(second).ticked.values())
    assert render_comment(sample_review(1, evidence=ticks), earlier=second) == second


def test_marking_out_of_date_twice_folds_the_report_once():
    body = render_comment(sample_review())
    stale = with_notice(body, OUT_OF_DATE)

    assert with_notice(stale, OUT_OF_DATE) == stale
    assert "\r" not in with_notice(body.replace("Needs testing", "Needs\r\r\ntesting"), OUT_OF_DATE)
    assert stale.index("Out of date") < stale.index("Earlier report") < stale.index("Needs testing")
    assert read_comment(stale).revision != read_comment(body).revision
    assert read_comment(stale)._replace(revision="") == read_comment(body)._replace(revision="")


@pytest.mark.parametrize(
    ("fields", "block_on", "expected"),
    [
        ({}, None, ["warning"]),
        ({}, "high", ["failure"]),
        ({}, "critical", ["warning"]),
        ({"severity": "medium"}, None, ["notice"]),
        ({"severity": "low"}, None, []),
        ({"basis": "none"}, None, []),
        ({"basis": "none", "verifier": VerifierNote(status="uncertain", reason="?")}, "high", ["notice"]),
        ({"dismissed": "Meant."}, "high", []),
        ({"evidence": [CodeRef(file="removed.ts", line=0)]}, None, []),
    ],
)
def test_annotation_levels(fields, block_on, expected):
    review = sample_review(0, risks=[sample_risk(**fields)])

    assert [note.annotation_level for note in annotations(review, block_on)] == expected


def test_headlines_come_from_a_template_and_fit_a_lock_screen():
    assert (
        headline(sample_review(2, "Search"), "PR #58")
        == "PR #58 Search: 2 high risks unconfirmed by tests. Test 2 flows before merge."
    )
    broken = sample_review(1, "Checkout", evidence=[failing("totals")])
    assert (
        headline(broken, "Merge 7c6d5e4", merged=True) == "Merge 7c6d5e4 Checkout: This change breaks 1 test."
    )
    assert headline(broken, "round-prices") == "round-prices, Checkout: This change breaks 1 test."
    assert len(headline(sample_review(3, "long\n" * 99), "branch/" * 30)) < 120
