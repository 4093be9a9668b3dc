from functools import cached_property

from django.db import models

from reviews.models.outbox import OutboxMessage


class Publication(models.Model):
    """What GitHub shows of one run."""

    run = models.OneToOneField("reviews.Run", models.CASCADE, primary_key=True, related_name="publication")
    is_pending = models.BooleanField(default=False)  # GitHub may be showing its check as in progress
    check_digest = models.CharField(max_length=64, blank=True)  # so that an unchanged check is not sent
    published_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Publication of run {self.pk}"

    @cached_property
    def message(self) -> OutboxMessage | None:
        """While an update waits, or after the last one failed."""
        return OutboxMessage.objects.filter(kind=OutboxMessage.Kind.PUBLICATION, run=self.pk).first()


class StickyComment(models.Model):
    subject = models.OneToOneField(
        "reviews.Subject", models.CASCADE, primary_key=True, related_name="comment"
    )
    comment_id = models.BigIntegerField(null=True, blank=True)
    url = models.URLField(max_length=1000, blank=True)
    # People's edits that are in the evidence already: [{"revision", "at", "ticked": {box: bool}}].
    edits_seen = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.url
