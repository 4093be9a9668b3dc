"""Where publishing and notifications attach to a run. The sender is the Run class.

Each announcement comes at least once, also after a crash, so a receiver must be safe to repeat.
"""

from datetime import timedelta

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from reviews.models import Announcement, Run

# run: it was created.
run_queued = Signal()

# run: it ended as done, failed, cancelled or superseded.
run_finished = Signal()

# run: evidence that bears on it was added, or its tests began or ended. Its verdict is up to date.
evidence_added = Signal()

# run: an upgrade changed how evidence counts, so the verdict stored with it may be wrong.
summary_outdated = Signal()

# For periodic work, inside a worker. It has no sender.
minute_passed = Signal()

ANNOUNCED = {
    "run_queued": run_queued,
    "run_finished": run_finished,
    "evidence_added": evidence_added,
    "summary_outdated": summary_outdated,
}
REPEAT_AFTER = timedelta(seconds=30)
REPEAT_FOR = timedelta(days=1)


def announce(signal: Signal, run: Run) -> None:
    """Sends after the commit. A receiver that raises is logged, and stops neither the others nor the run."""
    [name] = (name for name, each in ANNOUNCED.items() if each is signal)
    news = Announcement.objects.create(run=run, signal=name)
    transaction.on_commit(lambda: _send(news), robust=True)


def repeat_announcements() -> None:
    """Those whose process died before it sent them, or that a receiver could not take."""
    now = timezone.now()
    for news in Announcement.objects.filter(created_at__lt=now - REPEAT_AFTER).select_related("run"):
        _send(news)
        if news.created_at < now - REPEAT_FOR:
            Announcement.objects.filter(pk=news.pk).delete()


def _send(news: Announcement) -> None:
    answers = ANNOUNCED[news.signal].send_robust(Run, run=news.run)
    if not any(isinstance(answer, Exception) for _, answer in answers):
        Announcement.objects.filter(pk=news.pk).delete()
