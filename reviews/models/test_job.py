from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from reviews.models.job import Job

if TYPE_CHECKING:
    from reviews.engine.setup.trial import Trial
    from reviews.models.run import Run


class TestJob(Job):
    """One request to run tests at a run's head. What it finds becomes the run's evidence.

    A trial or a map of a watch's default branch has that watch in place of a run.
    """

    __test__ = False

    class Kind(models.TextChoices):
        SELECTION = "selection"  # every suite, or all that is reached if the watch says so
        CHOSEN = "chosen"  # what a person picked
        TRIAL = "trial"  # every suite and the app of a set-up; never evidence
        PAGES = "pages"  # what the tests and the started app show, before and after
        PROBE = "probe"  # the riskiest hunks, undone one at a time
        MAP = "map"  # every suite on a watch's default branch, to record what each test executes

    class State(models.TextChoices):
        WAITING = "waiting"  # for a maintainer to approve a fork's commit
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"  # the job itself; one that finds failing tests is done
        CANCELLED = "cancelled"
        SUPERSEDED = "superseded"

    TESTS = (Kind.SELECTION, Kind.CHOSEN)
    OBSERVATIONS = (Kind.PAGES, Kind.PROBE)
    OPEN = (State.WAITING, *Job.ACTIVE)

    # Typed as always there, since only the code for a watch's own jobs meets one without.
    run: "models.ForeignKey[Run, Run]" = models.ForeignKey(  # type: ignore[assignment]
        "reviews.Run", models.CASCADE, null=True, related_name="test_jobs"
    )
    watch = models.ForeignKey("watches.Watch", models.CASCADE, null=True, related_name="own_jobs")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SELECTION)
    by = models.TextField(blank=True)  # a user's name or a GitHub login; blank when the review asked
    paths = models.JSONField(default=list)  # of a chosen job
    title = models.TextField(blank=True)  # of one test in those files
    config = models.TextField(blank=True)  # a trial's review.yml, if it was pasted
    repairs = models.BooleanField(default=False)  # a model mends what the watch's last trial showed
    cost_usd = models.FloatField(default=0)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    cause = models.TextField(blank=True)  # why it has no results, or what a watch's trial found wrong
    status = models.TextField(blank=True)  # how far it is, in a sentence
    log = models.TextField(blank=True)  # the last lines
    document = models.TextField(blank=True)  # a Trial as JSON

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["state", "heartbeat_at"])]

    def __str__(self) -> str:
        return f"Test job {self.pk}"

    def drop_partial_work(self) -> None:
        self.artifacts.all().delete()

    @property
    def elapsed(self) -> timedelta:
        return (self.finished_at or timezone.now()) - (self.started_at or self.created_at)

    @cached_property
    def trial_result(self) -> "Trial | None":
        from reviews.engine.setup.trial import Trial

        return Trial.model_validate_json(self.document) if self.document else None


class ForkApproval(models.Model):
    """A maintainer's word that one commit of a fork may run."""

    subject = models.ForeignKey("reviews.Subject", models.CASCADE, related_name="approvals", db_index=False)
    commit = models.CharField(max_length=64)
    by = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "commit"], name="one_approval_per_commit")]

    def __str__(self) -> str:
        return self.commit
