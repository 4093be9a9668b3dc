"""A stage that runs out of time says so, and leaves nothing behind that a later run would trust."""

from reviews.engine import limits
from reviews.engine.options import ReviewOptions
from reviews.engine.selection.affected import find_affected
from reviews.pipeline.review import analyse, conclude
from tests.support.at_risk import NEXT_APP, component, places, playwright

PAGE, SPEC = "app/cart/page.tsx", "e2e/cart.spec.ts"


def again(change):
    """The same change, with nothing remembered but what the cache holds."""
    head = type(change.head)(change.head.repository, change.head.commit)
    return change._replace(head=head)


def test_an_unfinished_search_makes_the_review_incomplete(repo, facts, monkeypatch):
    before = {**NEXT_APP, PAGE: component("<b>Pay now</b>"), SPEC: playwright('page.getByText("Pay now");')}
    change = repo.change(before, {PAGE: component("<b>Check out</b>")})
    with monkeypatch.context() as patch:
        patch.setattr(limits, "STAGE_SECONDS", 0)
        review = conclude(analyse(change, facts, ReviewOptions()), ReviewOptions())
    assert review.coverage.status == "incomplete"
    assert "The search for tests at risk was stopped after 0 seconds." in review.coverage.missing
    assert f"Tests at risk: {PAGE} could not be checked, as the time ran out." in review.notes

    analysis = analyse(again(change), facts, ReviewOptions())
    assert (places(analysis.tests_at_risk), analysis.missing) == ([(SPEC, 4)], [])


def test_runner_settings_that_were_not_read_in_time_are_read_again(repo, facts, monkeypatch):
    before = {
        "pytest.ini": "[pytest]\npython_files = check_*.py\n",
        "check_cart.py": "import cart\ndef test_total():\n    pass\n",
        "cart.py": "total = 1\n",
    }
    change = repo.change(before, {"cart.py": "total = 2\n"})
    with monkeypatch.context() as patch:
        patch.setattr(limits, "STAGE_SECONDS", 0)
        notes = find_affected(change, facts).notes
    assert "Reading the settings of the test runners was stopped after 0 seconds." in notes
    assert [test.path for test in find_affected(again(change), facts).tests] == ["check_cart.py"]
