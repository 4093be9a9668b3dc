from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("watches", "0006_only_reached"),
    ]

    operations = [
        migrations.AddField(
            model_name="watch",
            name="base_branch",
            field=models.TextField(blank=True),
        ),
    ]
