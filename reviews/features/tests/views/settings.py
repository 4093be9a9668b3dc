from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from localdost.accounts.access import Request, admin_required
from localdost.accounts.models import Role, User
from localdost.base.encrypted import Unreadable
from localdost.ui.forms import AS_TYPED, EditForm, posted
from reviews.engine.errors import InputError
from reviews.features.tests import setup
from reviews.lookups import find_watch
from reviews.refusals import refused_on_form
from watches.models import Watch

SUITE = "suite:"
AS_STORED = (
    "run_tests",
    "only_reached",
    "compare_pages",
    "probe",
    "test_network",
    "trusted",
    "allowed_hosts",
)


class SettingsForm(EditForm):
    run_tests = forms.BooleanField(
        required=False,
        label="Run tests",
        help_text="With each review: first the tests that the change reaches, then all the others.",
    )
    only_reached = forms.BooleanField(
        required=False,
        label="Run only the tests that a change reaches",
        help_text="For very long suites. A break in another test goes unseen; the verdict says how many ran.",
    )
    compare_pages = forms.BooleanField(
        required=False,
        label="Show what changed for users",
        help_text="After the tests, compares the pages, responses and mail that they see before and after "
        "the change. It also opens the app, if review.yml or Playwright's webServer says how to start it.",
    )
    probe = forms.BooleanField(
        required=False,
        label="Probe for lines that no test notices",
        help_text="With each review, the riskiest hunks are undone one at a time while their tests run.",
    )
    new_variables = forms.CharField(
        required=False,
        label="Add or replace",
        max_length=setup.MAX_VARIABLES_LENGTH,
        help_text="NAME=value, one a line. Values are encrypted, masked in logs and never shown again.",
        widget=forms.Textarea({"class": "source", "rows": 3, **AS_TYPED}),
    )
    removed_variables = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    allowed_hosts = forms.CharField(
        required=False,
        label="Hosts for install and build steps",
        max_length=setup.MAX_HOSTS_LENGTH,
        help_text="One a line, such as npm.example.com. The usual package registries are always allowed.",
        widget=forms.Textarea({"class": "source", "rows": 2, **AS_TYPED}),
    )
    test_network = forms.BooleanField(
        required=False,
        label="Give tests the network",
        help_text="A test could then send the test variables anywhere, and reach this machine's network.",
    )
    trusted = forms.BooleanField(
        required=False,
        label="Trust this repository: no sandbox",
        help_text="Whoever can push a branch can then run code as this server's user. A fork is never "
        "trusted. Only the owner can change this.",
    )

    def __init__(self, data: Any, watch: Watch, suites: list[str], user: User) -> None:
        modes = {SUITE + name: watch.suite_modes.get(name, "run") for name in suites}
        super().__init__(data, initial={name: getattr(watch, name) for name in AS_STORED} | modes)
        self.watch = watch
        self.fields["trusted"].disabled = user.role != Role.OWNER
        self.fields["removed_variables"].choices = [(name, name) for name in sorted(watch.variables)]  # type: ignore[attr-defined]
        for number, name in enumerate(suites):
            self.fields[SUITE + name] = forms.ChoiceField(
                choices=setup.MODES,
                required=False,
                label=name,
                widget=forms.Select({"id": f"suite-{number}"}),
            )

    @property
    def suites(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(SUITE)]

    def clean_allowed_hosts(self) -> str:
        try:
            return "\n".join(setup.parse_hosts(self.cleaned_data["allowed_hosts"]))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_new_variables(self) -> dict[str, str]:
        try:
            return setup.parse_variables(self.cleaned_data["new_variables"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def save(self) -> None:
        changes = self.changes
        modes = {f.name.removeprefix(SUITE): mode for f in self.suites if (mode := changes.pop(f.name, ""))}
        variables = dict.fromkeys(self.cleaned_data["removed_variables"]) | self.cleaned_data["new_variables"]
        setup.save_settings(self.watch, changes, variables, modes)


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def edit(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    context: dict[str, object] = {
        "watch": watch,
        "is_unreadable": isinstance(watch.test_variables, Unreadable),
    }
    try:
        suites = setup.suite_names(watch)
    except InputError as error:
        suites, context["suite_problem"] = list(watch.suite_modes), str(error)
    form = SettingsForm(posted(request), watch, suites, request.user)
    if form.is_valid():
        with refused_on_form(form, "new_variables"):
            form.save()
            messages.success(request, "The test settings are saved. They hold from the next test run.")
            return redirect("watch-tests", pk)
    return render(request, "tests/settings.html", context | {"form": form})


urlpatterns = [path("watches/<int:pk>/tests/", edit, name="watch-tests")]
