"""Where notifications and the digest attach to runs."""

from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from localdost.accounts.models import User
from localdost.accounts.people import password_changed
from reviews.models import Device, Run
from reviews.signals import evidence_added, minute_passed, run_finished


@receiver([run_finished, evidence_added])
def notify_people(run: Run, **details: object) -> None:
    from reviews.features.notifications import digest
    from reviews.features.notifications.rules import notification_for
    from reviews.features.notifications.sending import notify
    from reviews.features.runs.evidence import assessed

    # Read afresh and under the subject's lock, so that the last of two writers leaves the digest right.
    with transaction.atomic():
        ended = Run.objects.filter(pk=run.pk, subject__latest_run=run).exclude(state__in=Run.ACTIVE)
        latest = ended.select_related("watch", "subject").select_for_update(of=["subject"]).first()
        if not latest:
            return
        review = assessed(latest)
        digest.record(latest, review)
        is_settled = latest.status != "testing" and not latest.subject.closed_at
        if review and is_settled and (news := notification_for(latest, review)):
            notify(news, Device.objects.all())


@receiver(minute_passed)
def send_digest(**details: object) -> None:
    if Device.objects.exists():
        from reviews.features.notifications.digest import push_yesterday

        push_yesterday()


@receiver(user_logged_out)
def forget_browser(request: HttpRequest, **details: object) -> None:
    """The next person at this browser must not read its notifications."""
    from reviews.features.notifications.devices import this_browser

    this_browser(request).delete()


@receiver(user_logged_in)
def recognise_browser(request: HttpRequest, user: User, **details: object) -> None:
    from reviews.features.notifications.devices import resume_browser

    resume_browser(request, user)


@receiver(password_changed)
def forget_other_browsers(user: User, request: HttpRequest | None, **details: object) -> None:
    from reviews.features.notifications.devices import forget_browsers

    forget_browsers(user, but=request)
