"""Pages of runs. They are cut by id, so the thousandth page costs what the first does."""

from typing import NamedTuple

from django.db.models import QuerySet

from reviews.models import Run, Subject

PAGE_SIZE = 30


class RunPage(NamedTuple):
    runs: list[Run]
    next_before: int | None

    @property
    def has_active(self) -> bool:
        return any(run.is_active for run in self.runs)


def latest_runs(subjects: QuerySet[Subject], before: int | None = None) -> RunPage:
    """Each subject's latest run, newest first."""
    subjects = subjects.filter(latest_run__lt=before) if before else subjects.filter(latest_run__gt=0)
    ids = list(subjects.order_by("-latest_run").values_list("latest_run", flat=True)[: PAGE_SIZE + 1])
    runs = Run.objects.filter(pk__in=ids[:PAGE_SIZE]).select_related("watch", "subject").order_by("-id")
    page = list(runs.defer("body", "watch__credentials"))
    return RunPage(page, ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else None)
