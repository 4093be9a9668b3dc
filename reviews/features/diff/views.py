from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import download, refusal
from reviews.engine.index.classes import classify
from reviews.engine.schema import CodeRef
from reviews.features.diff import note_posting, notes
from reviews.features.diff.figure import Figure, figures
from reviews.features.runs.evidence import missed_lines
from reviews.features.runs.listing import normalized, search_words
from reviews.lookups import find_run
from reviews.models import Note
from reviews.refusals import refused_by_message

FILES_PER_LOAD = 6
LARGEST_NUMBER = 10**9


class LinesForm(forms.Form):
    """Hidden places (start, stop), a citation (line, end), or the changes in a span (first, last, start)."""

    start, stop, line, end, first, last = (
        forms.IntegerField(required=False, min_value=0, max_value=LARGEST_NUMBER) for _ in range(6)
    )
    up = forms.BooleanField(required=False)


@require_safe
@never_cache  # or Back would show it without the notes that were saved on it
def changed_files(request: Request, pk: int) -> HttpResponse:
    run, wanted = find_run(pk), request.GET.get("q", "")
    matching = run.files.all()
    if words := search_words(wanted):
        paths = matching.values_list("pk", "path")
        matching = matching.filter(
            pk__in=[id_ for id_, name in paths if all(w in normalized(name) for w in words)]
        )
    only_missed = "missed" in request.GET and bool(missed_lines(run))
    if only_missed:
        matching = matching.filter(path__in=missed_lines(run))
    if cited := _cited_line(request):
        matching = matching.filter(path=cited.file)
    files = matching.exclude(status="unchanged").defer("lines").order_by("id")
    batch = Paginator(files, FILES_PER_LOAD).get_page(request.GET.get("page"))
    if cited and cited.line:
        shown = [Figure(request, run, file, cited).show_citation() for file in batch]
    else:
        shown = figures(request, run, [(file, None) for file in batch], is_folded=_is_generated)
    template = "diff/files.html" if request.htmx else "diff/diff.html"
    context = {"run": run, "batch": batch, "figures": shown, "wanted": wanted, "only_missed": only_missed}
    return render(request, template, context | {"cited": cited})


def _cited_line(request: Request) -> CodeRef | None:
    """A link may lead to one place in the diff."""
    form, path = LinesForm(request.GET), request.GET.get("file", "")
    if not (path and "\0" not in path and form.is_valid()):
        return None
    return CodeRef(file=path, line=form.cleaned_data["line"] or 0, line_end=form.cleaned_data["end"])


@require_safe
def more_lines(request: Request, pk: int, file_id: int) -> HttpResponse:
    run, form = find_run(pk), LinesForm(request.GET)
    file = get_object_or_404(run.files, pk=file_id)
    if not form.is_valid():
        return refusal("Line numbers are whole numbers, from 0.")
    start, stop, line, end, first, last, up = (form.cleaned_data[name] for name in form.fields)
    cited = None if line is None else CodeRef(file=file.path, line=line, line_end=end)
    span = None if first is None else CodeRef(file=file.path, line=first, line_end=last)
    figure = Figure(request, run, file, cited)
    if cited:
        return HttpResponse(figure.citation_from_repository())
    if stop is not None:
        return HttpResponse(figure.expansion(range(start or 0, stop), up))
    return HttpResponse(figure.changes_from(span, start or 0))


def _is_generated(path: str) -> bool:
    return classify(path) in ("lockfile", "generated")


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
        return _note_response(request, notes.add_note(run, request.user, **form.cleaned_data))
    can_post = note_posting.link_for_posting(run)
    context = {
        "run": run,
        "notes": notes.in_reading_order(run),
        "to_post": note_posting.unposted(run, request.user).count() if can_post else 0,
    }
    return render(request, "diff/notes.html", context)


@require_safe
def export_notes(request: Request, pk: int) -> HttpResponse:
    return download(notes.export_notes(find_run(pk)), f"notes-{pk}.md", "markdown")


@require_safe
@never_cache
def note_lines(request: Request, pk: int) -> HttpResponse:
    note = get_object_or_404(Note.objects.select_related("run__watch", "subject"), pk=pk)
    figure = Figure(request, note.run, get_object_or_404(note.run.files, path=note.path))
    with refused_by_message(request):
        return render(request, "diff/note_lines.html", {"note": note, "figure": figure.show_note(note)})
    return redirect("run-notes", note.subject.latest_run_id)


@require_POST
def post_notes(request: Request, pk: int) -> HttpResponse:
    with refused_by_message(request, "Not posted."):
        note_posting.post_notes(find_run(pk), request.user)
        messages.success(request, "Your notes are on the pull request, as one review.")
    return redirect("run-notes", pk)


@require_POST
def change_note(request: Request, pk: int) -> HttpResponse:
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
    return _note_response(request, note)


def _note_response(request: Request, note: Note) -> HttpResponse:
    if request.htmx:
        return render(request, "diff/note.html", {"note": note})
    return redirect("run-notes", note.run_id)


urlpatterns = [
    path("runs/<int:pk>/files/", changed_files, name="run-files"),
    path("runs/<int:pk>/files/<int:file_id>/", more_lines, name="run-lines"),
    path("runs/<int:pk>/notes/", run_notes, name="run-notes"),
    path("runs/<int:pk>/notes.md", export_notes, name="run-notes-export"),
    path("runs/<int:pk>/notes/post/", post_notes, name="run-notes-post"),
    path("notes/<int:pk>/", change_note, name="note"),
    path("notes/<int:pk>/lines/", note_lines, name="note-lines"),
]
