"""The large parts of a run. They are written once, redacted, and need no repository to be shown."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    from reviews.engine.schema import QaReview


class StoredReview(models.Model):
    run = models.OneToOneField("reviews.Run", models.CASCADE, primary_key=True, related_name="stored_review")
    document = models.TextField()  # a QaReview as JSON
    # Path to blob id at the head, for changed files and those that items check: how a retest is noticed.
    blobs = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Review of run {self.pk}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A stored review never changes. Add evidence instead.")
        options["force_insert"] = True
        super().save(**options)

    @cached_property
    def review(self) -> "QaReview":
        from reviews.engine.schema import QaReview

        return QaReview.model_validate_json(self.document)


class StoredFile(models.Model):
    """One file's part of the diff, with the lines around each citation."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="files", db_index=False)
    path = models.TextField()
    old_path = models.TextField()
    status = models.CharField(max_length=10)  # the engine's Status, or "unchanged" for one that is only cited
    additions = models.PositiveIntegerField()
    deletions = models.PositiveIntegerField()
    note = models.TextField(blank=True)  # why lines are left out
    lines = models.JSONField()  # each a render.excerpts.Line

    class Meta:
        indexes = [models.Index(fields=["run", "path"])]

    def __str__(self) -> str:
        return self.path
