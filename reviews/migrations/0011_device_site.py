from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0010_one_job_lifecycle")]

    operations = [
        migrations.AddField(model_name="device", name="site", field=models.TextField(blank=True)),
    ]
