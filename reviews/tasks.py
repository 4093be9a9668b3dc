"""What the queues run. Each task takes ids, and is safe to run twice."""

from reviews.services.polling import poll as poll_watch
from reviews.services.polling import queue_poll
from reviews.services.reviewing import review_run
from reviews.services.sweeper import sweep
from reviews.services.testruns.sweeper import remove_leftovers
from reviews.signals import minute_passed
from watches.health import claim_due_polls
from watches.models import Watch


def review(run_id: int) -> None:
    review_run(run_id)


def run_tests(job_id: int) -> None:
    from reviews.services.testruns.working import run_job

    run_job(job_id)


def poll(watch_id: int) -> None:
    if watch := Watch.objects.filter(pk=watch_id).first():
        poll_watch(watch)


def every_minute() -> None:
    sweep()
    remove_leftovers()
    for watch_id in claim_due_polls():
        queue_poll(watch_id)
    minute_passed.send_robust(None)
