import hashlib
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from django.db import models
from django.urls import reverse

from reviews.models.job import Job, JobState

if TYPE_CHECKING:
    from reviews.engine.drafts.records import DraftedTest


class DraftJob(Job):
    """One request to draft tests for a commit, or to run a draft again."""

    State: TypeAlias = JobState

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="draft_jobs")
    key = models.TextField(blank=True)  # of one scenario; blank for all that have no draft
    only_runs = models.BooleanField(default=False)  # the stored code is run, and none is written
    needs_sandbox = models.BooleanField(default=True)  # for its next part: writing waits for no test worker
    steps = models.JSONField(default=dict)  # by scenario, what its draft is due for: "run" or "repair"
    handovers = models.PositiveSmallIntegerField(default=0)  # between writing and running
    failure = models.TextField(blank=True)  # the model's, kept until what it did write has run
    by = models.TextField(blank=True)  # a user's name or a GitHub login
    replies = models.BooleanField(default=False)  # a comment asked, so a comment answers
    cause = models.TextField(blank=True)
    log = models.TextField(blank=True)  # the last lines; never to be published
    cost_usd = models.FloatField(default=0)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["state", "heartbeat_at"])]

    def __str__(self) -> str:
        return f"Draft job {self.pk}"

    @property
    def tries(self) -> int:
        return self.claims - self.handovers


class StoredDraft(models.Model):
    """The latest draft for one scenario of a commit. `run` is the review that first had it."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="drafts", db_index=False)
    key = models.TextField()
    document = models.TextField()  # a DraftedTest as JSON
    edited_by = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_draft_per_scenario")]

    def __str__(self) -> str:
        return f"Draft {self.pk}"

    @property
    def version(self) -> str:
        """Changes with its path or its code."""
        return hashlib.sha256(f"{self.draft.path}\0{self.draft.code}".encode()).hexdigest()[:16]

    @cached_property
    def draft(self) -> "DraftedTest":
        from reviews.engine.drafts.records import DraftedTest

        return DraftedTest.model_validate_json(self.document)


class ReportPage(models.Model):
    """A commit's test plan or charter, in Markdown. Only a `report_edit` action writes it."""

    class Kind(models.TextChoices):
        TEST_PLAN = "test_plan", "Test plan"
        CHARTER = "charter", "Charter"

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="report_pages", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)
    keys = models.JSONField(default=list)  # of the scenarios that were added to it
    version = models.PositiveIntegerField(default=0)
    updated_by = models.TextField(blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "kind"], name="one_page_of_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("report-page", args=[self.pk])
