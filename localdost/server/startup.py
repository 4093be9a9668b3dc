"""What a command does before it uses the database."""

import os
from datetime import timedelta

from localdost.locks import locked
from localdost.paths import home
from reviews.engine.errors import InputError


def load_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "localdost.settings"
    django.setup()


def prepare_database() -> None:
    """Loads Django and brings the tables up to date."""
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import OperationalError

    try:
        load_django()
        with locked(home("migrate.lock")):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except (ImproperlyConfigured, OperationalError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"The database could not be opened: {cause}. Check DATABASE_URL.") from None
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be used: {error.strerror}. Check LOCALDOST_HOME."
        ) from None


def prepare_queues() -> None:
    from django_q.models import Schedule

    from reviews.services.sweeper import sweep

    Schedule.objects.update_or_create(
        name="every minute",
        defaults={
            "func": "reviews.tasks.every_minute",
            "schedule_type": Schedule.MINUTES,
            "minutes": 1,
            "cluster": "chores",
        },
    )
    # A task that a stopped worker had fetched would otherwise wait out its lease.
    sweep(requeue_after=timedelta(0))


def queue_names() -> list[str]:
    from django.conf import settings

    return [settings.Q_CLUSTER["name"], *settings.Q_CLUSTER["ALT_CLUSTERS"]]
