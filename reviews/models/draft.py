from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from django.db import models
from django.urls import reverse

from reviews.models.job import Job, JobState

if TYPE_CHECKING:
    from reviews.engine.drafts.records import DraftedTest


class DraftJob(Job):
    """One request to draft tests for a run, or to run a draft again."""

    State: TypeAlias = JobState

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="draft_jobs")
    key = models.TextField(blank=True)  # of one scenario; blank for all that have no draft
    only_runs = models.BooleanField(default=False)  # the stored code is run, and none is written
    needs_sandbox = models.BooleanField(default=True)  # skeletons do not, and so wait for no test worker
    by = models.TextField(blank=True)  # a user's name or a GitHub login
    replies = models.BooleanField(default=False)  # a comment asked, so a comment answers
    owes_answer = models.BooleanField(default=False)  # its news is not yet in that answer
    cause = models.TextField(blank=True)
    log = models.TextField(blank=True)  # the last lines; never to be published
    cost_usd = models.FloatField(default=0)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["state", "heartbeat_at"])]

    def __str__(self) -> str:
        return f"Draft job {self.pk}"


class StoredDraft(models.Model):
    """The latest draft for one scenario of a run."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="drafts", db_index=False)
    key = models.TextField()
    document = models.TextField()  # a DraftedTest as JSON
    edited_by = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_draft_per_scenario")]

    def __str__(self) -> str:
        return f"Draft {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('run-drafts', args=[self.run_id])}#draft-{self.pk}"

    @cached_property
    def draft(self) -> "DraftedTest":
        from reviews.engine.drafts.records import DraftedTest

        return DraftedTest.model_validate_json(self.document)


class ReportPage(models.Model):
    """A run's test plan or charter, in Markdown. Only a `report_edit` action writes it."""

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
