import uuid

from django.db import models
from django.utils import timezone

from localdost.base.encrypted import EncryptedTextField


class GitHubConnection(models.Model):
    """A token or an App on one GitHub. Many watches may share it."""

    site = models.CharField(max_length=300)
    login = models.CharField(max_length=200)  # the author of our comments
    token = EncryptedTextField(blank=True, editable=False)
    app_id = models.BigIntegerField(null=True, blank=True)
    app_url = models.URLField(max_length=500, blank=True)
    private_key = EncryptedTextField(blank=True, editable=False)
    hook_id = models.UUIDField(default=uuid.uuid4, unique=True)
    webhook_secret = EncryptedTextField(blank=True, editable=False)
    last_webhook_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.login} on {self.site.partition('://')[2]}"

    @property
    def is_app(self) -> bool:
        return self.app_id is not None


class GitHubLink(models.Model):
    """The GitHub side of a watch."""

    watch = models.OneToOneField("watches.Watch", models.CASCADE, primary_key=True, related_name="github")
    connection = models.ForeignKey(GitHubConnection, models.PROTECT, related_name="links")
    repository_id = models.BigIntegerField(db_index=True)
    full_name = models.CharField(max_length=300)

    # Settings. Each list holds one pattern a line.
    publish = models.BooleanField(default=True)
    skip_drafts = models.BooleanField(default=True)
    skip_authors = models.TextField(blank=True)
    skip_branches = models.TextField(blank=True)
    skip_labels = models.TextField(blank=True)
    skip_paths = models.TextField(blank=True)
    merge_branches = models.TextField(blank=True)  # besides the default branch

    # An App's token is kept for its hour, because an ETag holds only for the token that got it.
    token = EncryptedTextField(blank=True, editable=False)
    token_expires_at = models.DateTimeField(null=True, blank=True)
    missing_permissions = models.JSONField(default=list, blank=True)
    permissions_checked_at = models.DateTimeField(default=timezone.now)

    created_at = models.DateTimeField(default=timezone.now)
    cursor = models.JSONField(default=dict, blank=True)  # a github.polling.Cursor
    branch_tips = models.JSONField(default=dict, blank=True)  # of the branches whose merges are reviewed
    busy_until = models.DateTimeField(default=timezone.now)  # one worker at a time talks to a repository
    resting_until = models.DateTimeField(default=timezone.now)  # a rate limit

    def __str__(self) -> str:
        return self.full_name

    @property
    def merge_patterns(self) -> list[str]:
        return list(dict.fromkeys([self.watch.default_branch, *lines_of(self.merge_branches)]))


class KnownPull(models.Model):
    """An open pull request, as last seen."""

    link = models.ForeignKey(GitHubLink, models.CASCADE, related_name="pulls")
    number = models.PositiveIntegerField()
    title = models.TextField()
    author = models.TextField()
    head_commit = models.CharField(max_length=64)
    # The state that needs no more work: it was reviewed, or it was there before the watch.
    settled = models.TextField(blank=True)
    skipped_because = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "number"], name="one_row_per_pull")]

    def __str__(self) -> str:
        return f"#{self.number}"


def lines_of(setting: str) -> list[str]:
    return list(filter(None, map(str.strip, setting.splitlines())))
