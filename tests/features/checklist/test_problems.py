"""What a report leads with, and what settles an automated test."""

import io

import pytest
from rich.console import Console

from reviews.engine import evidence
from reviews.engine.evidence import Tick
from reviews.engine.schema import SuiteInCi
from reviews.engine.scope.records import ChangeScope
from reviews.engine.verdict import assess
from reviews.render.comment import box_id, read_comment, render_comment
from reviews.render.problems import problem_line
from reviews.render.terminal import print_review
from tests.support.claims import at_risk, case, item, review, risk, run

SUITE = item(key="suite", scenario="Run the cart's tests", existing_test="test_cart.py", risk_ids=["r1"])
BROKEN = evidence.TestResults(run=run(case("failed", "change", title="Cart › test_total")))
IN_CI = evidence.CiResults(suites=[SuiteInCi(name="e2e", files=1, files_seen=1, failed=["a.spec.ts"])])


def skip(key, note="It needs the till", **fields):
    return Tick(key=key, result="skipped", note=note, **fields)


@pytest.mark.parametrize(
    ("stored", "entries", "line"),
    [
        (review(risks=[risk()]), [BROKEN], "This change breaks `test_total`."),
        (review(risks=[risk()], what_to_test=[item(risk_ids=["r1"])]), [], "The total rounds twice."),
        (review(risks=[risk()], what_to_test=[item()]), [], "The total rounds twice (and 1 more)."),
        (review(what_to_test=[item()]), [], "Must test: Buy two."),
        (review(tests_at_risk=[at_risk()]), [], "`test_cart.py` may fail: It expects the old text."),
        (review(), [IN_CI], "`a.spec.ts` fails in CI."),
        (review(missing=["Not read."], risks=[risk()]), [], "Not read."),
    ],
)
def test_the_gravest_problem_is_named(stored, entries, line):
    assert problem_line(assess(stored, entries)) == line


@pytest.mark.parametrize(
    ("entries", "state"),
    [
        ([skip("suite")], "needs_testing"),
        ([skip("suite"), skip("at-risk")], "not_tested"),
        ([skip("suite"), skip("at-risk", note="")], "needs_testing"),
        ([skip("suite"), skip("at-risk", outdated=True)], "needs_testing"),
        ([skip("suite"), skip("at-risk"), BROKEN], "failed"),
        ([Tick(key=key, result="passed", source="ci") for key in ("suite", "at-risk")], "not_tested"),
        ([Tick(key=key, result="passed") for key in ("suite", "at-risk")], "not_tested"),
    ],
)
def test_ci_a_dismissal_or_a_tick_from_before_settles_a_test_that_cannot_run(entries, state):
    stored = review(
        risks=[risk()], what_to_test=[item(risk_ids=["r1"]), SUITE], tests_at_risk=[at_risk()], has_tests=True
    )
    assert assess(stored, [Tick(key="item", result="passed"), *entries]).verdict.state == state


def reports(assessed):
    console = Console(file=io.StringIO(), width=200)
    print_review(assessed, ChangeScope(files=()), console)
    return render_comment(assessed), console.file.getvalue()


def test_the_comment_and_the_terminal_share_an_order_and_only_a_persons_items_have_boxes():
    comment, terminal = reports(assess(review(risks=[risk()], what_to_test=[SUITE, item()]), [BROKEN]))
    order = ("breaks `test_total`", "What is broken", "What to test", "Risks", "Tests to run", "cart changed")
    for text in (comment, terminal):
        assert sorted(order, key=text.index) == list(order)
    assert list(read_comment(comment).ticked) == [box_id("item")]


def test_an_empty_checklist_is_told_once():
    for text in reports(assess(review(what_to_test=[SUITE]))):
        assert (text.count("Nothing was found to test by hand."), "What to test" in text) == (1, False)
