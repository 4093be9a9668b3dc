from typing import Any

from django.db import migrations, models


def place_unfinished_jobs(apps: Any, schema_editor: Any) -> None:
    """One that writes now starts in the queue that runs no tests."""
    for job in apps.get_model("reviews", "DraftJob").objects.filter(state__in=["queued", "running"]):
        job.needs_sandbox, job.steps = job.only_runs, {job.key: "run"} if job.only_runs else {}
        job.save(update_fields=["needs_sandbox", "steps"])


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0012_device_needs_session"),
    ]

    operations = [
        migrations.AddField(
            model_name="draftjob",
            name="failure",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="draftjob",
            name="handovers",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="draftjob",
            name="steps",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="outwardaction",
            name="replaces_text",
            field=models.TextField(blank=True, null=True),
        ),
        migrations.RunPython(place_unfinished_jobs, migrations.RunPython.noop),
    ]
