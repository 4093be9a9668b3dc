import pytest

from reviews.engine import evidence
from reviews.engine.evidence import AddedItems, NotARisk, Proof, Tick, Unfinished
from reviews.engine.keys import APP_START
from reviews.engine.overlay import item_files
from reviews.engine.schema import ComparedPage, PageComparison, SuiteInCi, SuiteRun
from reviews.engine.verdict import assess
from tests.support.claims import at_risk, case, item, review, risk, run


def ran(*cases, **fields):
    return evidence.TestResults(run=run(*cases, **fields))


def tick(result, **fields):
    return Tick(key="item", result=result, **fields)


EXISTING = item(existing_test="test_cart.py", risk_ids=["r1"])
PASSED, BROKEN = ran(case("passed")), ran(case("failed", "change"))


@pytest.mark.parametrize(
    ("stored", "entries", "state"),
    [
        (review(behaviour_changed=False), [], "passed"),
        (review(), [], "not_tested"),
        (review(), [PASSED], "passed"),
        (review(), [ran(case("skipped"))], "not_tested"),
        (review(), [ran(case("failed", "preexisting"))], "not_tested"),
        (review(), [ran(case("failed", "unknown"), case("passed", title="b"))], "incomplete"),
        (review(), [ran(case("passed"), missing=["It timed out."])], "incomplete"),
        (review(missing=["Not read."]), [PASSED], "incomplete"),
        (review(missing=["Not read."]), [BROKEN], "failed"),
        (review(), [Unfinished(stage="tests", reason="Killed.")], "incomplete"),
        (
            review(),
            [Unfinished(stage="a", reason="Killed."), Unfinished(stage="a", reason=None)],
            "not_tested",
        ),
        (review(risks=[risk()]), [PASSED], "needs_testing"),
        (review(risks=[risk(severity="medium")]), [], "not_tested"),
        (review(risks=[risk()], what_to_test=[EXISTING]), [PASSED], "passed"),
        (review(risks=[risk(basis="script")], what_to_test=[EXISTING]), [PASSED], "needs_testing"),
        (review(risks=[risk(basis="script")], what_to_test=[EXISTING]), [PASSED, tick("passed")], "passed"),
        (
            review(risks=[risk()], what_to_test=[EXISTING]),
            [NotARisk(key="risk", reason="Meant")],
            "not_tested",
        ),
        (review(risks=[risk(dismissed="Meant")]), [NotARisk(key="risk", reason=None)], "needs_testing"),
        (review(what_to_test=[item()]), [tick("passed")], "passed"),
        (review(what_to_test=[item()]), [tick("failed")], "failed"),
        (review(what_to_test=[item()]), [tick("skipped")], "not_tested"),
        (review(what_to_test=[item()]), [tick("passed"), tick(None)], "needs_testing"),
        (review(what_to_test=[item()]), [tick("passed", outdated=True)], "needs_testing"),
        (review(what_to_test=[item(priority="could")]), [tick("failed", outdated=True)], "failed"),
        (
            review(what_to_test=[item(priority="could")]),
            [tick("failed", source="ci"), PASSED],
            "needs_testing",
        ),
        (review(what_to_test=[EXISTING]), [BROKEN, tick("passed")], "failed"),
        (
            review(what_to_test=[EXISTING]),
            [ran(case("failed", "preexisting")), tick("passed")],
            "needs_testing",
        ),
        (review(what_to_test=[EXISTING]), [ran(case("passed"), partial=["test_cart.py"])], "needs_testing"),
        (review(tests_at_risk=[at_risk()]), [ran(case("passed", path="other.py"))], "needs_testing"),
        (
            review(tests_at_risk=[at_risk(title="test_total")]),
            [ran(case("flaky", title="A › test_total[1]"))],
            "passed",
        ),
        (review(tests_at_risk=[at_risk(specs=["test_cart.py", "b.py"])]), [PASSED], "needs_testing"),
        (review(), [BROKEN, PASSED], "passed"),
        (review(), [BROKEN, ran(case("not_run"))], "failed"),
        (review(), [BROKEN, ran(case("passed", title="b"), partial=["test_cart.py"])], "failed"),
        (review(), [ran(case("not_run", path="b.py"), missing=["Timed out."]), PASSED], "incomplete"),
        (review(), [ran(case("not_run"), missing=["Timed out."]), PASSED], "passed"),
        (review(), [AddedItems(what_to_test=[item(id="")])], "needs_testing"),
    ],
)
def test_the_first_matching_state_wins(stored, entries, state):
    assert assess(stored, entries).verdict.state == state


@pytest.mark.parametrize(
    ("stored", "block_on", "conclusion"),
    [
        (review(behaviour_changed=False), "low", "success"),
        (review(risks=[risk(basis="script")]), None, "neutral"),
        (review(risks=[risk(basis="script")]), "high", "failure"),
        (review(risks=[risk(basis="script")]), "critical", "neutral"),
        (review(risks=[risk()]), "high", "neutral"),
        (review(missing=["Not read."]), None, "neutral"),
        (review(missing=["Not read."]), "critical", "failure"),
    ],
)
def test_the_check_fails_on_a_blocking_risk_or_a_gap(stored, block_on, conclusion):
    assert assess(stored, block_on=block_on).verdict.conclusion == conclusion


