from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from localdost.accounts.access import Request
from reviews.engine.errors import InputError
from reviews.features.walkthroughs import jobs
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


urlpatterns = [
    *(
        path(f"runs/<int:pk>/{kind}/", launch, {"kind": kind}, f"new-{kind}")
        for kind in Walkthrough.Kind.values
    ),
    path("walkthroughs/<int:pk>/job/", show_job, name="walkthrough-job"),
    path("walkthroughs/<int:pk>/cancel/", cancel, name="walkthrough-cancel"),
]
