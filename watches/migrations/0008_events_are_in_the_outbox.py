from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("watches", "0007_base_branch"), ("reviews", "0019_fill_the_outbox")]

    operations = [migrations.DeleteModel(name="Delivery")]
