from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated

from django.conf import settings
from django.db import models
from django.utils import timezone

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from reviews.engine.evidence import Evidence as Entry


class Evidence(models.Model):
    """One entry of engine/evidence.py. Rows are only ever added: a later one takes an earlier one back."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="evidence")
    kind = models.CharField(max_length=20)
    key = models.TextField(blank=True)
    document = models.TextField()  # the entry as JSON
    carries = models.BooleanField()  # it belongs to the change; otherwise to the run's commit
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "evidence"
        indexes = [models.Index(fields=["key"], condition=models.Q(kind="not_a_risk"), name="dismissals")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

    @cached_property
    def entry(self) -> "Entry":
        return _entries().validate_json(self.document)


@cache
def _entries() -> "TypeAdapter[Entry]":
    from pydantic import Field, TypeAdapter

    from reviews.engine.evidence import Evidence as Entry

    return TypeAdapter(Annotated[Entry, Field(discriminator="kind")])
