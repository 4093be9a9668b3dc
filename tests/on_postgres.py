"""`pytest -p tests.on_postgres` starts a PostgreSQL, and runs on it the tests that use the database."""

import atexit
import os
from contextlib import ExitStack

from django.db import connection

from tests.support.postgres import running_postgres

server = ExitStack()
atexit.register(server.close)
os.environ["DATABASE_URL"] = server.enter_context(running_postgres())


def pytest_sessionstart():
    assert connection.vendor == "postgresql"
    # Django has read it by now. A command that a test starts keeps a database of its own.
    del os.environ["DATABASE_URL"]


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if _uses_database(item)]


def _uses_database(item):
    return item.get_closest_marker("django_db") or {"db", "transactional_db"}.intersection(item.fixturenames)
