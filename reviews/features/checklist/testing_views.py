from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from reviews.features.checklist import testing
from reviews.features.checklist.service import note_item
from reviews.features.runs.page import RunPage
from reviews.lookups import find_run
from reviews.models import Run
from reviews.refusals import checked, refused_by_message


class AnswerForm(forms.Form):
    key = forms.CharField()
    result = forms.ChoiceField(choices=[(name, name) for name in ("passed", "failed", "skipped", "note")])
    note = forms.CharField(required=False)
    seen = forms.CharField(required=False)


def _to(run_id: int, **query: str) -> HttpResponse:
    filled = urlencode({name: value for name, value in query.items() if value})
    return redirect(reverse("run-testing", args=[run_id]) + f"?{filled}" * bool(filled))


@require_safe
@never_cache
def show(request: Request, pk: int) -> HttpResponse:
    """The item named by `item`, or else the next open one after `after`, or else the summary."""
    run = find_run(pk)
    page = RunPage(run)
    key, after, back = (request.GET.get(name, "") for name in ("item", "after", "back"))
    if not (review := page.review):
        return redirect(run)
    context = {"run": run, "review": review, "page": page}
    turn = testing.turn_of(review, key, back)
    if turn and "note" in request.GET and turn.item.result == "failed":
        return render(request, "checklist/testing_note.html", context | {"turn": turn, "item": turn.item})
    if page.last_reviewed != run.pk:
        newer = Run.objects.only("head_commit").get(pk=page.last_reviewed)
        if newer.head_commit != run.head_commit:
            messages.info(request, f"A newer commit was reviewed. You now test {newer.head_commit[:7]}.")
        return _to(newer.pk, item=key, after=after)
    if turn:
        return render(request, "checklist/testing.html", context | {"turn": turn, "item": turn.item})
    if item := testing.next_item(review, after):
        return _to(pk, item=item.key, back=after)
    return render(request, "checklist/testing_done.html", context | {"items": testing.in_order(review)})


@require_POST
def answer(request: Request, pk: int) -> HttpResponse:
    """The mark goes to the commit that the person saw, even if another has been pushed since."""
    run = find_run(pk)
    key, result, note, seen = checked(AnswerForm(request.POST)).values()
    with refused_by_message(request):
        if result != "note":
            testing.answer(run, key, result, request.user, seen)
        elif note:
            note_item(run, key, request.user, note)
        return _to(pk, item=key, note="1") if result == "failed" else _to(pk, after=key)
    return _to(pk, item=key)


urlpatterns = [
    path("runs/<int:pk>/testing/", show, name="run-testing"),
    path("runs/<int:pk>/testing/answer/", answer, name="run-testing-answer"),
]
