from django.db import migrations, models
from django.db.migrations.state import StateApps


def note_merges(apps: StateApps, schema_editor: object) -> None:
    subjects = apps.get_model("reviews", "Subject").objects
    subjects.filter(merged_into__isnull=False, closed_at__isnull=False).update(is_merged=True)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0016_test_job_status")]

    operations = [
        migrations.AddField(
            model_name="subject",
            name="has_failure",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="subject",
            name="is_merged",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(
                condition=models.Q(has_failure=True), fields=["-latest_run"], name="failed_by_hand"
            ),
        ),
        migrations.RunPython(note_merges, migrations.RunPython.noop),
    ]
