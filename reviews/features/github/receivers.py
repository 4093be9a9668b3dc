"""Where GitHub attaches to watches and runs. Only a worker's paths load the services."""

from typing import TYPE_CHECKING

from django.dispatch import receiver

from reviews.engine.errors import InputError
from reviews.features.publishing.requests import request_publication
from reviews.jobs import outbox
from reviews.models import Run
from reviews.signals import evidence_added, minute_passed, run_finished, run_queued
from watches.forges.github.errors import GitHubError
from watches.models import GitHubLink, Watch
from watches.signals import events_received, picked_again, poll_due, removing

if TYPE_CHECKING:
    from watches.forges.github.events import Event


@receiver([run_queued, evidence_added])
def publish_change(run: Run, **details: object) -> None:
    request_publication(run)


@receiver(run_finished)
def publish_result(run: Run, **details: object) -> None:
    if run.state == Run.State.DONE and run.watch.source == Watch.Source.GITHUB:
        from watches.forges.github.events import CiFinished
        from watches.inbox import deliver

        deliver(run.watch.github, [CiFinished(commit=run.head_commit)])  # CI may have ended first
    request_publication(run)


@receiver(events_received)
def store_events(link: GitHubLink, events: "list[Event]", key: str, **details: object) -> None:
    payloads = (event.model_dump_json() for event in events)
    outbox.add(outbox.Kind.EVENT, *payloads, key=f"{link.pk}:{key}" if key else None, watch_id=link.pk)


@receiver(picked_again)
def change_connection(link: GitHubLink, picked: GitHubLink, **details: object) -> None:
    from reviews.features.github.disconnecting import switch_connection

    switch_connection(link, picked)


@receiver(removing)
def leave_github(watch: Watch, **details: object) -> str:
    if not (link := GitHubLink.objects.filter(pk=watch.pk).first()):
        return ""
    from reviews.features.github.disconnecting import end_checks

    return end_checks(link)


@receiver(poll_due)
def poll_github(watch: Watch, **details: object) -> None:
    if watch.source == Watch.Source.GITHUB:
        from reviews.features.github.maintenance import poll

        try:
            poll(watch.github)
        except GitHubError as error:
            raise InputError(str(error)) from None


@receiver(minute_passed)
def finish_checks(**details: object) -> None:
    if GitHubLink.objects.exists():
        from reviews.features.github.maintenance import finish_pending_checks

        finish_pending_checks()
