from datetime import timedelta

from django.db import models
from django.utils import timezone


class Stage(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        STOPPED = "stopped"

    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="stages")
    name = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    log = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def elapsed(self) -> timedelta:
        return (self.finished_at or timezone.now()) - self.started_at
