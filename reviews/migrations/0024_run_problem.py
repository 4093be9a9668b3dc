from django.db import migrations, models
from django.db.migrations.state import StateApps


def name_the_problems(apps: StateApps, schema_editor: object) -> None:
    """Of the changes that may wait in the inbox. A worker does it, with today's code."""
    messages, subjects = (apps.get_model("reviews", name) for name in ("OutboxMessage", "Subject"))
    waiting = subjects.objects.filter(closed_at=None, verdict__in=("failed", "needs_testing"))
    runs = waiting.exclude(latest_run=None).order_by("-latest_run").values_list("latest_run", flat=True)
    messages.objects.bulk_create(
        messages(kind="signal", payload="summary_outdated", run_id=pk) for pk in runs[:200]
    )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0023_run_has_app")]

    operations = [
        migrations.AddField(model_name="run", name="problem", field=models.TextField(blank=True)),
        migrations.RunPython(name_the_problems, migrations.RunPython.noop),
    ]
