from django.db import models
from django.utils import timezone


class OutboxMessage(models.Model):
    """A small piece of work, stored together with the change that causes it. jobs/outbox.py delivers it."""

    class Kind(models.TextChoices):
        SIGNAL = "signal"  # about a run, for the features
        PUSH = "push"  # one notification for one device
        DRAFTS_ANSWER = "drafts_answer"  # to a command on a pull request
        ACTION_ANSWER = "action_answer"
        EVENT = "event"  # from GitHub
        PUBLICATION = "publication"  # of a run, on GitHub

    kind = models.CharField(max_length=20, choices=Kind)
    key = models.CharField(max_length=130, null=True, blank=True)  # noqa: DJ001  messages with none never merge
    payload = models.TextField(blank=True)  # not jsonb, which holds no NUL
    watch = models.ForeignKey("watches.Watch", models.CASCADE, null=True, blank=True, related_name="outbox")
    run = models.ForeignKey("reviews.Run", models.CASCADE, null=True, blank=True, related_name="outbox")
    # With no time it is over, and stays only for its key or its error.
    due_at = models.DateTimeField(null=True, blank=True, default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)  # of the last attempt
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_message_per_key")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"
