"""A lock that holds across all the machines of one installation."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections

from localdost.base.locks import locked
from localdost.base.paths import home

# So that PostgreSQL frees the lock of a machine that has lost power within a minute, and no other.
SESSION = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET statement_timeout = 0; SET lock_timeout = 0
"""


@contextmanager
def exclusive(name: str, wait: bool = True) -> Iterator[bool]:
    """Yields whether it has the lock, which is freed when its process dies. Take it outside a transaction."""
    is_postgres = connection.vendor == "postgresql"  # all who share an SQLite file share its folder
    with _in_postgres(name, wait) if is_postgres else locked(home(f"{name}.lock"), wait) as is_ours:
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
