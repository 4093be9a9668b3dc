import hashlib
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}
POSTS_REMEMBERED = 20


class Renderer(TemplatesSetting):
    form_template_name = "ui/form.html"
    field_template_name = "ui/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. An empty post binds it too."""
    return request.POST if request.method == "POST" else None


class EditForm(forms.Form):
    """Edits the stored values in `initial`, and leaves alone those that the person did not touch.

    The page carries the values that it showed, in `shown`. A field that differs from them was edited. If
    the stored value differs too, somebody else was quicker: the form says so, and a second save goes through.
    """

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], **options: Any) -> None:
        super().__init__(data, initial=initial, **options)
        self.fields["shown"].initial = lambda: json.dumps(self._stored())
        self._edited: list[str] = []

    @property
    def changes(self) -> dict[str, Any]:
        """What to store, once the form is valid."""
        return {name: self.cleaned_data[name] for name in self._edited}

    def full_clean(self) -> None:
        if not self.is_bound:
            super().full_clean()
            return
        stored = self._stored()
        shown, typed = self._shown(stored), {name: self._plain(name, self[name].data) for name in stored}
        self._edited = [
            name
            for name in stored
            if name in shown
            and typed[name] not in (shown[name], stored[name])
            and not self[name].field.disabled
        ]
        # If the page comes back, it shows what is stored now with the edits on top.
        untouched = {name: value for name, value in stored.items() if name not in self._edited}
        self.data = {field.name: field.data for field in self} | untouched | {"shown": json.dumps(stored)}
        super().full_clean()
        for name in self._edited:
            if shown[name] != stored[name]:
                self.add_error(
                    name,
                    f"Since you opened this page, this was {self._describe_change(name, stored[name])}. "
                    "Save again to replace that with yours.",
                )

    def _stored(self) -> dict[str, Any]:
        return {name: self._plain(name, value) for name, value in self.initial.items()}

    def _shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        """A caller that is no page has seen what is stored."""
        with suppress(ValueError, RecursionError):
            if isinstance(shown := json.loads(self["shown"].data or ""), dict):
                return shown
        return stored

    def _plain(self, name: str, value: Any) -> Any:
        """The same for a stored value and for what a browser sends back of it."""
        with suppress(forms.ValidationError):
            value = self.fields[name].to_python(value)
        if isinstance(value, str):
            return value.replace("\r\n", "\n")
        return sorted(value) if isinstance(value, list) else value

    def _describe_change(self, name: str, value: Any) -> str:
        labels = dict(getattr(self.fields[name], "choices", ()))
        parts = [labels.get(part, part) for part in (value if isinstance(value, list) else [value])]
        words = ", ".join(str(part) for part in parts if part is not None)
        return f"changed to “{words}”" if words else "cleared"


class OnceForm(forms.Form):
    """For a page that answers a post itself, to show a secret. A reload sends that post again."""

    once = forms.CharField(required=False, widget=forms.HiddenInput, initial=secrets.token_hex)

    def is_repeat(self, request: HttpRequest) -> bool:
        return bool(self.cleaned_data["once"]) and self._digest() in request.session.get("posts", ())

    def note_done(self, request: HttpRequest) -> None:
        request.session["posts"] = [*request.session.get("posts", ()), self._digest()][-POSTS_REMEMBERED:]

    def _digest(self) -> str:
        return hashlib.sha256(repr(self.cleaned_data).encode()).hexdigest()[:16]
