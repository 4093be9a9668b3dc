"""When before and after are compared: from what the tests see of the app, and from the app itself."""

from typing import TYPE_CHECKING

from reviews.engine.errors import InputError
from reviews.engine.schema import QaReview, TestRun
from reviews.features.runs.test_jobs import end_jobs, open_job
from reviews.models import Run, TestJob

if TYPE_CHECKING:
    from reviews.engine.analysis import Analysis

NOTHING_TO_COMPARE = (
    "There is nothing to compare: no test that ran sees the changed part of the app, and nothing says how to "
    "start it. Add a test that requests a changed page, or `app:` to .localdost/review.yml."
)
TESTS_COME_FIRST = "The tests tell what there is to compare, and they have not finished."


def has_an_app(analysis: "Analysis") -> bool:
    """An `app` section that is of no use counts, so that its job says what is wrong with it."""
    from reviews.engine.pages.web_server import find_app

    try:
        return bool(analysis.config.app or find_app(analysis.config, analysis.change.base_tip))
    except InputError:
        return False


def has_tests_to_compare(review: QaReview | None) -> bool:
    return bool(review and review.test_run and review.test_run.to_compare)


def why_not_comparable(run: Run, review: QaReview | None) -> str:
    """Empty if there is something to compare, or only a job can tell."""
    if run.has_app is not False or has_tests_to_compare(review):
        return ""
    last = run.test_jobs.filter(kind=TestJob.Kind.SELECTION).values_list("state", flat=True).last()
    return NOTHING_TO_COMPARE if last in (None, TestJob.State.DONE) else TESTS_COME_FIRST


def compare_after_tests(run: Run, ran: TestRun) -> None:
    """Call it in the transaction that ends the tests' job, so that no verdict passes in between."""
    run = Run.objects.select_related("watch", "subject").get(pk=run.pk)
    is_on = run.watch.run_tests and run.watch.compare_pages
    is_due = is_on and (ran.to_compare or (run.has_app and run.stored_review.review.behaviour_changed))
    earlier = run.test_jobs.filter(kind=TestJob.Kind.PAGES, state__in=TestJob.OPEN)
    asked = earlier.first() if ran.to_compare else None  # it may have begun without these tests
    if is_due or asked:
        end_jobs(earlier, TestJob.State.SUPERSEDED, "A comparison with newer test results replaced this one.")
        open_job(run, TestJob.Kind.PAGES, asked.by if asked and not is_due else "")
