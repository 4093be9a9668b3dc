"""A table that is created anew, filled from the old one and put in its place, as SQLite needs."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from reviews.engine.change import Change, Snapshot
from reviews.engine.line_numbers import line_finder
from reviews.engine.paths import folder_of, name_of
from reviews.engine.rules.schema_steps import NAME, Action, Step, forward_text, prisma_columns
from reviews.engine.rules.sql_tables import (
    FLAGS,
    Column,
    Columns,
    Statement,
    Tables,
    apply,
    bracketed,
    columns_of,
    listed,
    new_name,
    statements,
)

MAX_REBUILDS = 200  # in one file
SCHEMA_FILE = r"\.prisma$|(?:^|/)(?:schema|structure)\.sql$"


class Rebuild(NamedTuple):
    table: str
    parts: list[Statement]  # in order
    create: Statement
    copy: Statement


def with_rebuilds_as_alterations(steps: list[Step], text: str, path: str, change: Change) -> list[Step]:
    """The steps of each rebuild give way to those of an ALTER TABLE with the same effect."""
    every = list(statements(text))
    before = cache(lambda: _tables_before(path, change))
    for table, drop in _left_empty(every, before):
        names = {table.lower(), drop.table.lower()}
        steps = [step for step in steps if step.column or step.table.lower() not in names]
        steps.append(Step("drops", table, "", line_finder(text)(drop.start)))
    rebuilds = {rebuild.parts[0]: rebuild for rebuild in _rebuilds(every)}
    if not rebuilds:
        return steps
    line_at, tables = line_finder(text), before()
    created, found, replaced = set(), [], set()
    for statement in every:
        if (rebuild := rebuilds.get(statement)) and rebuild.table.lower() not in created:
            first, last = line_at(statement.start), line_at(rebuild.parts[-1].start)
            last += rebuild.parts[-1].rest.partition(";")[0].count("\n")
            names = {rebuild.table, *(part.table for part in rebuild.parts)}
            replaced |= {s for s in steps if not s.column and s.table in names and first <= s.line <= last}
            for action, column in _alterations(rebuild, tables.get(rebuild.table.lower(), {})):
                found.append(Step(action, rebuild.table, column, line_at(rebuild.copy.start), last))
        elif statement.verb == "CREATE" and all(statement != each.create for each in rebuilds.values()):
            created.add(statement.table.lower())
        apply(statement, tables)
    return [*(step for step in steps if step not in replaced), *found]


def _rebuilds(every: list[Statement]) -> Iterator[Rebuild]:
    """Either the new table takes the old one's name at the end, or the old one steps aside at the start."""
    copies = [each for each in every if each.verb in ("INSERT", "CREATE") and _copied(each)[1]]
    for copy in copies[:MAX_REBUILDS]:
        target, source, at = copy.table.lower(), _copied(copy)[1].lower(), every.index(copy)
        before, after = every[at::-1], every[at:]
        create = next((s for s in before if s.verb == "CREATE" and s.table.lower() == target), None)
        drop = next((s for s in after if s.verb == "DROP" and s.table.lower() == source), None)
        rename = next(
            (s for s in (*after, *before) if (s.table.lower(), new_name(s).lower()) == (target, source)), None
        )
        if create and drop and rename:
            table = new_name(rename) if rename.start > copy.start else rename.table
            yield Rebuild(table, sorted({create, copy, drop, rename}, key=lambda s: s.start), create, copy)


def _left_empty(every: list[Statement], before: Callable[[], Tables]) -> Iterator[tuple[str, Statement]]:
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
        elif name := new_name(each):
            origins[name.lower()] = origins.pop(key, each.table)
        elif each.verb == "DROP" and (origin := origins.pop(key, each.table)) and origin.lower() not in read:
            dropped.append((origin, each))
    for origin, drop in dropped[:MAX_REBUILDS]:
        # A first migration often starts by dropping each table, if it exists.
        if origin.lower() in origins and (not drop.is_conditional or origin.lower() in before()):
            yield origin, drop


def _copied(copy: Statement) -> tuple[list[str], str]:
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
            yield "requires_new" if column.is_required and not column.has_default else "adds", column.name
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


def _statements_of(path: str, text: str) -> list[Statement]:
    return list(statements(forward_text(path, text)))


def _in_order(path: str) -> str:
    """V2 comes before V10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)
