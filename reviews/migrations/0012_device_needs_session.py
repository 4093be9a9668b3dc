from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0011_device_site"),
    ]

    operations = [
        migrations.AddField(
            model_name="device",
            name="needs_session",
            field=models.BooleanField(default=False),
        ),
    ]
