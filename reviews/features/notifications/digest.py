"""A day's merges, release-note lines and open risks."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.conf import settings
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from reviews.engine.schema import SEVERITIES, QaReview
from reviews.engine.verdict import open_risks
from reviews.engine.wording import count, listing
from reviews.features.notifications.rules import body_of
from reviews.features.notifications.sending import notify
from reviews.models import Device, DigestEntry, Notification, Run

MAX_ENTRIES = 200  # a day


def record(run: Run, review: QaReview | None) -> None:
    """Takes a subject's latest run, and its assessed review if it has one."""
    if run.subject.kind == "range":
        return
    is_merge, impact = run.subject.kind == "merge", review and review.release_notes_impact
    details = {
        "run": run,
        "is_merge": is_merge,
        "release_note": (impact and impact.note) or "",
        "is_breaking": bool(impact and impact.breaking),
        "open_risks": [
            {"id": risk.id, "title": risk.title, "severity": risk.severity, "confirmed": risk.confirmed}
            for risk in (open_risks(review) if review else [])
        ],
    }
    if not is_merge and not details["open_risks"]:
        DigestEntry.objects.filter(subject=run.subject).delete()
        return
    # A merge that is reviewed again stays on the day that it happened.
    first = run.subject.runs.earliest("id") if is_merge else run
    DigestEntry.objects.update_or_create(
        subject=run.subject, defaults=details | {"day": timezone.localdate(first.created_at)}
    )


def _notable_entries() -> QuerySet[DigestEntry]:
    return DigestEntry.objects.filter(Q(is_merge=True) | Q(subject__closed_at=None))


@dataclass
class Digest:
    day: date

    @cached_property
    def _rows(self) -> list[DigestEntry]:
        rows = _notable_entries().filter(day=self.day).select_related("run__watch", "run__subject")
        lean = rows.defer("run__body", "run__watch__credentials", "run__watch__test_variables")
        return list(lean.order_by("-pk")[: MAX_ENTRIES + 1])

    @property
    def entries(self) -> list[DigestEntry]:
        return self._rows[:MAX_ENTRIES]

    @property
    def is_cut(self) -> bool:
        return len(self._rows) > MAX_ENTRIES

    @property
    def merges(self) -> list[DigestEntry]:
        return [entry for entry in self.entries if entry.is_merge]

    @property
    def release_notes(self) -> list[DigestEntry]:
        return [entry for entry in self.merges if entry.release_note or entry.is_breaking]

    @property
    def at_risk(self) -> list[DigestEntry]:
        """What has merged comes first, and then the worst."""
        return sorted(
            (entry for entry in self.entries if entry.open_risks),
            key=lambda entry: (not entry.is_merge, SEVERITIES.index(entry.open_risks[0]["severity"])),
        )

    @property
    def summary(self) -> str:
        counts = (
            (len(self.merges), "merge"),
            (sum(entry.run.verdict in ("", "incomplete") for entry in self.merges), "unfinished review"),
            (len(self.release_notes), "release-note line"),
            (sum(len(entry.open_risks) for entry in self.entries), "open risk"),
        )
        parts = [count(number, noun) for number, noun in counts if number]
        return f"{listing(parts, 4)}." if parts else "No merge, and no open risk from this day's reviews."

    @cached_property
    def earlier(self) -> date | None:
        return (
            _notable_entries().filter(day__lt=self.day).order_by("-day").values_list("day", flat=True).first()
        )

    @cached_property
    def later(self) -> date | None:
        days = _notable_entries().filter(day__gt=self.day).order_by("day").values_list("day", flat=True)
        today = timezone.localdate()
        return days.first() or (today if self.day < today else None)


def push_yesterday() -> None:
    """From the set hour on, so that a server which was off at that time still sends it."""
    now, readers = timezone.localtime(), Device.objects.filter(wants_digest=True)
    digest = Digest(now.date() - timedelta(days=1))
    key = f"digest:{digest.day}"
    if now.hour < settings.LOCALDOST_DIGEST_HOUR or Notification.objects.filter(key=key).exists():
        return
    if not readers.exists() or not digest.entries:
        return
    worst = next((entry.open_risks[0]["title"] for entry in digest.at_risk), None)
    lead = (digest.release_notes or digest.entries)[0]
    news = Notification(
        key=key,
        title=f"Yesterday: {digest.summary}",
        body=body_of(worst or lead.release_note or lead.run.title),
        path=f"{reverse('digest')}?day={digest.day}",
        urgency=Notification.Urgency.LOW,
    )
    notify(news, readers)
