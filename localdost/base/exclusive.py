"""A lock that holds across all the machines of one installation."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections

from localdost.base.paths import home

# So that PostgreSQL frees the lock of a machine that has lost power within a minute, and no other.
SESSION = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET statement_timeout = 0; SET lock_timeout = 0
"""


@contextmanager
def exclusive(name: str, wait: bool = True) -> Iterator[bool]:
    """Yields whether it has the lock, which is freed when its process dies. Take it outside a transaction."""
    with (_in_postgres if connection.vendor == "postgresql" else _in_a_file)(name, wait) as is_ours:
        yield is_ours


@contextmanager
def _in_postgres(name: str, wait: bool) -> Iterator[bool]:
    # The lock lasts as long as its connection, and Django closes the usual one when it grows old.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        with own.cursor() as cursor:
            cursor.execute(SESSION)
            take = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
            cursor.execute(f"SELECT {take}(hashtextextended(%s, 0))", [f"localdost {name}"])
            is_ours = wait or cursor.fetchone()[0]
        yield is_ours


@contextmanager
def _in_a_file(name: str, wait: bool) -> Iterator[bool]:
    """All who share an SQLite file share its folder."""
    with open(home(f"{name}.lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours
