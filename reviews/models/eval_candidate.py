from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models

if TYPE_CHECKING:
    from reviews.engine.schema import Risk


class EvalCandidate(models.Model):
    """A risk that a person called false, which `localdost fixture` turns into an eval fixture."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="eval_candidates")
    key = models.CharField(max_length=200, db_index=True)
    document = models.TextField()  # the Risk as JSON
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.risk.title

    @cached_property
    def risk(self) -> "Risk":
        from reviews.engine.schema import Risk

        return Risk.model_validate_json(self.document)
