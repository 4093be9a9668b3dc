from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0019_fill_the_outbox")]

    operations = [
        migrations.DeleteModel(name="Announcement"),
        migrations.DeleteModel(name="PendingPush"),
        migrations.RemoveField(model_name="draftjob", name="owes_answer"),
        migrations.RemoveField(model_name="outwardaction", name="owes_answer"),
        migrations.RemoveField(model_name="publication", name="attempts"),
        migrations.RemoveField(model_name="publication", name="due_at"),
        migrations.RemoveField(model_name="publication", name="error"),
    ]
