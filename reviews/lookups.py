"""The row that an address names, or 404, for the pages and the API."""

from django.shortcuts import get_object_or_404

from reviews.models import Run
from watches.models import Watch


def find_run(pk: int) -> Run:
    return get_object_or_404(Run.objects.select_related("watch", "subject", "requested_by"), pk=pk)


def find_watch(pk: int) -> Watch:
    return get_object_or_404(Watch, pk=pk)
