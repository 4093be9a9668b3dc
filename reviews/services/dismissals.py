"""The risks that people have dismissed anywhere in a watch, so that none is raised again."""

from functools import cache

from reviews.engine.evidence import NotARisk
from reviews.engine.limits import MAX_DISMISSALS
from reviews.engine.options import Dismissal
from reviews.engine.schema import Risk
from reviews.models import Evidence, StoredReview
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
            found[row.key] = Dismissal(row.key, risk.title, file, entry.reason)
        if len(found) == MAX_DISMISSALS:
            break
    return tuple(found.values())
