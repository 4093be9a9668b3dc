from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from reviews.views.run import find_run

FILES_PER_PAGE = 100
FILES_OPENED = 8


@require_safe
def changed_files(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    files = run.files.exclude(status="unchanged").defer("lines").order_by("id")
    page = Paginator(files, FILES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "runs/diff.html", {"run": run, "files": page, "opened": FILES_OPENED})


@require_safe
def one_file(request: Request, pk: int, file_id: int) -> HttpResponse:
    run = find_run(pk)
    return render(request, "runs/file.html", {"run": run, "file": get_object_or_404(run.files, pk=file_id)})


urlpatterns = [
    path("runs/<int:pk>/files/", changed_files, name="run-files"),
    path("runs/<int:pk>/files/<int:file_id>/", one_file, name="run-file"),
]
