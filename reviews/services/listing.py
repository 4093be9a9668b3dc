"""What lists show. Runs are cut into pages by id, so the thousandth page costs what the first does."""

from typing import NamedTuple

from django.db.models import QuerySet

from reviews.models import Run, Subject
from watches.models import Branch, Watch

PAGE_SIZE = 30
MAX_BRANCHES_LISTED = 200


class RunListing(NamedTuple):
    runs: list[Run]
    next_before: int | None

    @property
    def has_active(self) -> bool:
        return any(run.is_active for run in self.runs)


def latest_runs(subjects: QuerySet[Subject], before: int | None = None) -> RunListing:
    """Each subject's latest run, newest first."""
    subjects = subjects.filter(latest_run__lt=before) if before else subjects.filter(latest_run__gt=0)
    ids = list(subjects.order_by("-latest_run").values_list("latest_run", flat=True)[: PAGE_SIZE + 1])
    runs = Run.objects.filter(pk__in=ids[:PAGE_SIZE]).select_related("watch", "subject").order_by("-id")
    page = list(runs.defer("body", "watch__credentials"))
    return RunListing(page, ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else None)


def branches_to_review(watch: Watch) -> list[Branch]:
    return list(watch.branches.filter(is_ahead=True).order_by("-committed_at", "name")[:MAX_BRANCHES_LISTED])
