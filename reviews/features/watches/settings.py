"""A watch's settings, with their words and their limits. Tests have their own, in tests/setup.py."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from localdost.ui.forms import AS_TYPED, EditForm
from reviews.engine.limits import MAX_MISSION_LENGTH
from reviews.llm.choice import MODEL_BACKENDS, RULES
from watches.models import Watch
from watches.models.watch import ActionRule, NotifyWhen
from watches.previews import template_fault

MAX_POLL_MINUTES = 24 * 60
MAX_PROMPT_KB = 4000

LEVELS = [
    ("critical", "Critical only"),
    ("high", "High and above"),
    ("medium", "Medium and above"),
    ("low", "Every risk"),
]
RULES_OF_ACTION = [
    (ActionRule.NEVER.value, "Never"),
    (ActionRule.ASK.value, "After an approval in the inbox"),
    (ActionRule.ACT_WHEN_ASKED.value, "Whenever somebody asks"),
]
GROUPS = {
    "About": ("name", "preview_url", "mission", "must_not"),
    "Triggers": ("review_enabled", "on_pr_check", "on_post_merge", "poll_minutes"),
    "Review": ("show_from", "block_on", "min_confidence"),
    "Model": ("backend", "model", "verify", "verify_model", "tool_mode", "max_prompt_kb"),
    "Cost": ("max_run_cost_usd", "max_daily_cost_usd"),
    "Notify": ("notify_when",),
    "Actions": ("open_pr_rule", "report_edit_rule"),
}
SETTINGS = tuple(name for names in GROUPS.values() for name in names)


def _switch(label: str, help_text: str) -> forms.Field:
    return forms.BooleanField(required=False, label=label, help_text=help_text)


def _text_area(label: str, help_text: str) -> forms.Field:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(
        required=False, label=label, help_text=help_text, max_length=MAX_MISSION_LENGTH, widget=widget
    )


def _model_name(label: str, placeholder: str) -> forms.Field:
    widget = forms.TextInput({"placeholder": placeholder, **AS_TYPED})
    message = {"invalid": "Give the model's name as its backend spells it, without spaces."}
    return forms.RegexField(
        r"^\w\S*\Z",
        required=False,
        label=label,
        max_length=200,
        strip=True,
        widget=widget,
        error_messages=message,
    )


def _cost_limit(label: str, help_text: str = "") -> forms.Field:
    widget = forms.NumberInput({"placeholder": "No ceiling", "inputmode": "decimal"})
    return forms.FloatField(required=False, min_value=0, label=label, help_text=help_text, widget=widget)


class SettingsForm(EditForm):
    name = forms.CharField(max_length=100)
    preview_url = forms.CharField(
        required=False,
        label="Preview or staging site",
        max_length=500,
        help_text="Places link to it. It may hold {branch}, or a pull request's {number}.",
        widget=forms.TextInput(
            {"placeholder": "https://pr-{number}.preview.example.com", "inputmode": "url", **AS_TYPED}
        ),
    )
    mission = _text_area("Mission", "What this product must do for its users. A model weighs risks by it.")
    must_not = _text_area("Must not", "What must never happen, one a line, such as: Charge a card twice.")

    review_enabled = _switch("Review by itself", "When off, a review starts only when somebody asks.")
    on_pr_check = _switch("Each push to a pull request or branch", "A new push replaces a review under way.")
    on_post_merge = _switch("Each merge", "Commits that land on the default branch.")
    poll_minutes = forms.IntegerField(label="Minutes between checks", min_value=1, max_value=MAX_POLL_MINUTES)

    show_from = forms.ChoiceField(
        label="Show risks", choices=LEVELS, help_text="Milder ones are listed under a run's review details."
    )
    block_on = forms.ChoiceField(
        required=False,
        label="Fail the check for confirmed risks",
        choices=[("", "Never"), *LEVELS],
        help_text="With a level chosen, an incomplete review fails the check too.",
    )
    min_confidence = forms.FloatField(
        label="Lowest confidence",
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. A risk of which the reviewer is less sure is dropped.",
    )

    backend = forms.ChoiceField(
        required=False,
        choices=[
            ("", "The server's choice"),
            (RULES, "No model: rules only"),
            *((n, n) for n in MODEL_BACKENDS),
        ],
        help_text="A model backend is sent the diff and related code, with secrets hidden.",
    )
    model = _model_name("Reviewer model", "The backend's default")
    verify = _switch("Verify each claim", "A second model call tries to refute it. Fewer false risks.")
    verify_model = _model_name("Verifier model", "The same as the reviewer")
    tool_mode = forms.ChoiceField(
        label="What the model may read",
        choices=[("none", "Only what it is sent"), ("read", "Any file of the repository")],
    )
    max_prompt_kb = forms.IntegerField(label="Largest prompt, in KB", min_value=16, max_value=MAX_PROMPT_KB)

    max_run_cost_usd = _cost_limit("Most for one review, in US dollars")
    max_daily_cost_usd = _cost_limit(
        "Most in 24 hours, in US dollars", "At a ceiling, only the rules run, and the review is incomplete."
    )

    notify_when = forms.MultipleChoiceField(
        required=False, label="Notify when", choices=NotifyWhen.choices, widget=forms.CheckboxSelectMultiple
    )
    open_pr_rule = forms.ChoiceField(label="Open a pull request with a drafted test", choices=RULES_OF_ACTION)
    report_edit_rule = forms.ChoiceField(label="Save a drafted test plan or charter", choices=RULES_OF_ACTION)

    def __init__(self, watch: Watch, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial=settings_of(watch))
        self.watch = watch

    def clean_preview_url(self) -> str:
        template: str = self.cleaned_data["preview_url"]
        if template and (fault := template_fault(template)):
            raise ValidationError(fault)
        return template

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names] for title, names in GROUPS.items()}

    def save(self) -> None:
        for name, value in self.changes.items():
            setattr(self.watch, name, value)
        self.watch.next_poll_at = None  # so that a shorter wait starts now
        self.watch.save(update_fields=[*self.changes, "next_poll_at"])


def settings_of(watch: Watch) -> dict[str, Any]:
    return {name: getattr(watch, name) for name in SETTINGS}


def change_settings(watch: Watch, changes: Mapping[str, Any]) -> None:
    """Saves all of them or none. A ValidationError holds the messages by field."""
    form = SettingsForm(watch, {**settings_of(watch), **changes})
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    form.save()
