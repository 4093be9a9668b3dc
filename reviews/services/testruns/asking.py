"""Who may ask for which tests. `by` is a user's name or a GitHub login; a refusal is an InputError."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.settings import parse_settings
from reviews.engine.errors import InputError
from reviews.engine.schema import QaReview
from reviews.models import Run, TestJob
from reviews.services.evidence import assessed
from reviews.services.testruns.jobs import end_jobs, is_cleared, lock, open_job

if TYPE_CHECKING:
    from reviews.engine.analysis import Analysis

TRIAL_CONFIG_NAME = "review.yml"
TURNED_OFF = "Tests are turned off for this watch. An admin can turn them on in its test settings."


@transaction.atomic
def start_with_review(run: Run, analysis: "Analysis") -> None:
    """Called before a model reads the change, so that the first batch runs meanwhile."""
    specs = {path for path, file in analysis.impact.inventory.items() if file.is_spec}
    edits_a_spec = any(file.path in specs and not file.ignored for file in analysis.scope.files)
    is_wanted = edits_a_spec or (analysis.scope.behavioural_files and (specs or analysis.config.suites))
    if not (run.watch.run_tests and is_wanted):
        return
    lock(run)
    is_reviewing = Run.objects.filter(pk=run.pk, state__in=Run.ACTIVE).exists()
    if is_reviewing and not run.test_jobs.filter(kind=TestJob.Kind.SELECTION).exists():
        open_job(run, TestJob.Kind.SELECTION)


def request_tests(run: Run, by: str = "") -> TestJob:
    """Runs all that the review selects, again if it has run before."""
    return _request(run, TestJob.Kind.SELECTION, by)


def request_item(run: Run, key: str, by: str = "") -> TestJob:
    """Runs the existing test that a checklist item or a test at risk names."""
    review = _review_of(run)
    for item in review.what_to_test:
        if item.key == key and item.existing_test:
            return _request_files(run, [item.existing_test], item.existing_title, by)
    for test in review.tests_at_risk:
        if test.key == key:
            return _request_files(run, test.specs or [test.path], None if test.specs else test.title, by)
    raise InputError("This review has no such item with an existing test. Reload the page.")


def request_chosen(run: Run, path: str, title: str = "", by: str = "") -> TestJob:
    """Runs again one test of the run's results, or with no title its whole file."""
    results = _review_of(run).test_run
    if not any(
        case.path == path and title in ("", case.title) for case in (results.cases if results else ())
    ):
        raise InputError("This run has no result for such a test. Reload the page.")
    return _request_files(run, [path], title, by)


def request_trial(run: Run, config: str, by: str = "") -> TestJob:
    """Runs every suite of a review.yml that is not merged. For admins: its commands get the variables."""
    config = config.removeprefix("\ufeff").replace("\r\n", "\n")
    parse_settings(ReviewConfig, config, TRIAL_CONFIG_NAME)
    return _request(run, TestJob.Kind.TRIAL, by, config=config)


@transaction.atomic
def approve(run: Run, by: str = "") -> TestJob:
    """Lets exactly the run's head commit run, and starts its tests. The caller checks who is asking."""
    if run.subject.is_fork:
        lock(run)
        run.subject.approvals.get_or_create(commit=run.head_commit, defaults={"by": by})
    return request_tests(run, by)


def waits_for_approval(run: Run) -> bool:
    return run.test_jobs.filter(state=TestJob.State.WAITING).exists()


def cancel_tests(run: Run, by: str = "", trial: bool = False) -> None:
    """Stops the run's tests, or else its trial of a setup."""
    active = run.test_jobs.filter(state__in=TestJob.ACTIVE)
    jobs = active.filter(kind=TestJob.Kind.TRIAL) if trial else active.exclude(kind=TestJob.Kind.TRIAL)
    end_jobs(jobs, TestJob.State.CANCELLED, f"The tests were cancelled{f' by {by}' if by else ''}.")


def _review_of(run: Run) -> QaReview:
    if not (review := assessed(run)):
        raise InputError("This run has no review yet. Wait for it, or review again.")
    return review


def _request_files(run: Run, paths: Sequence[str], title: str | None, by: str) -> TestJob:
    return _request(run, TestJob.Kind.CHOSEN, by, paths=list(paths), title=title or "")


@transaction.atomic
def _request(run: Run, kind: TestJob.Kind, by: str, **request: object) -> TestJob:
    lock(run)
    now = Run.objects.select_related("watch", "subject").get(pk=run.pk)
    if now.subject.latest_run_id != now.pk:
        raise InputError("A newer run replaced this one. Run the tests there.")
    if not now.is_active and now.state != Run.State.DONE:
        raise InputError("This review did not finish, so no tests are selected. Review again.")
    if not now.watch.run_tests and kind != TestJob.Kind.TRIAL:
        raise InputError(TURNED_OFF)
    if not is_cleared(now):
        raise InputError(f"This comes from a fork. A maintainer must approve {now.head_commit[:7]} first.")
    return open_job(now, kind, by, **request)
