"""What holds for every kind of message."""

import sys
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ

from localdost.base.queue import enqueue
from localdost.server.dispatcher import TaskSource
from reviews.jobs import outbox
from reviews.models import OutboxMessage

PUSH = outbox.Kind.PUSH
pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def handled_by(monkeypatch):
    return lambda handler: monkeypatch.setattr("reviews.features.notifications.sending.push", handler)


def test_a_message_stands_or_falls_with_its_transaction():
    with transaction.atomic():
        outbox.add(PUSH, "news")
        transaction.set_rollback(True)
    assert (OutboxMessage.objects.count(), OrmQ.objects.count()) == (0, 0)


def test_of_two_workers_that_read_a_message_one_delivers_it(handled_by):
    delivered = []
    outbox.add(PUSH, "news")
    first, second = OutboxMessage.objects.get(), OutboxMessage.objects.get()
    handled_by(lambda message: (delivered.append(message), message is first and outbox.attempt(second)))
    outbox.attempt(first)
    assert (len(delivered), OutboxMessage.objects.count()) == (1, 0)


def test_a_message_outlives_a_worker_that_dies_and_a_broker_that_forgets(handled_by, work):
    handled_by(lambda message: sys.exit())
    outbox.add(PUSH, "news")
    with pytest.raises(SystemExit):
        work()
    assert OutboxMessage.objects.get().due_at > timezone.now() + timedelta(minutes=1)

    handled_by(lambda message: None)
    OutboxMessage.objects.update(due_at=timezone.now())
    outbox.sweep()
    work()
    assert not OutboxMessage.objects.exists()


def test_requests_with_one_key_merge_but_one_during_the_delivery_is_not_lost(handled_by, work):
    delivered = []

    def deliver(message):
        delivered.append(message.payload)
        if len(delivered) == 1:
            outbox.add(PUSH, "third", key="one")

    handled_by(deliver)
    outbox.add(PUSH, "first", key="one")
    outbox.add(PUSH, "second", key="one")
    work()
    assert delivered == ["second", "third"]


def test_only_old_keys_are_forgotten():
    old = timezone.now() - outbox.KEEP_KEYS
    OutboxMessage.objects.create(kind="event", key="old", due_at=None, created_at=old)
    OutboxMessage.objects.create(kind="event", key="new", due_at=None)
    OutboxMessage.objects.create(kind="event", key="waiting", created_at=old)
    outbox.sweep()
    assert {message.key for message in OutboxMessage.objects.all()} == {"new", "waiting"}


def test_a_task_that_an_earlier_release_queued_under_another_name_is_dropped(monkeypatch):
    monkeypatch.setattr("faulthandler.dump_traceback_later", lambda *args, **options: None)
    enqueue("reviews.services.github.turn.take_turn", 1, queue="chores")
    outbox.wake(None)
    tasks = TaskSource("chores")
    assert (tasks.get()["func"], tasks.get()) == ("reviews.tasks.deliver", "STOP")
