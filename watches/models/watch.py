import json

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from localdost.base.encrypted import EncryptedTextField
from watches.models.github import lines_of


class Severity(models.TextChoices):
    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class ActionRule(models.TextChoices):
    NEVER = "never"
    ASK = "ask"
    ACT_WHEN_ASKED = "act_when_asked"


class NotifyWhen(models.TextChoices):
    TEST_FAILURE = "test_failure", "A test fails because of the change"
    CRITICAL_RISK = "critical_risk", "A confirmed critical risk has no passing test"
    BREAKING_MERGE = "breaking_merge", "A merge brings a confirmed, serious risk"


def every_notification() -> list[str]:
    return list(NotifyWhen.values)


class Watch(models.Model):
    """A repository, and how its changes are reviewed."""

    class Source(models.TextChoices):
        LOCAL = "local", "Local folder"
        GIT = "git", "Git URL"
        GITHUB = "github", "GitHub"

    class ToolMode(models.TextChoices):
        NONE = "none"
        READ = "read"

    name = models.CharField(max_length=100)
    source = models.CharField(max_length=10, choices=Source)
    location = models.CharField(max_length=1000, unique=True)  # an absolute path, or a URL without secrets
    credentials = EncryptedTextField(blank=True, editable=False)  # user:password, for an HTTP URL
    base_branch = models.TextField(blank=True)  # as an admin chose it; blank takes the repository's own
    default_branch = models.TextField(blank=True)  # the base that the last poll used
    is_demo = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    trusted = models.BooleanField(default=False)  # its code may run outside the sandbox
    created_at = models.DateTimeField(auto_now_add=True)

    # Triggers
    on_pr_check = models.BooleanField(default=True)
    on_post_merge = models.BooleanField(default=True)
    poll_minutes = models.PositiveSmallIntegerField(default=1, validators=[MinValueValidator(1)])

    # The owner's words
    mission = models.TextField(blank=True)
    must_not = models.TextField(blank=True)  # one rule a line

    preview_url = models.CharField(max_length=500, blank=True)  # see previews.py

    # Review
    review_enabled = models.BooleanField(default=True)
    verify = models.BooleanField(default=True)
    min_confidence = models.FloatField(default=0.6, validators=[MinValueValidator(0), MaxValueValidator(1)])
    show_from = models.CharField(max_length=10, choices=Severity, default=Severity.MEDIUM)
    block_on = models.CharField(max_length=10, choices=Severity, blank=True)
    tool_mode = models.CharField(max_length=10, choices=ToolMode, default=ToolMode.NONE)
    max_prompt_kb = models.PositiveIntegerField(default=160, validators=[MinValueValidator(16)])

    # Model. Blank takes the server's own choice.
    backend = models.CharField(max_length=40, blank=True)
    model = models.CharField(max_length=200, blank=True)
    verify_model = models.CharField(max_length=200, blank=True)
    max_run_cost_usd = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    max_daily_cost_usd = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])

    # Tests
    run_tests = models.BooleanField(default=True)
    only_reached = models.BooleanField(default=False)  # for very long suites
    compare_pages = models.BooleanField(default=True)  # from what the tests see, and from the started app
    probe = models.BooleanField(default=False)
    suite_modes = models.JSONField(default=dict, blank=True)  # "ci" or "off" by name; any other suite runs
    test_variables = EncryptedTextField(blank=True, editable=False)  # a JSON object
    test_network = models.BooleanField(default=False)
    allowed_hosts = models.TextField(blank=True)  # for install and build steps, one a line

    # Reaching out
    notify_when = models.JSONField(default=every_notification, blank=True)
    open_pr_rule = models.CharField(max_length=20, choices=ActionRule, default=ActionRule.ACT_WHEN_ASKED)
    report_edit_rule = models.CharField(max_length=20, choices=ActionRule, default=ActionRule.ASK)

    # Health
    next_poll_at = models.DateTimeField(null=True, blank=True)
    polled_at = models.DateTimeField(null=True, blank=True)  # the last poll that worked
    error = models.TextField(blank=True)
    error_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["name", "id"]
        verbose_name_plural = "watches"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("watch", args=[self.pk])

    @property
    def health(self) -> str:
        if self.paused:
            return "paused"
        if self.error:
            return "error"
        return "watching" if self.polled_at else "fetching"

    @property
    def map_name(self) -> str:
        """Apart from the command line's map of the same folder, which any branch may write."""
        return f"watch {self.pk} {self.created_at.timestamp()}"

    @property
    def variables(self) -> dict[str, str]:
        return dict(json.loads(self.test_variables or "{}"))

    @property
    def must_not_rules(self) -> tuple[str, ...]:
        return tuple(lines_of(self.must_not))
