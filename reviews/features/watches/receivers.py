"""Starts and cancels reviews, and polls folders and git URLs, on the signals of watches."""

from django.db.models.signals import post_save
from django.dispatch import receiver

from reviews.features.runs.service import close_subject, request_run
from reviews.features.watches.polling import poll_branches
from reviews.jobs.trials import queue_first_trial
from watches.models import GitHubLink, Watch
from watches.signals import poll_due, subject_closed, triggered
from watches.triggers import Trigger


@receiver(triggered)
def queue_review(watch: Watch, trigger: Trigger, **details: object) -> None:
    request_run(watch, trigger)


@receiver(subject_closed)
def cancel_reviews(watch: Watch, key: str, is_merged: bool, **details: object) -> None:
    close_subject(watch, key, is_merged)


@receiver(post_save, sender=GitHubLink)
def try_github_repository(instance: GitHubLink, created: bool, raw: bool, **details: object) -> None:
    if created and not raw:
        queue_first_trial(instance.watch)


@receiver(poll_due)
def look_for_commits(watch: Watch, **details: object) -> None:
    if watch.source in (Watch.Source.LOCAL, Watch.Source.GIT):
        poll_branches(watch)
