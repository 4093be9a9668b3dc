"""Keeps Django's migrated SQLite test database, for runs that the whole suite follows.

Any other run migrates as usual, and refreshes the copy.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
import time
from typing import Any, Callable

from localdost_bytecode import FOLDERS, keep, read, real  # type: ignore[import-not-found]
from localdost_migrations import Inputs, are_unchanged, digest, setup_of  # type: ignore[import-not-found]

MAX_VERSIONS = 4  # an edit is often undone
MAX_SECONDS = 86_400  # a migration may store the time


def install(may_restore: Callable[[], bool]) -> None:
    from django.core import management
    from django.db.backends.base.creation import BaseDatabaseCreation

    create = BaseDatabaseCreation.create_test_db

    @functools.wraps(create)
    def create_test_db(creation: Any, *args: Any, **options: Any) -> Any:
        call_command = management.call_command

        def call(name: Any, *more: Any, **flags: Any) -> Any:
            management.call_command = call_command  # `migrate` comes first
            run = functools.partial(call_command, name, *more, **flags)
            return _migrate(creation.connection, run, may_restore()) if name == "migrate" else run()

        management.call_command = call  # type: ignore[assignment]
        try:
            return create(creation, *args, **options)
        finally:
            management.call_command = call_command

    BaseDatabaseCreation.create_test_db = create_test_db  # type: ignore[method-assign, assignment]


def _migrate(connection: Any, migrate: Callable[[], Any], may_restore: bool) -> None:
    key, known = "", None
    with contextlib.suppress(Exception):  # no fault of ours may be the project's
        key = _key(connection)
        known = _find(key) if key else None
        if known and may_restore:
            _copy(connection, known[0], restore=True)
            print("Restored the migrated test database.", file=sys.stderr)
            return
    watch = Inputs() if key and not known else None
    with watch or contextlib.nullcontext():
        migrate()
    with contextlib.suppress(Exception):
        if inputs := known[1] if known else watch and watch.read():
            draft = f"{FOLDERS[0]}/draft-{real.urandom(8).hex()}"
            _copy(connection, draft, restore=False)
            os.replace(draft, f"{FOLDERS[0]}/{_name(key, inputs)}")
            others = [each for each in _versions(FOLDERS[0], key) if each != inputs]
            keep(f"{key}.json", json.dumps([inputs, *others][:MAX_VERSIONS]).encode())
            for old in others[MAX_VERSIONS - 1 :]:
                os.remove(f"{FOLDERS[0]}/{_name(key, old)}")


def _key(connection: Any) -> str:
    """Empty unless this is the only database, and is new: a migration may write to any other."""
    from django.conf import settings

    is_plain = connection.settings_dict["ENGINE"] == "django.db.backends.sqlite3"
    if not is_plain or len(settings.DATABASES) > 1 or connection.introspection.table_names():
        return ""
    return f"databases-{digest(setup_of(connection))}"


def _name(key: str, inputs: Any) -> str:
    return f"{key}-{digest(inputs)}.sqlite3"


def _find(key: str) -> tuple[str, Any] | None:
    for folder in FOLDERS:
        for inputs in filter(are_unchanged, _versions(folder, key)):
            return f"{folder}/{_name(key, inputs)}", inputs
    return None


def _versions(folder: str, key: str) -> Any:
    """The inputs of each copy, newest first."""
    try:
        return json.loads(read(f"{folder}/{key}.json"))
    except (OSError, ValueError):
        return []


def _copy(connection: Any, file: str, restore: bool) -> None:
    """SQLite copies all or nothing."""
    from urllib.parse import quote

    if restore and (time.time() - os.path.getmtime(file) > MAX_SECONDS or not os.path.getsize(file)):
        raise TimeoutError(file)
    connection.ensure_connection()
    address = f"file:{quote(file)}{'?immutable=1' if restore else ''}"
    with contextlib.closing(connection.Database.connect(address, uri=True)) as kept:
        source, target = (kept, connection.connection) if restore else (connection.connection, kept)
        if connection.connection.in_transaction:  # the copy would wait for its end for ever
            raise BlockingIOError(file)
        source.backup(target)
