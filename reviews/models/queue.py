"""What the queues remember outside their broker, which may lose everything."""

from django.db import models
from django.utils import timezone


class Pulse(models.Model):
    """When a worker of a queue last took a message."""

    queue = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


class Turn(models.Model):
    """When a queue last started a job of a watch."""

    queue = models.CharField(max_length=20)
    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "watch"], name="one_turn_per_watch")]

    def __str__(self) -> str:
        return f"Turn of watch {self.watch_id}"


class Announcement(models.Model):
    """News of a run, stored together with the change that it tells of, until every receiver has had it."""

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="+")
    signal = models.CharField(max_length=20)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.signal} of run {self.run_id}"
