from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from django.conf import settings
from django.db import models
from django.urls import reverse

from reviews.models.job import Job, JobState

if TYPE_CHECKING:
    from reviews.engine.walkthrough.schema import Guide, Tour


class Walkthrough(Job):
    """The job that writes a run's Tour or Guide and, once it is done, what it wrote."""

    class Kind(models.TextChoices):
        TOUR = "tour"
        GUIDE = "guide"

    State: TypeAlias = JobState

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="walkthroughs")
    kind = models.CharField(max_length=10, choices=Kind)
    backend = models.CharField(max_length=20)
    model = models.CharField(max_length=100, blank=True)
    effort = models.CharField(max_length=10, blank=True)
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    log = models.TextField(blank=True)
    error = models.TextField(blank=True)
    cost_usd = models.FloatField(default=0)
    opened = models.BooleanField(default=False)  # for the person who asked, by itself

    # Copied from the document, so that a Guide's pages need not read all of it.
    title = models.TextField(blank=True)
    intent = models.TextField(blank=True)
    notes = models.JSONField(default=list, blank=True)
    document = models.TextField(blank=True)  # a Tour or a Guide as JSON

    class Meta:
        indexes = [models.Index(fields=["state", "heartbeat_at"])]

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} of run {self.run_id}"

    def get_absolute_url(self) -> str:
        return reverse("walkthrough", args=[self.pk])

    @cached_property
    def result(self) -> "Guide | Tour":
        from reviews.engine.walkthrough.schema import Guide, Tour

        return (Guide if self.kind == self.Kind.GUIDE else Tour).model_validate_json(self.document)


class StoredChapter(models.Model):
    """All that one page of a Guide needs, so that its time does not grow with the change."""

    walkthrough = models.ForeignKey(Walkthrough, models.CASCADE, related_name="chapters", db_index=False)
    number = models.PositiveSmallIntegerField()
    title = models.TextField()
    explanation = models.TextField()
    generated = models.BooleanField()
    files = models.PositiveIntegerField()
    additions = models.PositiveIntegerField()
    deletions = models.PositiveIntegerField()
    spans = models.JSONField()  # each a path, a first line and a last line
    reviewed_by = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["walkthrough", "number"], name="one_chapter_per_number")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("chapter", args=[self.walkthrough_id, self.number])
