from typing import ClassVar, Self

from django.db import models
from django.utils import timezone


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(models.Model):
    """Work that one worker at a time holds. reviews/jobs/ claims, requeues and ends it."""

    ACTIVE: ClassVar[tuple[str, ...]] = (JobState.QUEUED, JobState.RUNNING)
    OPEN: ClassVar[tuple[str, ...]] = ACTIVE  # the states in which it has not ended
    PHASE: ClassVar[str] = "state"  # the column that says "queued" or "running"
    TO_RUN: ClassVar[str] = "run__"  # how a query reaches its run's columns
    MAX_CLAIMS: ClassVar[int] = 2  # a change that kills its worker must not do so for ever

    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    claims = models.PositiveSmallIntegerField(default=0)  # how many workers took it; only the last may write
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @classmethod
    def queued(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(models.Q((cls.PHASE, JobState.QUEUED)), state__in=cls.ACTIVE)

    @classmethod
    def running(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(models.Q((cls.PHASE, JobState.RUNNING)), state__in=cls.ACTIVE)

    @property
    def held(self) -> models.QuerySet[Self]:
        """A claimed job's row, until it is ended or handed to another worker."""
        return self.running().filter(pk=self.pk, claims=self.claims)

    @property
    def tries(self) -> int:
        """The claims that count towards MAX_CLAIMS."""
        return self.claims

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    def drop_partial_work(self) -> None:
        """Called when a worker's claim ends without a result."""
