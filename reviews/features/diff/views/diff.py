from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import refusal
from reviews.engine.index.classes import classify
from reviews.engine.schema import CodeRef
from reviews.features.diff.tags import Figure, figures
from reviews.features.runs.listing import folded, search_words
from reviews.lookups import find_run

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
            pk__in=[id_ for id_, name in paths if all(w in folded(name) for w in words)]
        )
    files = matching.exclude(status="unchanged").defer("lines").order_by("id")
    batch = Paginator(files, FILES_PER_LOAD).get_page(request.GET.get("page"))
    shown = figures(request, run, [(file, None) for file in batch], is_folded=_is_generated)
    template = "code/files.html" if request.htmx else "runs/diff.html"
    return render(request, template, {"run": run, "batch": batch, "figures": shown, "wanted": wanted})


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


urlpatterns = [
    path("runs/<int:pk>/files/", changed_files, name="run-files"),
    path("runs/<int:pk>/files/<int:file_id>/", more_lines, name="run-lines"),
]
