from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from localdost.accounts.attempts import password_attempt
from localdost.accounts.models import User
from localdost.ui.forms import posted

PASSWORD_HELP = "At least 8 characters, and not a common one."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Check them and try again.",
    }

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request
        with password_attempt(self.request, self.cleaned_data["username"]):
            return super().clean()


class PasswordForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(user, posted(request))
        self.request = request
        self.fields["old_password"].label = "Current password"
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "New password again", ""

    def clean_old_password(self) -> str:
        with password_attempt(self.request, self.user.get_username()):
            return super().clean_old_password()


class NewAccountForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[User._meta.get_field("username").validators[0]],
        widget=forms.TextInput({"autofocus": True}),
    )
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_HELP,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError("That username is taken. Choose another.")
        return username

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "password" in data and "password_again" in data and data["password"] != data["password_again"]:
            self.add_error("password_again", "The two passwords differ. Type them again.")
        return data
