"""What a command does before it uses the database."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from reviews.engine.errors import InputError

MINUTE_SCHEDULE = "every minute"
OBJECTS_PER_COLLECTION = 2000  # with the command line's own threshold, migrations leave 35 MB of garbage


def load_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "localdost.settings"
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    django.setup()


@contextmanager
def database_errors() -> Iterator[None]:
    """Turns a database or a data folder that cannot be used into one line."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    try:
        yield
    except (ImproperlyConfigured, DatabaseError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"The database could not be opened: {cause}. Check DATABASE_URL.") from None
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be used: {error.strerror}. Check LOCALDOST_HOME."
        ) from None


def prepare_database() -> None:
    """Loads Django and brings the tables up to date."""
    from django.core.management import call_command

    with database_errors():
        load_django()
        from localdost.base.exclusive import exclusive

        with exclusive("migrate"):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def prepare_queues() -> None:
    from django_q.models import Schedule

    from localdost.base.exclusive import exclusive
    from localdost.server.peers import join_peers
    from reviews.jobs.sweeper import sweep

    timing = {"schedule_type": Schedule.MINUTES, "minutes": 1}
    with database_errors():
        join_peers()
        with exclusive("migrate"):  # a schedule's name is not unique, and two machines may start together
            Schedule.objects.update_or_create(
                name=MINUTE_SCHEDULE,
                defaults={"func": "reviews.tasks.every_minute", "cluster": "chores", **timing},
            )
        sweep()  # what a stopped worker had fetched need not wait for the first minute
