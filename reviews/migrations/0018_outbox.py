import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0017_failures_wait_for_a_person"),
        ("watches", "0007_base_branch"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Turn",
            new_name="LastServed",
        ),
        migrations.RenameModel(
            old_name="Pulse",
            new_name="WorkerHeartbeat",
        ),
        migrations.CreateModel(
            name="OutboxMessage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("signal", "Signal"),
                            ("push", "Push"),
                            ("drafts_answer", "Drafts Answer"),
                            ("action_answer", "Action Answer"),
                            ("event", "Event"),
                            ("publication", "Publication"),
                        ],
                        max_length=20,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=130, null=True)),
                ("payload", models.TextField(blank=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True, db_index=True, default=django.utils.timezone.now, null=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outbox",
                        to="reviews.run",
                    ),
                ),
                (
                    "watch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outbox",
                        to="watches.watch",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="outboxmessage",
            constraint=models.UniqueConstraint(fields=("kind", "key"), name="one_message_per_key"),
        ),
    ]
