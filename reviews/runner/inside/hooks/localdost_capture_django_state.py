"""Django's state that outlives a request: its databases, caches and signals."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import collections
import contextlib
import sys
from typing import Any, Iterator

from localdost_capture_exchanges import Exchange, note_query
from localdost_capture_undo import undo
from localdost_captures import guarded
from localdost_traces import recorder, wrap

SEQUENCES = "SELECT format('%I.%I', schemaname, sequencename), last_value, start_value FROM pg_sequences"


def follow_queries(utils: Any) -> None:
    @wrap(utils.CursorWrapper, "_execute_with_wrappers")
    def execute(original: Any, cursor: Any, sql: Any, *args: Any, **options: Any) -> Any:
        Exchange.has_database = True
        note_query(sql)
        return original(cursor, sql, *args, **options)


def connections() -> list[Any]:
    """Those that the running test may use."""
    from django.db import connections as known

    def is_usable(connection: Any) -> bool:
        guard = connection.ensure_connection
        is_blocked = "pytest_django" in str(getattr(guard, "__module__", "")) or (
            "cursor" in vars(connection) and type(connection.cursor).__name__ == "_DatabaseFailure"
        )
        return connection.connection is not None and not is_blocked

    return [*filter(is_usable, known.all())]


@contextlib.contextmanager
def unseen() -> Iterator[None]:
    """Keeps queries from a test that counts them."""
    before = [(each, each.queries_log, each.execute_wrappers) for each in connections()]
    for connection, log, _ in before:
        connection.queries_log, connection.execute_wrappers = collections.deque(maxlen=log.maxlen), []
    try:
        yield
    finally:
        for connection, log, wrappers in before:
            connection.queries_log, connection.execute_wrappers = log, wrappers


@contextlib.contextmanager
def undone(keeps: Any) -> Iterator[None]:
    """`keeps` is the one receiver that still hears of exceptions."""
    from django.core.signals import got_request_exception, request_finished, request_started
    from django.db import transaction
    from django.test.signals import template_rendered

    for signal in (template_rendered, got_request_exception):
        undo.replace(signal, "receivers", [])
    got_request_exception.connect(keeps)
    for signal in (request_started, request_finished):  # Django's client connects what another took off
        undo.replace(signal, "receivers", [*signal.receivers])
    with unseen(), contextlib.ExitStack() as steps:
        for cache in _caches():
            steps.callback(_refill, cache, {key: _copy(value) for key, value in cache.items()})
        for connection in connections():
            steps.callback(_restore_sequences, connection, _sequences(connection))
            block: Any = transaction.atomic(connection.alias)
            block._from_testcase = True  # a view's durable block may then be inside it
            steps.enter_context(block)
            steps.callback(transaction.set_rollback, True, connection.alias)
        yield


def _copy(value: Any) -> Any:
    return dict(value) if isinstance(value, dict) else value


def _refill(cache: dict[Any, Any], content: dict[Any, Any]) -> None:
    cache.clear()
    cache.update(content)


def _row_caches() -> list[dict[Any, Any]]:
    types = getattr(sys.modules.get("django.contrib.contenttypes.models"), "ContentType", None)
    sites = getattr(sys.modules.get("django.contrib.sites.models"), "SITE_CACHE", {})
    return [sites, types.objects._cache if types else {}]


def _caches() -> list[dict[Any, Any]]:
    from django.conf import settings
    from django.core.cache import caches

    local: list[Any] = [caches[name] for name, each in settings.CACHES.items() if "LocMem" in each["BACKEND"]]
    return [*_row_caches(), *(part for cache in local for part in (cache._cache, cache._expire_info))]


def _sequences(connection: Any) -> set[Any]:
    """PostgreSQL does not roll them back, so ids would depend on what ran before."""
    if connection.vendor != "postgresql" or connection.connection is None or connection.needs_rollback:
        return set()
    with connection.connection.cursor() as cursor:
        cursor.execute(SEQUENCES)
        return set(cursor.fetchall())


def _restore_sequences(connection: Any, before: set[Any]) -> None:
    now = _sequences(connection) if before else set()
    names = {name for name, _, _ in now}
    for name, last, first in before - now:
        if name in names:
            with connection.connection.cursor() as cursor:
                cursor.execute("SELECT setval(%s, %s, %s)", [name, last or first, last is not None])


def follow_test_cases(testcases: Any) -> None:
    enter, roll_back = (
        vars(testcases.TestCase)[name].__func__ for name in ("_enter_atomics", "_rollback_atomics")
    )
    sequences: dict[Any, set[Any]] = {}

    def enter_atomics(cls: Any) -> Any:
        atomics = enter(cls)
        forget_rows()
        with guarded("Reading the database's sequences"):
            sequences.update(
                {block: _sequences(testcases.connections[name]) for name, block in atomics.items()}
            )
        return atomics

    def rollback_atomics(cls: Any, atomics: Any) -> None:
        roll_back(cls, atomics)
        with guarded("Restoring the database's sequences"):
            for name, block in atomics.items():
                _restore_sequences(testcases.connections[name], sequences.pop(block, set()))

    def forget_rows() -> None:
        """Or only the first test to need one would make its query."""
        for cache in _row_caches():
            cache.clear()

    testcases.TestCase._enter_atomics = classmethod(enter_atomics)
    testcases.TestCase._rollback_atomics = classmethod(rollback_atomics)
    recorder.on_switch.append(forget_rows)
