import pytest

from reviews.engine import evidence, schema
from reviews.engine.evidence import Measured, Tick
from reviews.engine.keys import make_key
from reviews.engine.schema import CodeRef, FileLineCoverage, LineCoverage, SuiteInCi
from reviews.engine.verdict import assess
from reviews.render.sections import report
from tests.support.claims import case, item, review, run


def lines(measured_at="head", **fates):
    return LineCoverage(measured_at=measured_at, reports=[], files=[FileLineCoverage(file="a.py", **fates)])


def ran(**fates):
    executed = lines(**fates).model_copy(update={"recorded": True})
    return evidence.TestResults(run=run(case("passed"), extent="whole", executed=executed))


CHOSEN = evidence.TestResults(run=run(case("passed"), extent="chosen"))
IN_CI = evidence.CiResults(suites=[SuiteInCi(name="e2e", files=1, files_seen=1)])
BY_HAND = [item(priority="should"), item(id="t2", key="other", priority="could")]


@pytest.mark.parametrize(
    ("stored", "entries", "state"),
    [
        (review(), [ran(hit=[1], missed=[2])], "passed"),
        (review(), [ran(missed=[2])], "not_tested"),
        (review(), [ran(missed=[2]), CHOSEN], "not_tested"),
        (review(), [ran(missed=[2]), Measured(coverage=lines(hit=[2]))], "passed"),
        (review(), [ran(hit=[1], on_import=[1], missed=[2])], "not_tested"),
        (review(), [ran(hit=[1], on_import=[1])], "passed"),
        (review(), [ran(unknown=[2])], "passed"),
        (review(), [ran(unknown=[2], unreached=[2])], "not_tested"),
        (review(), [ran(unknown=[2], unreached=[2]), IN_CI], "passed"),
        (review(line_coverage=lines(missed=[2])), [ran(unknown=[2])], "not_tested"),
        (review(line_coverage=lines("base", missed=[2])), [ran(unknown=[2])], "passed"),
        (review(what_to_test=BY_HAND), [ran(missed=[2]), Tick(key="item", result="passed")], "not_tested"),
        (
            review(what_to_test=BY_HAND),
            [ran(missed=[2]), *(Tick(key=each.key, result="passed") for each in BY_HAND)],
            "passed",
        ),
    ],
)
def test_a_change_of_which_no_line_ran_is_not_tested(stored, entries, state):
    assert assess(stored, entries).verdict.state == state


def gap(key, basis):
    place = CodeRef(file="a.py", line=1)
    return schema.TestGap(key=key, basis=basis, area_id="", missing=key, type="unit", evidence=place)


def test_a_run_replaces_a_scripts_guess_and_leaves_a_models_case():
    stored = review(test_gaps=[gap(make_key("gap", "a.py"), "script"), gap("refunds", "verifier")])

    assert [each.key for each in assess(stored, [ran(hit=[1])]).test_gaps] == ["refunds"]
    assert assess(stored, [ran(unknown=[1])]).test_gaps == stored.test_gaps
    shown = assess(stored, [ran(hit=[1], missed=[3, 4, 7]), CHOSEN])
    assert [(str(each.evidence), each.basis) for each in shown.test_gaps] == [
        ("a.py:3-4", "ran"),
        ("a.py:1", "verifier"),
    ]
    assert "Tests executed 1 of 4 changed lines." in report(shown)
