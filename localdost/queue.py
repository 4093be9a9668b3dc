from functools import partial

from django.db import transaction


def enqueue(task: str, *ids: int, queue: str | None = None) -> None:
    """Queues the function at a dotted path once the transaction commits. It may be delivered twice."""
    from django_q.tasks import async_task

    transaction.on_commit(partial(async_task, task, *ids, cluster=queue or "reviews"))
