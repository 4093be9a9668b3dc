"""The database, the worker and GitHub. It reads from the stored GitHub connections, and from no other."""

import os
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from localdost.doctor import Check, State
from localdost.server.startup import database_errors, load_django

if TYPE_CHECKING:
    from watches.models import GitHubConnection

TITLE = "Server"
LONG_WAIT = timedelta(hours=4)  # longer than any one job may hold a worker


def checks() -> Iterator[Check]:
    with database_errors():
        load_django()
        yield (database := _database())
        if database.state != "ready":
            return
        from watches.models import GitHubConnection, Watch

        yield _worker()
        connections = [_github(connection) for connection in GitHubConnection.objects.all()]
        yield from connections or [Check("GitHub", "off", "Connect it under Watches, Add a watch.")]
        for watch in Watch.objects.filter(paused=False).exclude(error=""):
            yield Check("watch", "broken", f"{watch.name}: {watch.error}")


def _database() -> Check:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    if connection.vendor == "sqlite" and not os.path.exists(connection.settings_dict["NAME"]):
        return Check("database", "off", "There is none yet. `localdost serve` makes it.")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return Check("database", "off", "Its tables are not up to date. `localdost serve` migrates them.")
    return Check("database", "ready", connection.display_name)


def _worker() -> Check:
    from reviews.services.monitoring import longest_waits, worker_is_alive

    waits = longest_waits()
    if not worker_is_alive():
        state: State = "broken" if any(waits.values()) else "off"
        return Check("worker", state, "None is running. Start `localdost serve` or `localdost worker`.")
    if stuck := next((queue for queue, wait in waits.items() if wait > LONG_WAIT), None):
        return Check(
            "worker", "broken", f"Work has waited for hours. Start `localdost worker --queue {stuck}`."
        )
    return Check("worker", "ready", "One was running within the last few minutes.")


def _github(connection: "GitHubConnection") -> Check:
    from reviews.engine.wording import count
    from watches.connections import repositories_of
    from watches.github.errors import GitHubError

    try:
        reached = count(len(repositories_of(connection)), "repository", "repositories")
    except GitHubError as error:
        return Check("GitHub", "broken", f"{connection}: {error}")
    return Check("GitHub", "ready", f"{connection} reaches {reached}.")
