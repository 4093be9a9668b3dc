"""The risks that people have dismissed anywhere in a watch, so that none is raised again."""

from functools import cache

from django.db.models import Exists, OuterRef, Q

from reviews.engine.evidence import NotARisk
from reviews.engine.limits import MAX_DISMISSALS
from reviews.engine.options import Dismissal
from reviews.engine.schema import QaReview, Risk
from reviews.features.runs.history import manual_evidence, runs_up_to
from reviews.models import Evidence, Run, StoredReview, Subject
from watches.models import Watch


def dismissals_of(watch: Watch) -> tuple[Dismissal, ...]:
    @cache
    def risks_of(run_id: int) -> dict[str, Risk]:
        stored = StoredReview.objects.filter(run=run_id).first()
        return {risk.key: risk for risk in stored.review.risks} if stored else {}

    found: dict[str, Dismissal] = {}
    taken_back = set()
    for row in Evidence.objects.filter(run__watch=watch, kind="not_a_risk").order_by("-id"):
        entry = row.entry
        assert isinstance(entry, NotARisk)
        if row.key in found or row.key in taken_back:
            continue
        if not entry.reason:
            taken_back.add(row.key)
        elif risk := risks_of(row.run_id).get(row.key):
            file = risk.evidence[0].file if risk.evidence else ""
            # What was folded into it would otherwise come back as a risk of its own.
            for key in (row.key, *(key for key in risk.folded or () if key not in taken_back)):
                found.setdefault(key, Dismissal(key, risk.title, file, entry.reason))
        if len(found) >= MAX_DISMISSALS:
            break
    return tuple(found.values())[:MAX_DISMISSALS]


def share_dismissals(run: Run, review: QaReview) -> bool:
    """Copies to a latest run the last word on each of its risks, with who and when. True if any was new."""
    rows = Evidence.objects.filter(kind="not_a_risk", key__in=[risk.key for risk in review.risks])
    last = {row.key: row for row in rows.filter(run__watch=run.watch_id).order_by("pk")}
    if not last or not Subject.objects.filter(latest_run=run).exists():
        return False
    own = dict(manual_evidence(runs_up_to(run)).filter(kind="not_a_risk").values_list("key", "document"))
    news = [row for key, row in last.items() if own.get(key) != row.document]
    for row in news:
        run.evidence.create(kind=row.kind, key=row.key, document=row.document, carries=True, user=row.user)
    return bool(news)


def others_with_risk(run: Run, key: str) -> list[Run]:
    """The latest runs of the watch's other open branches and pull requests that name this key."""
    latest = Subject.open_changes().filter(watch=run.watch_id).exclude(pk=run.subject_id).values("latest_run")
    of_commit = Evidence.objects.filter(run__subject=OuterRef("subject"), document__contains=key)
    names_it = Q(stored_review__document__contains=key) | Exists(of_commit)
    return list(Run.objects.filter(names_it, pk__in=latest).order_by("subject"))
