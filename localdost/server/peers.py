"""Keeps out a machine that is set up unlike the others on its PostgreSQL database.

With other keys it would swallow their messages, and with another store it would keep artifacts that nobody
finds. Each machine holds a shared advisory lock for each trait, and reads the others' from pg_locks.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

from localdost.base.environment import redis_url
from localdost.base.exclusive import SESSION, exclusive
from localdost.base.keys import shared_keys
from localdost.base.paths import home
from reviews.engine.errors import InputError

RENEW_SECONDS = 15  # a restart of PostgreSQL frees the locks
KEYS = "their keys"
HELD = """
    SELECT objid::bigint FROM pg_locks JOIN pg_database ON database = pg_database.oid
    WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 2 AND classid::bigint = %s
"""


class Trait(NamedTuple):
    name: str
    value: str
    advice: str


def check_peers() -> None:
    if connection.vendor == "postgresql":
        for trait in _traits():
            if _held(trait.name) - {_number(trait.value)}:
                differ = f"This machine and another that uses its database differ in {trait.name}."
                raise InputError(f"{differ} {trait.advice}")


def check_no_peers() -> None:
    if connection.vendor == "postgresql" and _held(KEYS):
        raise InputError("A server or a worker on another machine is using this database. Stop it first.")


def join_peers() -> None:
    """For the rest of this process's life."""
    if connection.vendor == "postgresql":
        with exclusive("migrate"):  # two machines may start together
            check_peers()
            tried = threading.Event()
            threading.Thread(target=_hold, args=(_traits(), tried.set), daemon=True).start()
            tried.wait()


def _traits() -> list[Trait]:
    copy = f"Copy the keys folder of the first machine to the others. Here it is {home('keys')}."
    # A host or a mount point may have another name on each machine, so only their use is compared.
    used = {"REDIS_URL": redis_url(), "LOCALDOST_ARTIFACTS": settings.LOCALDOST_ARTIFACTS}
    return [
        Trait(KEYS, " ".join(shared_keys()), copy),
        *(
            Trait(name, str(bool(given)), "Set it on all of them, or on none.")
            for name, given in used.items()
        ),
    ]


def _number(text: str) -> int:
    return int.from_bytes(hashlib.sha256(f"localdost {text}".encode()).digest()[:4]) >> 1


def _held(name: str) -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute(HELD, [_number(name)])
        return {value for (value,) in cursor.fetchall()}


def _hold(traits: list[Trait], tell: Callable[[], None]) -> None:
    while True:
        # The workers report a database that is away.
        with suppress(Error), closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
            with own.cursor() as cursor:
                cursor.execute(SESSION)
                for trait in traits:
                    lock = [_number(trait.name), _number(trait.value)]
                    cursor.execute("SELECT pg_advisory_lock_shared(%s::int, %s::int)", lock)
            tell()
            while own.is_usable():
                time.sleep(RENEW_SECONDS)
        tell()
        time.sleep(RENEW_SECONDS)
