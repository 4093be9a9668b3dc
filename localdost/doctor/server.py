"""What a server needs. Of GitHub it asks the stored connections, and no other."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from localdost.base.environment import redis_url
from localdost.base.errors import SetupError
from localdost.doctor import Diagnosis, State
from localdost.server.startup import database_errors, load_django
from reviews.engine.errors import InputError

if TYPE_CHECKING:
    from watches.models import GitHubConnection

TITLE = "Server"


def checks() -> Iterator[Diagnosis]:
    with database_errors():
        load_django()
        yield _artifacts()
        if redis_url():
            yield _redis()
        yield (database := _database())
        if database.state != "ready":
            return
        from watches.models import GitHubConnection, Watch

        yield from _peers()
        yield _worker()
        connections = [_github(connection) for connection in GitHubConnection.objects.all()]
        yield from connections or [Diagnosis("GitHub", "off", "Connect it under Watches, Add a watch.")]
        for watch in Watch.objects.filter(paused=False).exclude(error=""):
            yield Diagnosis("watch", "broken", f"{watch.name}: {watch.error}")


def _database() -> Diagnosis:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    if connection.vendor == "sqlite" and not os.path.exists(connection.settings_dict["NAME"]):
        return Diagnosis("database", "off", "There is none yet. `localdost serve` makes it.")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return Diagnosis("database", "off", "Its tables are not up to date. `localdost serve` migrates them.")
    return Diagnosis("database", "ready", connection.display_name)


def _artifacts() -> Diagnosis:
    from localdost.base.storage import check_store, store_location

    try:
        check_store()
    except SetupError as error:
        return Diagnosis("artifacts", "broken", str(error))
    return Diagnosis("artifacts", "ready", f"{store_location()} can be written and read.")


def _redis() -> Diagnosis:
    from localdost.base.queue import messages_waiting

    if messages_waiting("chores") is None:
        return Diagnosis("Redis", "broken", "It does not answer. Start it, or check REDIS_URL.")
    return Diagnosis("Redis", "ready", "It answers.")


def _peers() -> Iterator[Diagnosis]:
    from localdost.server.peers import check_peers

    try:
        check_peers()
    except (InputError, SetupError) as error:
        yield Diagnosis("machines", "broken", str(error))


def _worker() -> Diagnosis:
    from localdost.base.queue import QUEUES
    from reviews.features.operations.monitoring import longest_waits, queues_without_worker

    idle = queues_without_worker()
    if not idle:
        return Diagnosis("worker", "ready", "Each queue had one within the last three minutes.")
    if len(idle) < len(QUEUES):
        options = " ".join(f"--queue {queue}" for queue in idle)
        return Diagnosis("worker", "broken", f"A queue has none. Start `localdost worker {options}`.")
    state: State = "broken" if any(longest_waits().values()) else "off"
    return Diagnosis("worker", state, "None is running. Start `localdost serve` or `localdost worker`.")


def _github(connection: "GitHubConnection") -> Diagnosis:
    from reviews.engine.wording import count
    from watches.connections import repositories_of
    from watches.forges.github.errors import GitHubError

    try:
        reached = count(len(repositories_of(connection)), "repository", "repositories")
    except GitHubError as error:
        return Diagnosis("GitHub", "broken", f"{connection}: {error}")
    return Diagnosis("GitHub", "ready", f"{connection} reaches {reached}.")
