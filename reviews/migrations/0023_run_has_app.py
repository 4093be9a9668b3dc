from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0022_maps_of_watches")]

    operations = [migrations.AddField(model_name="run", name="has_app", field=models.BooleanField(null=True))]
