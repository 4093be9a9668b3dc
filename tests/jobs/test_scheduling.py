from itertools import count

import pytest

from reviews.jobs.lifecycle import end
from reviews.jobs.scheduling import claim_next
from reviews.models import Run, TestJob
from watches.models import Watch

pytestmark = pytest.mark.django_db
NUMBERS = count()


@pytest.fixture(params=["reviews", "tests"])
def queue(request):
    return request.param


def add(queue, names):
    """A job for each letter, which names its watch."""
    for name in names:
        watch, _ = Watch.objects.get_or_create(name=name, location=name)
        subject = watch.subjects.create(key=f"pr:{next(NUMBERS)}")
        run = Run.objects.create(watch=watch, subject=subject, state="done" if queue == "tests" else "queued")
        if queue == "tests":
            TestJob.objects.create(run=run)


def take(queue, times, finish=True):
    names = ""
    for _ in range(times):
        _, job = claim_next(queue)
        names += getattr(job, "run", job).watch.name
        if finish:
            end(job.held, "done")
    return names


def test_watches_take_turns_however_much_one_has_queued(queue):
    add(queue, "aaaaabbc")
    assert take(queue, 8) == "abcabaaa"


def test_a_stream_of_small_watches_does_not_starve_the_busy_one(queue):
    add(queue, "aaaa")
    served = ""
    for _ in range(3):
        add(queue, "bc")
        served += take(queue, 3)
    assert served == "abcabcabc"


def test_a_watch_that_holds_a_worker_waits_behind_those_that_hold_none(queue):
    add(queue, "aabbb")
    assert take(queue, 1, finish=False) + take(queue, 4) == "abbba"
