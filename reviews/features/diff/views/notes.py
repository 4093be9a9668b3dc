from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import download, refusal, refused_by_message
from reviews.engine.errors import InputError
from reviews.features.diff import note_posting, notes
from reviews.features.diff.tags import Figure
from reviews.features.diff.views.diff import LARGEST_NUMBER
from reviews.lookups import find_run
from reviews.models import Note


class NoteForm(forms.Form):
    path = forms.CharField(strip=False)
    side = forms.ChoiceField(choices=Note.Side.choices)
    line = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER)
    line_end = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER)
    text = forms.CharField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def run_notes(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    if request.method == "POST":
        form = NoteForm(request.POST)
        if not form.is_valid():
            return refusal("A note needs a file, its lines and plain text.")
        return _shown(request, notes.add_note(run, request.user, **form.cleaned_data))
    can_post = note_posting.link_for_posting(run)
    context = {
        "run": run,
        "notes": notes.in_reading_order(run),
        "to_post": note_posting.unposted(run, request.user).count() if can_post else 0,
    }
    return render(request, "notes/list.html", context)


@require_safe
def export(request: Request, pk: int) -> HttpResponse:
    return download(notes.export_notes(find_run(pk)), f"notes-{pk}.md", "markdown")


@require_safe
@never_cache
def show_lines(request: Request, pk: int) -> HttpResponse:
    note = get_object_or_404(Note.objects.select_related("run__watch", "subject"), pk=pk)
    figure = Figure(request, note.run, get_object_or_404(note.run.files, path=note.path))
    try:
        return render(request, "notes/lines.html", {"note": note, "figure": figure.show_note(note)})
    except InputError as error:
        messages.error(request, str(error))
        return redirect("run-notes", note.subject.latest_run_id)


@require_POST
def post(request: Request, pk: int) -> HttpResponse:
    with refused_by_message(request, "Not posted."):
        note_posting.post_notes(find_run(pk), request.user)
        messages.success(request, "Your notes are on the pull request, as one review.")
    return redirect("run-notes", pk)


@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    note = get_object_or_404(Note.objects.select_related("run__watch", "user"), pk=pk)
    match request.POST.get("action"):
        case "edit":
            notes.edit_note(note, request.user, request.POST.get("text", ""), request.POST.get("shown", ""))
        case "checklist":
            notes.add_to_checklist(note, request.user)
        case "delete":
            notes.delete_note(note, request.user)
            return HttpResponse() if request.htmx else redirect("run-notes", note.run_id)
        case _:
            return refusal("Choose edit, checklist or delete.")
    return _shown(request, note)


def _shown(request: Request, note: Note) -> HttpResponse:
    if request.htmx:
        return render(request, "notes/note.html", {"note": note})
    return redirect("run-notes", note.run_id)


urlpatterns = [
    path("runs/<int:pk>/notes/", run_notes, name="run-notes"),
    path("runs/<int:pk>/notes.md", export, name="run-notes-export"),
    path("runs/<int:pk>/notes/post/", post, name="run-notes-post"),
    path("notes/<int:pk>/", change, name="note"),
    path("notes/<int:pk>/lines/", show_lines, name="note-lines"),
]
