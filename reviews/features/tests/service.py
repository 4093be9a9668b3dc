"""Who may ask for which tests. `by` is a user's name or a GitHub login; a refusal is an InputError."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from reviews.engine.errors import InputError
from reviews.engine.schema import OUTSIDE_ANY_TEST
from reviews.engine.setup.writing import parse_config
from reviews.features.runs.evidence import assessed, required_review
from reviews.features.runs.test_jobs import end_jobs, is_cleared, open_job, release
from reviews.features.tests.comparisons import has_an_app, why_not_comparable
from reviews.jobs.lifecycle import lock
from reviews.models import Run, TestJob

if TYPE_CHECKING:
    from reviews.engine.analysis import Analysis

TURNED_OFF = "Tests are turned off for this watch. An admin can turn them on in its test settings."


def start_with_review(run: Run, analysis: "Analysis") -> None:
    """Called before a model reads the change, so that the first batch runs meanwhile."""
    watch, matters, has_tests = run.watch, bool(analysis.scope.behavioural_files), _has_tests(analysis)
    has_app = has_an_app(analysis)
    run.held.update(has_app=has_app)
    wanted = {
        TestJob.Kind.SELECTION: bool(analysis.scope.files) and has_tests,
        # Where there are tests, the comparison follows them.
        TestJob.Kind.PAGES: watch.compare_pages and matters and has_app and not has_tests,
        TestJob.Kind.PROBE: watch.probe and matters and has_tests,
    }
    if not (watch.run_tests and any(wanted.values())):
        return
    with transaction.atomic():
        lock(run)
        is_reviewing = run.held.exists()
        for kind, is_wanted in wanted.items():
            if is_wanted and is_reviewing and not run.test_jobs.filter(kind=kind).exists():
                open_job(run, kind)


def _has_tests(analysis: "Analysis") -> bool:
    """That a tool here may run. The base counts too: it may have gained some, or the change deletes all."""
    from reviews.runner.detect import SuiteFinder

    if analysis.config.suites or any(file.is_spec for file in analysis.impact.inventory.values()):
        return True
    return any(SuiteFinder(side).all() for side in (analysis.change.head, analysis.change.base_tip))


def request_tests(run: Run, by: str = "") -> TestJob:
    """Runs the change's tests, again if they have run before."""
    return _request(run, TestJob.Kind.SELECTION, by)


@transaction.atomic
def request_pages(run: Run, by: str = "") -> TestJob:
    """Compares what users get before and after the change."""
    now = _allowed(run, TestJob.Kind.PAGES)
    if refusal := why_not_comparable(now, assessed(now)):
        raise InputError(refusal)
    return open_job(now, TestJob.Kind.PAGES, by)


def request_probe(run: Run, by: str = "") -> TestJob:
    """Undoes the riskiest hunks one at a time, to learn whether a test notices."""
    return _request(run, TestJob.Kind.PROBE, by)


def request_named(run: Run, by: str, names: Mapping[str, str]) -> TestJob:
    """An item's test by its `key`, a test by its `path` and `title`, or with no name all of them."""
    if "key" in names:
        return request_item(run, names["key"], by)
    if "path" in names or "title" in names:
        return request_chosen(run, names.get("path", ""), names.get("title", ""), by)
    return request_tests(run, by)


def request_item(run: Run, key: str, by: str = "") -> TestJob:
    """Runs the existing test that a checklist item or a test at risk names."""
    review = required_review(run)
    for item in review.what_to_test:
        if item.key == key and item.existing_test:
            return _request_files(run, [item.existing_test], item.existing_title, by)
    for test in review.tests_at_risk:
        if test.key == key:
            return _request_files(run, test.specs or [test.path], None if test.specs else test.title, by)
    raise InputError("This review has no such item with an existing test. Reload the page.")


def request_chosen(run: Run, path: str, title: str = "", by: str = "") -> TestJob:
    """Runs again one test of the run's results, or with no title its whole file."""
    results = required_review(run).test_run
    if not any(
        case.path == path and title in ("", case.title) for case in (results.cases if results else ())
    ):
        raise InputError("This run has no result for such a test. Reload the page.")
    if title == OUTSIDE_ANY_TEST or "." not in posixpath.basename(path):
        return request_tests(run, by)  # a folder, or a name that is no file, can run only with its suite
    return _request_files(run, [path], title, by)


def request_trial(run: Run, config: str, by: str = "") -> TestJob:
    """Runs every suite of a review.yml that is not merged. For admins: its commands get the variables."""
    return _request(run, TestJob.Kind.TRIAL, by, config=checked_config(config))


def checked_config(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    parse_config(text)
    return text


@transaction.atomic
def approve(run: Run, by: str = "") -> TestJob:
    """Lets exactly the run's head commit run, and starts its tests. The caller checks who is asking."""
    if run.subject.is_fork:
        lock(run)
        run.subject.approvals.get_or_create(commit=run.head_commit, defaults={"by": by})
    tests = request_tests(run, by)
    for job in run.test_jobs.filter(state=TestJob.State.WAITING):
        release(job)
    return tests


def waits_for_approval(run: Run) -> bool:
    return run.test_jobs.filter(state=TestJob.State.WAITING).exists()


def cancel_tests(run: Run, by: str = "", trial: bool = False) -> None:
    """Stops the run's tests, or else its trial of a setup. A comparison and a probe go on."""
    kinds = [TestJob.Kind.TRIAL] if trial else TestJob.TESTS
    jobs = run.test_jobs.filter(state__in=TestJob.ACTIVE, kind__in=kinds)
    end_jobs(jobs, TestJob.State.CANCELLED, f"The tests were cancelled{f' by {by}' if by else ''}.")


def cancel_job(job: TestJob, by: str = "") -> None:
    """Stops a comparison or a probe, and leaves the tests running."""
    what = "probe" if job.kind == TestJob.Kind.PROBE else "comparison"
    cause = f"The {what} was cancelled{f' by {by}' if by else ''}."
    end_jobs(TestJob.objects.filter(pk=job.pk), TestJob.State.CANCELLED, cause)


def _request_files(run: Run, paths: Sequence[str], title: str | None, by: str) -> TestJob:
    return _request(run, TestJob.Kind.CHOSEN, by, paths=list(paths), title=title or "")


@transaction.atomic
def _request(run: Run, kind: TestJob.Kind, by: str, **request: object) -> TestJob:
    return open_job(_allowed(run, kind), kind, by, **request)


def _allowed(run: Run, kind: TestJob.Kind) -> Run:
    """The run as it stands, locked until the caller's transaction ends."""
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
    return now
