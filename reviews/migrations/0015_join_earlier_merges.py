from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import Q


def join_merges(apps: StateApps, schema_editor: object) -> None:
    """A pull request shares its address with its merge, and a branch that was fast-forwarded its commit."""
    subjects = apps.get_model("reviews", "Subject").objects
    merges = subjects.filter(key__startswith="merge:").values_list("watch", "url", "key", "pk")
    by_name = {(watch, url or key): pk for watch, url, key, pk in merges}
    closed = subjects.filter(Q(key__startswith="pr:") | Q(key__startswith="branch:")).exclude(closed_at=None)
    for pk, watch, url, head in list(closed.values_list("pk", "watch", "url", "latest_run__head_commit")):
        if merge := by_name.get((watch, url or f"merge:{head}")):
            subjects.filter(pk=pk).update(merged_into=merge)


def join_by_content(apps: StateApps, schema_editor: object) -> None:
    """Any other branch with marks went into the first later merge that changed its files in the same way."""
    subjects, runs, files = (
        apps.get_model("reviews", name).objects for name in ("Subject", "Run", "StoredFile")
    )
    branches = subjects.filter(key__startswith="branch:", merged_into=None, runs__evidence__carries=True)
    for branch in branches.filter(latest_run__state="done").distinct():
        last, changed = branch.latest_run, files.exclude(status="unchanged")
        paths = list(changed.filter(run=last).values_list("path", flat=True))
        later = runs.filter(watch=branch.watch_id, subject__key__startswith="merge:", pk__gt=last.pk)
        for merge in later.filter(pk__in=changed.filter(path__in=paths[:1]).values("run")).order_by("pk"):
            if all(
                merge.stored_review.blobs.get(path) == last.stored_review.blobs.get(path) for path in paths
            ):
                branch.merged_into, branch.closed_at = merge.subject, branch.closed_at or merge.created_at
                branch.save()
                break


def assess_again(apps: StateApps, schema_editor: object) -> None:
    """A failure that a push had hidden counts again. A worker works out the verdicts, with today's code."""
    news, evidence = (apps.get_model("reviews", name) for name in ("Announcement", "Evidence"))
    marked = evidence.objects.filter(carries=True)
    runs = apps.get_model("reviews", "Run").objects.filter(
        Q(subject__in=marked.values("run__subject"))
        | Q(subject__in=marked.values("run__subject__merged_into"))
        | Q(attempt__gt=1),
        state="done",
    )
    news.objects.bulk_create(
        (news(run_id=pk, signal="summary_outdated") for pk in runs.values_list("pk", flat=True)),
        batch_size=500,
    )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0014_marks_belong_to_the_change")]

    operations = [
        migrations.RunPython(join_merges, migrations.RunPython.noop),
        migrations.RunPython(join_by_content, migrations.RunPython.noop),
        migrations.RunPython(assess_again, migrations.RunPython.noop),
    ]
