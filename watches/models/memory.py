from django.conf import settings
from django.db import models


class Memory(models.Model):
    """Something that the reviewer should know about a repository."""

    class Kind(models.TextChoices):
        CONVENTION = "convention"
        DECISION = "decision"
        FLAKY_SPEC = "flaky_spec"

    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="memories")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    key = models.TextField(blank=True)  # what it came from, such as a risk or a test, so that it is kept once
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "memories"
        constraints = [
            models.UniqueConstraint(
                fields=["watch", "kind", "key"], condition=~models.Q(key=""), name="one_memory_per_key"
            )
        ]

    def __str__(self) -> str:
        return self.text
