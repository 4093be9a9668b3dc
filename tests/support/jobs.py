"""Ways to step into a job's life."""

from datetime import timedelta

import pytest
from django.utils import timezone


def go_silent(job):
    type(job).objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))


@pytest.fixture
def half_way(monkeypatch):
    """Takes a function of the run, which each review then calls between its scripts and its reader."""

    def plant(act):
        monkeypatch.setattr(
            "reviews.features.reviewing.working.start_with_review", lambda run, analysis: act(run)
        )

    return plant


@pytest.fixture
def listen():
    connected = []

    def connect(signal, receiver):
        signal.connect(receiver, weak=False)
        connected.append((signal, receiver))

    yield connect
    for signal, receiver in connected:
        signal.disconnect(receiver)
