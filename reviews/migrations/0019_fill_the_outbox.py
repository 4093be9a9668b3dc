from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.db.migrations.state import StateApps


def pending_work(apps: StateApps) -> Iterator[dict[str, Any]]:
    def rows(label: str) -> Any:
        return apps.get_model(label).objects.order_by("pk")

    def clock(row: Any) -> dict[str, Any]:
        return {"due_at": row.due_at, "attempts": row.attempts, "error": getattr(row, "error", "")}

    for row in rows("reviews.Announcement"):
        yield {"kind": "signal", "payload": row.signal, "run_id": row.run_id, "attempts": 1}
    for row in rows("reviews.PendingPush").select_related("notification"):
        payload = f"{row.notification_id} {row.device_id}"
        yield {"kind": "push", "payload": payload, "watch_id": row.notification.watch_id, **clock(row)}
    for row in rows("reviews.DraftJob").filter(replies=True, owes_answer=True):
        yield {"kind": "drafts_answer", "payload": str(row.pk), "run_id": row.run_id}
    for row in rows("reviews.OutwardAction").filter(replies=True, owes_answer=True):
        yield {"kind": "action_answer", "payload": str(row.pk), "key": str(row.pk), "run_id": row.run_id}
    for row in rows("watches.Delivery"):  # those that are over too, for their keys
        key = f"{row.link_id}:{row.key}" if row.key else None
        event = {"payload": row.event, "key": key, "watch_id": row.link_id, "created_at": row.created_at}
        yield {"kind": "event", **event, **clock(row)}
    for row in rows("reviews.Publication").exclude(due_at=None, error="").select_related("run"):
        of_run = {"key": str(row.pk), "run_id": row.pk, "watch_id": row.run.watch_id}
        yield {"kind": "publication", **of_run, **clock(row)}


def fill(apps: StateApps, schema_editor: object) -> None:
    message = apps.get_model("reviews", "OutboxMessage")
    message.objects.bulk_create((message(**columns) for columns in pending_work(apps)), batch_size=500)


class Migration(migrations.Migration):
    """On its own, since PostgreSQL alters no table in a transaction that has deferred checks."""

    dependencies = [("reviews", "0018_outbox")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
