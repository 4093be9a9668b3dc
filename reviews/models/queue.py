"""What the queues remember outside their broker, which may lose everything."""

from django.db import models


class WorkerHeartbeat(models.Model):
    """When a worker of a queue last took a message."""

    queue = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


class LastServed(models.Model):
    """When a queue last started a job of a watch."""

    queue = models.CharField(max_length=20)
    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "watch"], name="one_turn_per_watch")]

    def __str__(self) -> str:
        return f"Watch {self.watch_id} in {self.queue}"
