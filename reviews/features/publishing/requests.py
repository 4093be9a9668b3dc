"""Asks for work on GitHub. It only writes rows, so a web request may call it."""

from django.db.models import F
from django.utils import timezone

from localdost.base.queue import enqueue
from reviews.models import Publication, Run
from watches.models import GitHubLink


def queue_turn(link_id: int) -> None:
    enqueue("reviews.features.github.delivery.take_turn", link_id, queue="chores")


def request_publication(run: Run) -> None:
    """Many requests before a worker gets to it make one update."""
    link = GitHubLink.objects.filter(pk=run.watch_id).only("publish").first()
    if not link or run.subject.kind not in ("pr", "merge"):
        return
    is_pending = Publication.objects.filter(run=run, is_pending=True)
    if link.publish or is_pending.exists():
        Publication.objects.update_or_create(run=run, defaults={"due_at": timezone.now(), "attempts": 0})
        queue_turn(link.pk)


def publish_open_runs(link: GitHubLink) -> None:
    """The latest run of each open pull request, after a trial or a change of connection."""
    latest = Run.objects.filter(watch=link.pk, subject__latest_run=F("pk"), subject__closed_at=None)
    for run in latest.filter(subject__key__startswith="pr:").select_related("subject"):
        request_publication(run)
