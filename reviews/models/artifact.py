from django.db import models
from django.urls import reverse


class StoredArtifact(models.Model):
    """A file that a run left, such as a screenshot. services/artifacts.py keeps its bytes."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="artifacts", db_index=False)
    job = models.ForeignKey("reviews.TestJob", models.CASCADE, null=True, related_name="artifacts")
    name = models.CharField(max_length=100)
    size = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_artifact_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run-artifact", args=[self.run_id, self.name])

    @property
    def location(self) -> str:
        return f"{self.run_id}-{self.name}"
