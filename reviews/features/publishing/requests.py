"""Asks for work on GitHub. It only writes rows, so a web request may call it."""

from django.db.models import F

from reviews.jobs import outbox
from reviews.models import Publication, Run
from watches.models import GitHubLink


def request_publication(run: Run) -> None:
    """Many requests before a worker gets to it make one update."""
    link = GitHubLink.objects.filter(pk=run.watch_id).only("publish").first()
    if not link or run.subject.kind not in ("pr", "merge"):
        return
    is_pending = Publication.objects.filter(run=run, is_pending=True)
    if link.publish or is_pending.exists():
        Publication.objects.bulk_create([Publication(run_id=run.pk)], ignore_conflicts=True)
        outbox.add(outbox.Kind.PUBLICATION, "", key=str(run.pk), watch_id=link.pk, run=run)


def publish_open_runs(link: GitHubLink) -> None:
    """The latest run of each open pull request, after a trial or a change of connection."""
    latest = Run.objects.filter(watch=link.pk, subject__latest_run=F("pk"), subject__closed_at=None)
    for run in latest.filter(subject__key__startswith="pr:").select_related("subject"):
        request_publication(run)
