from django.conf import settings
from django.db import models

from localdost.base.encrypted import EncryptedTextField


class Device(models.Model):
    """A browser's push subscription, or an ntfy topic."""

    class Kind(models.TextChoices):
        WEB_PUSH = "web_push"
        NTFY = "ntfy"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="devices")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100)
    address = EncryptedTextField(editable=False)  # whoever knows a topic can read it
    digest = models.CharField(max_length=64)  # of the address
    public_key = models.CharField(max_length=100, blank=True)
    secret = EncryptedTextField(blank=True, editable=False)  # a subscription's auth, or an ntfy token
    site = models.TextField(blank=True)  # our address, as the person who added a topic had opened it
    needs_session = models.BooleanField(default=False)  # a browser's, once a session has been seen to hold it
    wants_digest = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)  # of the last attempt

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest"], name="one_device_per_address")]

    def __str__(self) -> str:
        return self.name


class Notification(models.Model):
    """One piece of news. Its row outlives the sending, so that it is not told twice."""

    class Urgency(models.TextChoices):
        LOW = "low"
        NORMAL = "normal"
        HIGH = "high"

    key = models.CharField(max_length=100, unique=True)
    watch = models.ForeignKey("watches.Watch", models.CASCADE, null=True, related_name="+")
    title = models.TextField()
    body = models.TextField()
    path = models.TextField()
    urgency = models.CharField(max_length=10, choices=Urgency, default=Urgency.NORMAL)

    def __str__(self) -> str:
        return self.title


class DigestEntry(models.Model):
    """What the digest says of a merge or an open change, copied from its latest review and evidence."""

    subject = models.OneToOneField("reviews.Subject", models.CASCADE, primary_key=True, related_name="+")
    run = models.ForeignKey("reviews.Run", models.CASCADE, related_name="+")
    day = models.DateField(db_index=True)  # of the merge, or of an open change's latest review
    is_merge = models.BooleanField()
    release_note = models.TextField(blank=True)
    is_breaking = models.BooleanField(default=False)
    open_risks = models.JSONField(default=list)  # each an id, a title, a severity and whether it is confirmed

    class Meta:
        verbose_name_plural = "digest entries"

    def __str__(self) -> str:
        return f"Digest entry for run {self.run_id}"
