"""A long history for a watch, written straight into the tables."""

from django.db import transaction
from django.db.models import Max

from reviews.models import Run, Subject
from reviews.render.words import VERDICTS


@transaction.atomic
def add_runs(watch, number):
    """One run a pull request. The five verdicts take turns, and every fourth pull request is closed."""
    first = max(model.objects.aggregate(last=Max("id", default=0))["last"] for model in (Run, Subject)) + 1
    runs, subjects = [], []
    for pk in range(first, first + number):
        verdict = list(VERDICTS)[pk % 5]
        same = {"pk": pk, "watch": watch, "verdict": verdict}
        run = Run(
            subject_id=pk, state="done", title=f"Change {pk}", head_commit=f"{pk:040x}", items=4, **same
        )
        closed_at = None if pk % 4 else run.created_at
        runs.append(run)
        subjects.append(
            Subject(key=f"pr:{pk}", label=f"#{pk}", latest_run_id=pk, closed_at=closed_at, **same)
        )
    Subject.objects.bulk_create(subjects)
    Run.objects.bulk_create(runs)
    return runs


def pages_of(run):
    """Every kind of page and list whose content could grow with the history."""
    watch = f"/watches/{run.watch_id}/"
    lists = ["", "before=30", "verdict=failed&open=1", f"watch={run.watch_id}&verdict=passed", "open=1"]
    return [
        *(f"/?{query}" for query in (*lists, "q=change", "q=nowhere")),
        *(f"/runs/{run.pk}/{page}" for page in ("", "files/", "notes/", "checklist.csv")),
        *(watch + page for page in ("", "settings/", "memory/", "remove/")),
        "/watches/",
        "/digest/",
        *(f"/api/v1/{name}/" for name in ("runs", "watches", "inbox", "changes", "digest")),
        "/api/v1/changes/?q=nowhere",
        "/api/v1/runs/?verdict=failed&limit=8",
    ]
