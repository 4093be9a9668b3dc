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


class Rebuild(NamedTuple):
    table: str
    parts: list[SqlStatement]  # in order
    create: SqlStatement
    copy: SqlStatement


def sql_steps(text: str, path: str, change: Change) -> Iterator[SchemaStep]:
    every, line_at = list(statements(text)), line_finder(text)
    before = cache(lambda: _tables_before(path, change))
    explained: dict[str, int] = {}  # for a table, the offset up to which its own steps would mislead
    for table, drop in _left_empty(every, before):
        explained |= dict.fromkeys((table.lower(), drop.table.lower()), len(text))
        yield SchemaStep("drops", table, "", line_at(drop.start))
    rebuilds = {rebuild.parts[0]: rebuild for rebuild in _rebuilds(every)}
    copy_targets = {rebuild.create for rebuild in rebuilds.values()}
    tables, created = before() if rebuilds else {}, set()
    for statement in every:
        if (rebuild := rebuilds.get(statement)) and rebuild.table.lower() not in created:
            end = rebuild.parts[-1]
            explained |= {part.table.lower(): end.start for part in rebuild.parts}
            lines = line_at(rebuild.copy.start), line_at(end.start) + end.rest.partition(";")[0].count("\n")
            for action, column in _alterations(rebuild, tables.get(rebuild.table.lower(), {})):
                yield SchemaStep(action, rebuild.table, column, *lines)
        elif statement.verb == "CREATE" and statement not in copy_targets:
            created.add(statement.table.lower())
        for action, table, column, start, stop in _plain_steps(statement):
            if column or statement.start > explained.get(table.lower(), -1):
                yield SchemaStep(action, table, column, line_at(start), line_at(stop))
        apply(statement, tables)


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


def _rebuilds(every: list[SqlStatement]) -> Iterator[Rebuild]:
    """Either the new table takes the old one's name at the end, or the old one steps aside at the start."""
    latest: dict[tuple[str, str, str], SqlStatement] = {}  # by verb, table and new name
    copies: dict[str, dict[str, tuple[SqlStatement, SqlStatement]]] = {}  # by source, then target
    for each in every:
        key, renamed = each.table.lower(), each.new_name.lower()
        latest[each.verb, key, renamed] = each
        if (source := _copied(each)[1].lower()) and (create := latest.get(("CREATE", key, ""))):
            copies.setdefault(source, {}).setdefault(key, (create, each))
        elif drop := latest.get(("DROP", source := renamed or key, "")):
            for target, (create, copy) in list(copies.get(source, {}).items()):
                if drop.start > copy.start and (rename := latest.pop(("ALTER", target, source), None)):
                    del copies[source]
                    table = rename.new_name if rename.start > copy.start else rename.table
                    parts = sorted({create, copy, drop, rename}, key=lambda part: part.start)
                    yield Rebuild(table, parts, create, copy)
                    break


def _left_empty(
    every: list[SqlStatement], before: Callable[[], Tables]
) -> Iterator[tuple[str, SqlStatement]]:
    """Tables that are there again at the end, though their rows were dropped and nothing had read them."""
    origins: dict[str, str] = {}  # the name that each table had at the start; empty for a new one
    read, dropped = set(), []
    for each in every:
        key = each.table.lower()
        if each.verb in ("INSERT", "CREATE"):
            sources = re.findall(rf"\b(?:FROM|JOIN)\s+{NAME}", each.rest, FLAGS)
            read |= {origins.get(source.lower(), source).lower() for source in sources}
        if each.verb == "CREATE":
            origins[key] = ""
        elif name := each.new_name:
            origins[name.lower()] = origins.pop(key, each.table)
        elif each.verb == "DROP" and (origin := origins.pop(key, each.table)) and origin.lower() not in read:
            dropped.append((origin, each))
    for origin, drop in dropped:
        # A first migration often starts by dropping each table, if it exists.
        if origin.lower() in origins and (not drop.is_conditional or origin.lower() in before()):
            yield origin, drop


def _copied(copy: SqlStatement) -> tuple[list[str], str]:
    """The values that it selects, and the table that they come from."""
    select = re.match(r"\s*(?:AS\s+)?SELECT\s", rest := bracketed(copy.rest)[1], FLAGS)
    values, after = listed(rest[select.end() :]) if select else ([], "")
    source = re.match(rf"\s*{NAME}", after)
    return values, source[1] if source else ""


def _alterations(rebuild: Rebuild, old: Columns) -> Iterator[tuple[Action, str]]:
    new = columns_of(bracketed(rebuild.create.rest)[0])
    values = [each for value in _copied(rebuild.copy)[0] for each in (old if value[-1:] == "*" else [value])]
    filled = dict(zip(columns_of(bracketed(rebuild.copy.rest)[0]) or new, values, strict=False))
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
