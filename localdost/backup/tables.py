"""Rows out of one database and into another, of either kind.

The models come from the migrations that the data has had, so a backup changes nothing in the database,
and a later release can load it and then migrate it.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.functions import Cast

from localdost.base.encrypted import EncryptedTextField
from reviews.engine.errors import InputError
from reviews.models import StoredArtifact

Migration = tuple[str, str]
Model = type[models.Model]

# Django fills the first two by itself, the sweeper queues waiting work again, and people sign in again.
APPS_LEFT_OUT = ("auth", "contenttypes", "django_q", "sessions")
HEARTBEATS = ("reviews.WorkerHeartbeat", "reviews.Pulse")  # the second was its name in 0.1.0
ROWS_AT_ONCE = 200


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def saved_models(migrations: list[Migration]) -> list[Model]:
    return [model for model in _models(migrations) if model._meta.app_label not in APPS_LEFT_OUT]


def check_known(migrations: list[Migration]) -> None:
    if any(app not in APPS_LEFT_OUT for app, _ in set(migrations).difference(_loader().disk_migrations)):
        raise InputError("This data comes from a newer localdost. Upgrade this installation first.")


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)


def _models(migrations: list[Migration]) -> list[Model]:
    check_known(migrations)
    # django-q2 has squashed migrations, whose parts are recorded but are not in the graph.
    return _models_after(tuple(migration for migration in migrations if migration in _loader().graph.nodes))


@cache
def _models_after(migrations: tuple[Migration, ...]) -> list[Model]:
    apps = _loader().project_state(list(migrations)).apps
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def artifact_names(migrations: list[Migration]) -> set[str]:
    """From the rows, because the store may also hold files that are not ours."""
    return {
        StoredArtifact(run_id=run, name=name).location
        for model in _models(migrations)
        if model._meta.label == StoredArtifact._meta.label
        for run, name in model._base_manager.values_list("run", "name")
    }


def has_rows() -> bool:
    """A worker leaves its heartbeat as soon as it starts, which is no sign of somebody's data."""
    filled = (model for model in saved_models(applied_migrations()) if model._base_manager.exists())
    return any(model._meta.label not in HEARTBEATS for model in filled)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees one moment. atomic() would take SQLite's write lock, and hold up the server."""
    with connection.cursor() as cursor:
        is_postgres = connection.vendor == "postgresql"
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if is_postgres else "BEGIN")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(model: Model) -> Iterator[bytes]:
    """A line for each row. Credentials stay encrypted."""
    fields = model._meta.concrete_fields
    columns = [
        Cast(field.attname, models.TextField()) if isinstance(field, EncryptedTextField) else field.attname
        for field in fields
    ]
    for values in model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE):
        row = {field.column: value for field, value in zip(fields, values, strict=True)}
        yield json.dumps(row, default=str).encode() + b"\n"


@contextmanager
def replacing_tables(migrations: list[Migration]) -> Iterator[list[Model]]:
    """Gives empty tables as these migrations made them. If the block fails, the old ones are back whole."""
    filled = saved_models(migrations)
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            for model in _models(applied_migrations()):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(model._meta.db_table)})
        recorder = MigrationRecorder(connection)
        recorder.ensure_schema()
        recorder.flush()
        executor = MigrationExecutor(connection)
        newest = {app: (app, name) for app, name in sorted(migrations) if app not in APPS_LEFT_OUT}
        executor.migrate(list(newest.values()))
        connection.check_constraints()  # on PostgreSQL, this defers those that a migration made immediate
        yield filled
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), filled):
                cursor.execute(statement)


def load(model: Model, lines: Iterable[bytes]) -> None:
    """In SQL, since saving through a model would stamp new times and encrypt credentials twice."""
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        cursor.executemany(insert, (row_of(model, line) for line in lines))  # type: ignore[arg-type]


def row_of(model: Model, line: bytes) -> list[Any]:
    row = json.loads(line)
    return [_stored(field, row[field.column]) for field in model._meta.concrete_fields]


def _stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    if isinstance(field, EncryptedTextField):
        return value
    if connection.vendor == "postgresql":
        value = _fit_for_postgres(value)
    return field.get_db_prep_save(field.to_python(value), connection)


def _fit_for_postgres(value: Any) -> Any:
    """SQLite holds a NUL in text, and half a surrogate pair in JSON. PostgreSQL holds neither."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd").encode(errors="replace").decode()
    if isinstance(value, list):
        return [_fit_for_postgres(item) for item in value]
    if isinstance(value, dict):
        return {_fit_for_postgres(name): _fit_for_postgres(item) for name, item in value.items()}
    return value
