from django.db import models


class Branch(models.Model):
    """A branch as the last poll saw it."""

    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="branches")
    name = models.TextField()
    commit = models.CharField(max_length=64)
    title = models.TextField()
    author = models.TextField()
    committed_at = models.DateTimeField()
    is_ahead = models.BooleanField()  # it has commits that the default branch lacks

    class Meta:
        verbose_name_plural = "branches"
        constraints = [models.UniqueConstraint(fields=["watch", "name"], name="one_row_per_branch")]

    def __str__(self) -> str:
        return self.name
