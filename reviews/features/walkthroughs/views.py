from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from localdost.accounts.access import Request
from reviews.engine.errors import InputError
from reviews.engine.schema import CodeRef
from reviews.engine.walkthrough.findings import findings_on
from reviews.engine.walkthrough.schema import Tour
from reviews.features.diff.figure import Figure, figures
from reviews.features.diff.views import FILES_PER_LOAD
from reviews.features.runs.evidence import assessed
from reviews.features.runs.page import RunPage
from reviews.features.walkthroughs import jobs
from reviews.features.walkthroughs.page import WalkthroughPage, set_reviewed
from reviews.llm.choice import EFFORTS, RULES
from reviews.lookups import find_run
from reviews.models import Walkthrough

FIELDS = ("backend", "model", "effort")
BACKENDS = {
    RULES: ("Rules", "Instant and free. Factual captions, and no code leaves this machine."),
    "anthropic": ("Claude API", "Sends the change to Anthropic."),
    "claude-cli": ("Claude Code", "Sends the change through the server's Claude Code."),
    "codex-cli": ("Codex", "Sends the change through the server's Codex CLI."),
    "openai": ("OpenAI-compatible server", "Sends the change to the server that is set up."),
    "ollama": ("Ollama", "Sends the change to your Ollama server."),
}


def find_walkthrough(pk: int) -> Walkthrough:
    found = Walkthrough.objects.select_related("run__watch", "run__subject__latest_run").defer("document")
    return get_object_or_404(found, pk=pk)


@require_http_methods(["GET", "HEAD", "POST"])
def launch(request: Request, pk: int, kind: str) -> HttpResponse:
    run, error = find_run(pk), ""
    order = jobs.Order(kind, *(request.POST.get(name, "").strip() for name in FIELDS))
    if request.method == "POST":
        try:
            if unknown := sorted(request.POST.keys() - {*FIELDS, "csrfmiddlewaretoken"}):
                raise InputError(f"There is no field {unknown[0]!r}. Give only {', '.join(FIELDS)}.")
            return redirect("walkthrough-job", jobs.start(run, request.user, order).pk)
        except InputError as refused:
            error = str(refused)
    offered = jobs.offered_backends(run.watch, request.user)
    wanted = order.backend or jobs.usual_backend(run.watch)
    context = {
        "run": run,
        "order": order,
        "error": error,
        "backends": [(name, *BACKENDS.get(name, (name, ""))) for name in offered],
        "chosen": wanted if wanted in offered else RULES,
        "efforts": EFFORTS,
    }
    return render(request, "walkthroughs/launch.html", context, status=400 if error else 200)


@require_safe
def show_job(request: Request, pk: int) -> HttpResponse:
    job = find_walkthrough(pk)
    if jobs.opens_now(job, request.user):
        return HttpResponseClientRedirect(job.get_absolute_url()) if request.htmx else redirect(job)
    return render(request, "walkthroughs/job.html", {"job": job, "run": job.run})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    jobs.cancel(find_walkthrough(pk))
    return redirect("walkthrough-job", pk)


@require_safe
@never_cache  # or Back would show it without the notes and ticks that were saved on it
def show(request: Request, pk: int, tab: str = "overview") -> HttpResponse:
    walkthrough = find_walkthrough(pk)
    if walkthrough.state != Walkthrough.State.DONE:
        return redirect("walkthrough-job", pk)
    reading = WalkthroughPage(walkthrough, request.user)
    context = _context(reading)
    if walkthrough.kind == Walkthrough.Kind.GUIDE:
        if tab != "overview":
            raise Http404
        return render(request, "walkthroughs/guide.html", context)
    tour = walkthrough.result
    assert isinstance(tour, Tour)
    context |= {"tour": tour, "tab": tab}
    if tab == "stops":
        paths = {anchor.file for stop in tour.stops for anchor in stop.anchors}
        files = {file.path: file for file in reading.run.files.filter(path__in=paths)}
        context["stops"] = [
            (
                stop,
                [
                    (a, Figure(request, reading.run, files[a.file], a.ref).show_citation())
                    for a in stop.anchors
                ],
            )
            for stop in tour.stops
        ]
    elif tab == "checklist":
        page = RunPage(reading.run, request.GET.get("at", ""))
        context |= {"page": page, "review": page.review}
    return render(request, f"walkthroughs/tour_{tab}.html", context)


@require_safe
@never_cache
def show_chapter(request: Request, pk: int, number: int) -> HttpResponse:
    reading = WalkthroughPage(find_walkthrough(pk), request.user)
    chapter, run = get_object_or_404(reading.walkthrough.chapters, number=number), reading.run
    batch = Paginator(chapter.spans, FILES_PER_LOAD).get_page(request.GET.get("page"))
    files = {
        file.path: file for file in run.files.defer("lines").filter(path__in=[span[0] for span in batch])
    }
    spans = [(files[file], CodeRef(file=file, line=first, line_end=last)) for file, first, last in batch]
    context = _context(reading, number) | {
        "chapter": chapter,
        "batch": batch,
        "figures": figures(request, run, spans, lambda path: chapter.generated),
    }
    if request.htmx and batch.has_previous():
        return render(request, "diff/files.html", context)
    review = assessed(run)
    assert review
    return render(
        request, "walkthroughs/chapter.html", context | {"found": findings_on(chapter.spans, review)}
    )


@require_POST
def mark_reviewed(request: Request, pk: int, number: int) -> HttpResponse:
    walkthrough = find_walkthrough(pk)
    set_reviewed(walkthrough, number, request.user, "reviewed" in request.POST)
    if not request.htmx:
        return redirect("chapter", pk, number)
    return render(
        request, "walkthroughs/ticked.html", _context(WalkthroughPage(walkthrough, request.user), number)
    )


def _context(reading: WalkthroughPage, number: int = 0) -> dict[str, Any]:
    context = {"reading": reading, "walkthrough": reading.walkthrough, "run": reading.run, "number": number}
    if number:
        by_number = {chapter.number: chapter for chapter in reading.chapters}
        context |= {"previous": by_number.get(number - 1), "next": by_number.get(number + 1)}
    return context


urlpatterns = [
    *(
        path(f"runs/<int:pk>/{kind}/", launch, {"kind": kind}, f"new-{kind}")
        for kind in Walkthrough.Kind.values
    ),
    path("walkthroughs/<int:pk>/job/", show_job, name="walkthrough-job"),
    path("walkthroughs/<int:pk>/cancel/", cancel, name="walkthrough-cancel"),
    path("walkthroughs/<int:pk>/", show, name="walkthrough"),
    path("walkthroughs/<int:pk>/stops/", show, {"tab": "stops"}, name="tour-stops"),
    path("walkthroughs/<int:pk>/checklist/", show, {"tab": "checklist"}, name="tour-checklist"),
    path("walkthroughs/<int:pk>/chapters/<int:number>/", show_chapter, name="chapter"),
    path("walkthroughs/<int:pk>/chapters/<int:number>/reviewed/", mark_reviewed, name="chapter-reviewed"),
]
