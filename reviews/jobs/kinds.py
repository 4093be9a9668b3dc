"""Every kind of job, and the queue in which it waits."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string

from reviews.jobs.monitor import Monitor
from reviews.models import DraftJob, OutwardAction, Run, TestJob, Walkthrough
from reviews.models.job import Job


class Kind(NamedTuple):
    model: type[Job]
    queue: str
    # Two functions under reviews.features. They are named by path, because the features import this package.
    work: str  # of the job and its Monitor
    on_failure: str  # of some jobs and the cause; true if it ended any
    if_too_slow: str  # what a person can do when it passes the queue's time limit
    only: Q = Q()
    one_at_a_time: bool = False  # for each watch: a second would only hold a worker while it waits
    gives_way: bool = False  # it starts when no other kind waits, and is queued again when one does
    of_a_watch: bool = False  # it has no run

    @property
    def to_watch(self) -> str:
        return "watch" if self.of_a_watch else f"{self.model.TO_RUN}watch"

    def queued(self) -> QuerySet[Job]:
        return self.model.queued().filter(self.only)

    def running(self) -> QuerySet[Job]:
        return self.model.running().filter(self.only)

    def run(self, job: Job, monitor: Monitor) -> None:
        import_string(f"reviews.features.{self.work}")(job, monitor)

    def fail(self, jobs: QuerySet[Any], cause: str) -> bool:
        return bool(import_string(f"reviews.features.{self.on_failure}")(jobs, cause))


REVIEW = Kind(
    Run,
    "reviews",
    "reviewing.working.review",
    "runs.service.fail",
    "Review again, or review a smaller range.",
)
TESTS = Kind(
    TestJob,
    "tests",
    "tests.working.run",
    "runs.test_jobs.fail",
    "Read the slowest suite from CI, or run only the reached tests.",
)
TRIAL = TESTS._replace(
    work="tests.trial_working.run",
    only=Q(watch__isnull=False, kind=TestJob.Kind.TRIAL),
    if_too_slow="Read the slowest suite from CI.",
    gives_way=True,
    of_a_watch=True,
)
DRAFTS = Kind(DraftJob, "tests", "drafts.working.run", "drafts.jobs.fail", "Ask for one test at a time.")
WALKTHROUGH = Kind(
    Walkthrough, "reviews", "walkthroughs.writing.write", "walkthroughs.jobs.fail", "Try a lower effort."
)

# In the order in which a watch's jobs are taken: first what a person is waiting for.
KINDS = (
    Kind(OutwardAction, "reviews", "actions.working.advance", "actions.gate.fail", "Ask again."),
    DRAFTS._replace(
        queue="reviews", work="drafts.working.write", only=Q(needs_sandbox=False), one_at_a_time=True
    ),
    WALKTHROUGH,
    REVIEW,
    TESTS._replace(only=~Q(kind__in=TestJob.OBSERVATIONS) & Q(watch=None)),
    DRAFTS._replace(only=Q(needs_sandbox=True)),
    TESTS._replace(only=Q(kind__in=TestJob.OBSERVATIONS), if_too_slow="Turn it off for this watch."),
    TRIAL,
    TRIAL._replace(work="tests.map_working.run", only=Q(kind=TestJob.Kind.MAP)),
)


def kinds_in(queue: str) -> list[Kind]:
    return [kind for kind in KINDS if kind.queue == queue]
