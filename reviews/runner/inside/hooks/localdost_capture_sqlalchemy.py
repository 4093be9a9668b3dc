"""Counts SQLAlchemy's queries, and takes back those of a request that the test did not send."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import re
import sys
from typing import Any, Iterator

from localdost_capture_exchanges import SAFE_METHODS, Exchange, note_query
from localdost_capture_undo import undo
from localdost_traces import wrap

DRIVERS = ("sqlite3", "psycopg")  # those that are known to keep to a savepoint
READS = re.compile(r"(?i)\s*(SELECT|PRAGMA|SHOW|SET|BEGIN|SAVEPOINT|RELEASE|ROLLBACK)\b")
RIGHTS = re.compile(r"(?i)admin|super|staff|owner|moderator|manager")
MAX_USERS = 20


class State:
    has_savepoints = False  # of the database that was last used
    engine: Any = None  # likewise
    trials: list[Trial] = []


class Trial:
    def __init__(self) -> None:
        self.connections: dict[Any, bool] = {}  # whether each was outside a transaction
        self.to_close: list[Any] = []
        self.shared = {session: [*session.identity_map.values()] for session in _sessions()}
        self.flushed: set[Any] = set()

    def join(self, connection: Any) -> None:
        if connection not in self.connections:
            is_open = (
                connection.in_transaction
                if hasattr(connection, "in_transaction")
                else connection.info.transaction_status
            )
            connection.cursor().execute("SAVEPOINT localdost")
            self.connections[connection] = not is_open

    def end(self) -> None:
        for connection, was_idle in self.connections.items():
            if was_idle:
                connection.rollback()
            else:
                connection.cursor().execute("ROLLBACK TO SAVEPOINT localdost")
                connection.cursor().execute("RELEASE SAVEPOINT localdost")
        for connection in self.to_close:
            connection.close()
        for session, before in self.shared.items():
            if session in self.flushed or not _is_clean(session):
                _forget(session, before)


def _sessions() -> list[Any]:
    return [*getattr(sys.modules.get("sqlalchemy.orm.session"), "_sessions", {}).values()]


def _is_clean(session: Any) -> bool:
    return not (session.new or session.deleted or session.dirty)


def _forget(session: Any, before: list[Any]) -> None:
    """Brings a session that the test shares with the app back to the objects that it had."""
    orm, known = sys.modules["sqlalchemy.orm"], set(map(id, before))
    for each in [*session]:
        if id(each) not in known and each in session:
            session.expunge(each)
    for each in before:
        if each not in session:
            orm.make_transient(each)
            orm.make_transient_to_detached(each)
        session.add(each)
    session.expire_all()


def can_undo(method: str) -> bool:
    return (method in SAFE_METHODS or State.has_savepoints) and all(map(_is_clean, _sessions()))


@contextlib.contextmanager
def _undone() -> Iterator[None]:
    State.trials.append(Trial())
    try:
        yield
    finally:
        State.trials.pop().end()


def follow_engines(sqlalchemy: Any) -> None:
    undo.libraries.append(_undone)

    @sqlalchemy.event.listens_for(sqlalchemy.engine.Engine, "before_cursor_execute")
    def execute(connection: Any, cursor: Any, statement: str, *_: Any) -> None:
        note_query(statement)
        raw = _driver_connection(connection.connection)
        is_known = type(raw).__module__.startswith(DRIVERS) and getattr(raw, "autocommit", False) is not True
        State.has_savepoints, State.engine = is_known, connection.engine
        if State.trials and is_known:
            State.trials[-1].join(raw)
        elif State.trials and not READS.match(statement):
            undo.was_cut_short = True
            raise PermissionError("This write could not be undone.")

    def end_transaction(original: Any, dialect: Any, connection: Any) -> None:
        raw = _driver_connection(connection)
        if not State.trials or not type(raw).__module__.startswith(DRIVERS):
            original(dialect, connection)
        elif original.__name__ == "do_close":
            State.trials[0].to_close.append(raw)

    Exchange.has_database = True
    for name in ("do_commit", "do_rollback", "do_close"):
        wrap(sqlalchemy.engine.default.DefaultDialect, name)(end_transaction)


def _driver_connection(pooled: Any) -> Any:
    return getattr(pooled, "dbapi_connection", None) or getattr(pooled, "connection", pooled)


def follow_sessions(module: Any) -> None:
    def is_shared(session: Any) -> bool:
        return bool(State.trials) and session in State.trials[0].shared

    def end_transaction(original: Any, session: Any, *args: Any, **options: Any) -> None:
        if not is_shared(session):
            original(session, *args, **options)
        elif original.__name__ == "commit":
            session.flush()

    for name in ("commit", "rollback", "close"):
        wrap(module.Session, name)(end_transaction)

    @wrap(module.Session, "_flush")
    def flush(original: Any, session: Any, *args: Any, **options: Any) -> None:
        if is_shared(session):
            State.trials[-1].flushed.add(session)
        original(session, *args, **options)


def other_user(user: Any) -> str | None:
    """The id, for Flask-Login, of the one with the fewest signs of rights. Of equals, the last."""
    state = getattr(user, "_sa_instance_state", None)
    if state is None or not (state.session or State.engine):
        return None
    columns = [column.key for column in state.mapper.column_attrs]

    def rights(other: Any) -> int:
        values = {name: getattr(other, name) for name in columns}
        roles = [value for name, value in values.items() if "role" in name] + [*getattr(other, "roles", ())]
        flags = [name for name, value in values.items() if value is True]
        return sum(bool(RIGHTS.search(str(getattr(each, "name", each)))) for each in flags + roles)

    with contextlib.ExitStack() as stack:
        # The app may have closed the session in which it has just loaded the user.
        session = state.session or stack.enter_context(
            contextlib.closing(sys.modules["sqlalchemy.orm"].Session(State.engine))
        )
        users = session.query(type(user)).order_by(*(key.desc() for key in state.mapper.primary_key))
        others = [
            each for each in users.limit(MAX_USERS) if each.get_id() != user.get_id() and each.is_active
        ]
        return min(others, key=rights).get_id() if others else None
