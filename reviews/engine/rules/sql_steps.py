"""What a migration's SQL does to tables.

A rebuild, as SQLite needs it, creates a table anew, fills it from the old one and puts it in its place.
It counts as the ALTER TABLE with the same effect.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from reviews.engine.change import Change, Snapshot
from reviews.engine.line_numbers import line_finder
from reviews.engine.paths import folder_of, name_of
from reviews.engine.rules.schema_steps import Action, SchemaStep, forward_text, prisma_columns
from reviews.engine.rules.sql_tables import (
    FLAGS,
    NAME,
    Column,
    Columns,
    SqlStatement,
    Tables,
    apply,
    bracketed,
    columns_of,
    listed,
    normalised,
    read_column,
    statements,
)

ACTIONS: dict[str, Action] = {"CREATE": "creates", "DROP": "drops"}
SCHEMA_FILE = r"\.prisma$|(?:^|/)(?:schema|structure)\.sql$"


class Copy(NamedTuple):
    """The statement that first fills a new table from another, and the columns of both."""

    statement: SqlStatement
    old: Columns
    new: Columns


def sql_steps(text: str, path: str, change: Change) -> Iterator[SchemaStep]:
    every, line_at = list(statements(text)), line_finder(text)
    before = cache(lambda: _tables_before(path, change))
    rebuilt: set[str] = set()
    copying: set[SqlStatement] = set()
    for table, drop, copies in _rebuilds(every, before):
        rebuilt.add(table.lower())
        if copies is None:
            yield SchemaStep("drops", table, "", line_at(drop.start))
        for copy in copies or ():
            copying.add(copy.statement)
            for action, column in _alterations(copy):
                yield SchemaStep(action, table, column, line_at(copy.statement.start), line_at(len(text)))
    for statement in every:
        for action, table, column, start, stop in _plain_steps(statement):
            is_explained = statement in copying if action == "fills" else table.lower() in rebuilt
            if column or not is_explained:
                yield SchemaStep(action, table, column, line_at(start), line_at(stop))


def _plain_steps(statement: SqlStatement) -> Iterator[tuple[Action, str, str, int, int]]:
    """With offsets in place of lines."""
    if statement.verb != "ALTER":
        yield ACTIONS.get(statement.verb, "fills"), statement.table, "", statement.start, statement.end
    for verb, name, rest, start, end in statement.clauses:
        if verb == "RENAME TO":
            yield "creates", name, "", start, end
        elif verb == "DROP":
            yield "drops", statement.table, name, start, end
        elif verb == "ADD":
            yield _addition(read_column(name, rest)), statement.table, name, start, end
        elif normalised(rest).startswith("SET NOT NULL"):
            yield "requires_old", statement.table, name, start, end


def _addition(column: Column) -> Action:
    return "requires_new" if column.is_required and not column.has_default else "adds"


def _rebuilds(
    every: list[SqlStatement], before: Callable[[], Tables]
) -> Iterator[tuple[str, SqlStatement, list[Copy] | None]]:
    """Each old table that is dropped and is there again at the end, with the copies that refill it.

    In place of the copies stands None if nothing read its rows first.
    """
    tables = dict(before()) if any(_copied(each)[1] for each in every) else {}
    origins: dict[str, str] = {}  # the name that each table had at the start; empty for a new one
    copies: dict[str, list[Copy]] = {}
    read, dropped = set(), []
    for each in every:
        key = each.table.lower()
        apply(each, tables)
        if each.verb in ("INSERT", "CREATE"):
            sources = re.findall(rf"\b(?:FROM|JOIN)\s+{NAME}", each.rest, FLAGS)
            read |= {origins.get(source.lower(), source).lower() for source in sources}
        if each.verb == "CREATE":
            origins[key], copies[key] = "", []
        elif name := each.new_name.lower():
            origins[name], copies[name] = origins.pop(key, each.table), copies.pop(key, [])
        elif each.verb == "DROP" and (origin := origins.pop(key, each.table)):
            dropped.append((origin, each))
        if origins.get(key) == "" and not copies[key] and (source := _copied(each)[1].lower()):
            copies[key] = [*copies.get(source, ()), Copy(each, tables.get(source, {}), tables[key])]
    for origin, drop in dropped:
        key = origin.lower()
        # A first migration often starts by dropping each table, if it exists.
        if key in origins and (key in read or not drop.is_conditional or key in before()):
            yield origin, drop, copies[key] if key in read else None


def _copied(copy: SqlStatement) -> tuple[list[str], str]:
    """The values that it selects, and the table that they come from."""
    select = re.match(r"\s*(?:AS\s+)?SELECT\s", rest := bracketed(copy.rest)[1], FLAGS)
    values, after = listed(rest[select.end() :]) if select else ([], "")
    source = re.match(rf"\s*{NAME}", after)
    return values, source[1] if source else ""


def _alterations(copy: Copy) -> Iterator[tuple[Action, str]]:
    statement, old, new = copy
    values = [each for value in _copied(statement)[0] for each in (old if value[-1:] == "*" else [value])]
    filled = dict(zip(columns_of(bracketed(statement.rest)[0]) or new, values, strict=False))
    if not values:  # all the columns of a table that we do not know
        return
    read = set(re.findall(r"\w+", " ".join(values).lower()))
    for key, column in old.items():
        if key not in read and not column.is_computed:
            yield "drops", column.name
    for key, column in new.items():
        if key not in filled:
            yield _addition(column), column.name
        elif column.is_required and (plain := re.fullmatch(NAME, filled[key])):
            source = old.get(plain[1].lower())
            if source and not source.is_required:
                yield "requires_old", column.name


def _tables_before(path: str, change: Change) -> Tables:
    """By the migrations before this one, or else by the base's schema files."""
    home = folder_of(path)
    if re.search(r"\d", name_of(home[:-1])) and not re.search(r"\d", name_of(path)):
        home = folder_of(home[:-1])  # each migration has a numbered folder
    migrations = (other for other in change.head.under(home) if other.endswith(path[path.rfind(".") :]))
    earlier = [other for other in migrations if _in_order(other) < _in_order(path)]
    schemas = [other for other in change.base.files if re.search(SCHEMA_FILE, other)]
    known = change.base.once("tables", lambda: _replayed(change.base, schemas))
    return known | _replayed(change.head, earlier)


def _replayed(snapshot: Snapshot, paths: list[str]) -> Tables:
    tables: Tables = {}
    for path, text in snapshot.texts(sorted(paths, key=_in_order)).items():
        if path.endswith(".prisma"):
            for model, name in prisma_columns(text.split("\n")):
                # An optional column and one with a default look alike here, so none counts as optional.
                tables.setdefault(model.lower(), {})[name.lower()] = Column(name, True)
        else:
            for statement in snapshot.once(f"statements {path}", partial(_statements_of, path, text)):
                apply(statement, tables)
    return tables


def _statements_of(path: str, text: str) -> list[SqlStatement]:
    return list(statements(forward_text(path, text)))


def _in_order(path: str) -> str:
    """V2 comes before V10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)
