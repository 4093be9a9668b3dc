from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("watches", "0008_events_are_in_the_outbox")]

    operations = [
        migrations.AddField(
            model_name="watch", name="preview_url", field=models.CharField(blank=True, max_length=500)
        )
    ]
