from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviews.models.job import Job, JobState


class OutwardAction(Job):
    """A write beyond the comment and the check, and its audit record. What it writes never changes."""

    class Kind(models.TextChoices):
        OPEN_PR = "open_pr"
        REPORT_EDIT = "report_edit"

    class State(models.TextChoices):
        CHECKING = "checking", "In safety review"
        WAITING = "waiting", "Waits for approval"
        APPROVED = "approved", "Under way"
        DONE = "done"
        REFUSED = "refused"  # by the safety review or the watch's rule
        DECLINED = "declined"  # by a person, or by a later request
        FAILED = "failed"

    ACTIVE = (State.CHECKING, State.APPROVED)
    OPEN = (State.WAITING, *ACTIVE)
    PHASE = "phase"
    MAX_CLAIMS = 3  # the safety review and the write take one each

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="actions")
    kind = models.CharField(max_length=20, choices=Kind)
    summary = models.TextField()
    files = models.JSONField(default=dict)  # path to code, or a page's kind to its Markdown
    keys = models.JSONField(default=list)  # of its scenarios
    description = models.TextField(blank=True)  # a pull request's table of results
    replaces_version = models.PositiveIntegerField(null=True, blank=True)  # of a page; none adds to its end
    replaces_text = models.TextField(null=True, blank=True)  # noqa: DJ001  that version's, to merge from
    replies = models.BooleanField(default=False)  # a comment asked, so a comment answers

    rule = models.CharField(max_length=20)  # the watch's, when it was asked for
    asked_by = models.TextField(blank=True)
    decided_by = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    phase = models.CharField(max_length=10, default=JobState.QUEUED.value)  # of a worker's part in that state
    reason = models.TextField(blank=True)
    url = models.TextField(blank=True)  # of what it made
    commit = models.CharField(max_length=64, blank=True)  # that it made, known before the branch is written
    cost_usd = models.FloatField(default=0)
    decided_at = models.DateTimeField(null=True, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["state", "updated_at"])]

    def __str__(self) -> str:
        return f"Action {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("action", args=[self.pk])
