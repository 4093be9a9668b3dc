from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from localdost.accounts import people
from localdost.accounts.access import Request, owner_required
from localdost.accounts.models import GRANTED_ROLES, Invite, Role, User
from localdost.base.hosts import is_loopback
from localdost.ui.forms import OnceForm, posted


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        choices=GRANTED_ROLES,
        help_text="Testers read, tick, run and draft. Admins also change settings and credentials.",
    )


class InviteForm(OnceForm, RoleForm):
    note = forms.CharField(
        label="Who is it for?", required=False, max_length=100, help_text="Only you see this."
    )
    field_order = ["note", "role"]


@never_cache
@owner_required
def list_people(request: Request) -> HttpResponse:
    form, link = InviteForm(posted(request)), None
    if form.is_valid():
        if form.is_repeat(request):
            messages.info(request, "That link is made already. If you lost it, withdraw it and make another.")
            return redirect("people")
        role, note = form.cleaned_data["role"], form.cleaned_data["note"]
        _, link = people.invite(role, note, site=request.build_absolute_uri("/"))
        form.note_done(request)
        form = InviteForm()
    context = {
        "form": form,
        "link": link,
        "is_local": link and is_loopback(link),
        "people": User.objects.order_by("id"),
        "invites": people.open_invites(),
    }
    return render(request, "accounts/people.html", context)


def _member(pk: int) -> User:
    return get_object_or_404(User.objects.exclude(role=Role.OWNER), pk=pk)


@require_POST
@owner_required
def change_role(request: Request, pk: int) -> HttpResponse:
    person, form = _member(pk), RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    people.change_role(person, form.cleaned_data["role"])
    messages.info(request, f"{person.username} now has the {person.role} role.")
    return redirect("people")


@owner_required
def remove(request: Request, pk: int) -> HttpResponse:
    person = _member(pk)
    if request.method != "POST":
        return render(request, "accounts/remove.html", {"person": person})
    people.remove_person(person)
    messages.info(request, f"{person.username} is removed.")
    return redirect("people")


@require_POST
@owner_required
def withdraw(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Invite, pk=pk).delete()
    messages.info(request, "That link no longer works.")
    return redirect("people")


urlpatterns = [
    path("account/people/", list_people, name="people"),
    path("account/people/<int:pk>/role/", change_role, name="person-role"),
    path("account/people/<int:pk>/remove/", remove, name="person-remove"),
    path("account/invites/<int:pk>/withdraw/", withdraw, name="invite-withdraw"),
]
