from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviews.models.artifact import StoredArtifact
from reviews.models.job import Job
from reviews.models.stage import Stage
from reviews.models.test_job import TestJob
from watches.previews import preview_site


class Run(Job):
    """One attempt at one trigger and range. It holds all that a list shows, and nothing large."""

    class Trigger(models.TextChoices):
        PR_CHECK = "pr_check", "New commits"
        POST_MERGE = "post_merge", "After a merge"
        MANUAL = "manual", "On request"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        SUPERSEDED = "superseded"

    TO_RUN = ""

    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="runs", db_index=False)
    subject = models.ForeignKey("reviews.Subject", models.CASCADE, related_name="runs")
    trigger = models.CharField(max_length=20, choices=Trigger)
    attempt = models.PositiveIntegerField(default=1)
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    title = models.TextField()
    body = models.TextField(blank=True)
    author = models.TextField(blank=True)
    base_ref = models.TextField()
    head_ref = models.TextField()
    base_commit = models.CharField(max_length=64)  # the base's tip; the review names the merge base
    head_commit = models.CharField(max_length=64)

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)

    # Copied from the review with its evidence laid over it, by features/runs/evidence.py.
    verdict = models.CharField(max_length=20, blank=True)
    verdict_reason = models.TextField(blank=True)
    problem = models.TextField(blank=True)  # the gravest by name, as prose; blank if there is none
    risks = models.PositiveIntegerField(default=0)
    high_risks = models.PositiveIntegerField(default=0)
    risks_dismissed = models.PositiveIntegerField(default=0)
    items = models.PositiveIntegerField(default=0)
    items_done = models.PositiveIntegerField(default=0)
    open_must_tests = models.PositiveIntegerField(default=0)
    tests_at_risk = models.PositiveIntegerField(default=0)
    tests_passed = models.PositiveIntegerField(default=0)
    tests_failed = models.PositiveIntegerField(default=0)
    tests_flaky = models.PositiveIntegerField(default=0)
    # The tests that the change breaks, if a map chose a first group: those in it, and those outside.
    breaks_in_first_group = models.PositiveIntegerField(default=0)
    breaks_outside_first_group = models.PositiveIntegerField(default=0)
    cost_usd = models.FloatField(default=0)
    is_testing = models.BooleanField(default=False)  # tests are queued or running, so the verdict may change
    has_app = models.BooleanField(null=True)  # the repository says how to start it; null until that is read

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["subject", "head_commit", "attempt"], name="one_run_per_attempt")
        ]
        indexes = [
            models.Index(fields=["watch", "-id"]),
            models.Index(fields=["watch", "started_at"]),
            models.Index(fields=["verdict", "-id"]),
            models.Index(fields=["state", "heartbeat_at"]),
            models.Index(fields=["head_commit"]),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    def drop_partial_work(self) -> None:
        running = self.stages.filter(state=Stage.State.RUNNING)
        running.update(state=Stage.State.STOPPED, finished_at=timezone.now())

    @property
    def attempts(self) -> models.QuerySet["Run"]:
        """This run, and the earlier ones of its commit."""
        return Run.objects.filter(
            subject=self.subject_id, head_commit=self.head_commit, base_ref=self.base_ref, pk__lte=self.pk
        )

    @property
    def kept_artifacts(self) -> models.QuerySet[StoredArtifact]:
        """Those of earlier attempts too, since their results still show."""
        return StoredArtifact.objects.filter(run__in=self.attempts)

    @property
    def preview_site(self) -> str:
        """Where the change can be tried, if the watch says. A fork's branch names no site here."""
        kind, _, name = self.subject.key.partition(":")
        branch = "" if self.subject.is_fork else self.head_ref
        return preview_site(self.watch.preview_url, branch, name if kind == "pr" else "")

    @property
    def awaits_tests(self) -> bool:
        """Unlike `is_testing`, false while only a page comparison or a probe is left."""
        jobs = self.test_jobs.filter(kind__in=TestJob.TESTS, state__in=TestJob.ACTIVE)
        return self.is_testing and jobs.exists()

    @property
    def status(self) -> str:
        """The one word that stands for the run: its verdict, or its state while that is open."""
        if self.is_testing and self.state == self.State.DONE and self.verdict != "failed":
            return "testing"
        return self.verdict or self.state