def test_a_failure_lands_on_its_items_and_its_risk_and_the_stored_review_stays():
    stored = review(risks=[risk()], what_to_test=[EXISTING], tests_at_risk=[at_risk()])
    before = stored.model_dump()
    assessed = assess(stored, [BROKEN, Proof(key="risk", reason="A drafted test fails.")])

    assert assessed.risks[0].failed_tests == ["test_cart.py › test_total"]
    assert (assessed.risks[0].basis, assessed.tests_at_risk[0].basis) == ("ran", "ran")
    assert (assessed.what_to_test[0].result, assessed.what_to_test[0].cause) == ("failed", "change")
    assert stored.model_dump() == before


def test_an_items_files_are_its_own_its_risks_and_its_test():
    stored = review(risks=[risk()], what_to_test=[EXISTING.model_copy(update={"files": ["shop/tax.py"]})])

    assert item_files(stored, "item") == {"shop/tax.py", "shop/cart.py", "test_cart.py"}


def test_without_an_automated_test_only_the_whole_checklist_passes_a_change():
    stored = review(what_to_test=[item(), item(key="other", priority="should")])
    verdict = assess(stored, [tick("passed")]).verdict
    assert (verdict.state, verdict.conclusion) == ("not_tested", "neutral")
    assert verdict.reason == "1 of 2 checklist items passed by hand. No automated test ran."
    assert assess(stored, [tick("passed"), Tick(key="other", result="skipped")]).verdict.state == "not_tested"

    verdict = assess(stored, [tick("passed"), Tick(key="other", result="passed")]).verdict
    assert verdict.state == "passed"
    assert verdict.reason.endswith("No automated test ran.")


def test_a_skipped_must_test_is_named_in_a_pass():
    verdict = assess(review(what_to_test=[item()]), [PASSED, tick("skipped")]).verdict
    assert verdict.reason.endswith("Must-tests skipped: 1.")


def test_an_added_risk_takes_its_place_by_severity_and_no_id_changes():
    added = AddedItems(risks=[risk(id="", key="page", severity="critical")])

    assert [each.id for each in assess(review(risks=[risk()]), [added]).risks] == ["r2", "r1"]


def test_ticks_do_not_stand_for_tests_that_exist_and_did_not_run():
    verdict = assess(review(what_to_test=[item()], has_tests=True), [tick("passed")]).verdict
    assert (verdict.state, verdict.reason.endswith("The automated tests did not run.")) == (
        "not_tested",
        True,
    )


def in_ci(seen, name="e2e"):
    return evidence.CiResults(suites=[SuiteInCi(name=name, files=3, files_seen=seen)])


LEFT_TO_CI = ran(
    case("passed"), extent="whole", suites=[SuiteRun(name="e2e", framework="", outcome="not_run", mode="ci")]
)
NOT_INSTALLED = ran(extent="whole", missing=["e2e: Installing failed."])
CHOSEN = ran(case("passed"), extent="chosen")


@pytest.mark.parametrize(
    ("entries", "state"),
    [
        ([LEFT_TO_CI], "not_tested"),
        ([LEFT_TO_CI, in_ci(2)], "not_tested"),
        ([LEFT_TO_CI, in_ci(3, "unit")], "not_tested"),
        ([LEFT_TO_CI, in_ci(3)], "passed"),
        ([NOT_INSTALLED, in_ci(2)], "incomplete"),
        ([NOT_INSTALLED, in_ci(3)], "passed"),
        ([CHOSEN], "not_tested"),
        ([CHOSEN, in_ci(1)], "not_tested"),
        ([NOT_INSTALLED, CHOSEN], "incomplete"),
        ([LEFT_TO_CI, CHOSEN], "not_tested"),
        ([ran(case("passed"), extent="whole", under_way=True)], "not_tested"),
    ],
)
def test_a_pass_needs_each_suite_whole_here_or_in_ci(entries, state):
    assert assess(review(), entries).verdict.state == state


@pytest.mark.parametrize(
    ("key", "severity", "dismissed", "state"),
    [
        ("page", "high", None, "failed"),
        (APP_START, "critical", None, "failed"),
        ("page", "medium", None, "passed"),
        ("page", "high", "It is meant", "passed"),
        ("other", "high", None, "needs_testing"),
    ],
)
def test_a_page_that_a_run_showed_broken_fails_the_change_by_name(key, severity, dismissed, state):
    found = risk(key=key, basis="ran", severity=severity, title="`/cart/` now answers 500")
    pages = PageComparison(pages=[ComparedPage(address="/cart/", outcome="broken", key="page")])
    entries = [
        PASSED,
        evidence.PagesCompared(comparison=pages, risks=[found]),
        NotARisk(key=key, reason=dismissed),
    ]
    verdict = assess(review(), entries).verdict
    assert (verdict.state, verdict.reason == "/cart/ now answers 500.") == (state, state == "failed")


def test_a_broken_test_does_not_hide_a_persons_failure():
    verdict = assess(review(what_to_test=[item()]), [BROKEN, tick("failed")]).verdict
    assert verdict.reason == "This change breaks 1 test. 1 item failed when tested by hand."
