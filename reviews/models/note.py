from django.conf import settings
from django.db import models
from django.utils import timezone


class Note(models.Model):
    """What a person wrote about some lines. It stays with the branch or pull request over later pushes."""

    class Side(models.TextChoices):
        NEW = "new"
        OLD = "old"  # removed lines, numbered as at the base

    subject = models.ForeignKey("reviews.Subject", models.CASCADE, related_name="notes")
    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="notes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    path = models.TextField()
    side = models.CharField(max_length=3, choices=Side)
    line = models.PositiveIntegerField()
    line_end = models.PositiveIntegerField()
    code = models.TextField(blank=True)  # the lines as they were, redacted
    in_diff = models.BooleanField()  # GitHub takes a comment only on the lines that its diff shows
    text = models.TextField()

    item_key = models.TextField(blank=True)  # of the checklist item that it became
    # Set before a review is sent, so that one whose reply was lost is found and not sent twice.
    posting = models.CharField(max_length=32, blank=True)
    posting_since = models.DateTimeField(null=True, blank=True)
    review_url = models.URLField(max_length=1000, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.path}:{self.lines}"

    @property
    def lines(self) -> str:
        return str(self.line) if self.line == self.line_end else f"{self.line}-{self.line_end}"

    @property
    def author(self) -> str:
        return self.user.username if self.user else "A former member"
