"""A lock that holds across all the machines of one installation."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections

from localdost.locks import locked
from localdost.paths import home

# So that PostgreSQL frees the lock of a machine that has lost power within a minute, and no other.
SESSION = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET statement_timeout = 0; SET lock_timeout = 0
"""


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """Waits for the lock, which is freed when its process dies. Take it outside any transaction."""
    if connection.vendor != "postgresql":  # all who share an SQLite file share its folder
        with locked(home(f"{name}.lock")):
            yield
        return
    # The lock lasts as long as its connection, and Django closes the usual one when it grows old.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        with own.cursor() as cursor:
            cursor.execute(SESSION)
            cursor.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [f"localdost {name}"])
        yield
