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
        migrations.RunPython(assess_again, migrations.RunPython.noop),
    ]
