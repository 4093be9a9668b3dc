"""The columns that a table has after a run of SQL statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.rules.schema_steps import MAX_STATEMENT_CHARS, NAME, SQL_HAS_VALUE, SQL_TABLE

FLAGS = re.IGNORECASE | re.DOTALL
CONSTRAINT = re.compile(r"(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|INDEX)\b|KEY\s+\S+\s+\(", FLAGS)
RENAMED = re.compile(rf"\s*RENAME\s+(?:COLUMN\s+)?(?:{NAME}\s+)??TO\s+{NAME}", FLAGS)
ALTERED = re.compile(r"(ADD|DROP|ALTER)\s+(?:COLUMN\s+)?(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(.*)", FLAGS)


class Column(NamedTuple):
    name: str
    is_required: bool
    has_default: bool = False
    is_computed: bool = False


Columns = dict[str, Column]  # by name, in lower case
Tables = dict[str, Columns]  # likewise


class Statement(NamedTuple):
    verb: str  # CREATE, ALTER, DROP, INSERT, UPDATE or DELETE
    table: str
    rest: str
    start: int
    is_conditional: bool  # IF EXISTS


def statements(text: str) -> Iterator[Statement]:
    heads = list(SQL_TABLE.finditer(text))
    for head, limit in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=False):
        rest = text[head.end() : min(limit, head.end() + MAX_STATEMENT_CHARS * 5)]
        verb = (head[1] or head[2]).split()[0].upper()
        yield Statement(verb, head[3], rest, head.start(), "EXISTS" in head[0].upper().split())


def listed(text: str) -> tuple[list[str], str]:
    """The items up to a closing bracket, a FROM or the statement's end, and the text after that."""
    items, start, depth = [], 0, 0
    for token in re.finditer(r"""'[^'\n]*'|"\w+"|`\w+`|[(),;]|\bFROM\b|\Z""", text, FLAGS):
        mark = token[0].upper()
        if depth == 0 and mark in (",", ")", ";", "FROM", ""):
            items.append(text[start : token.start()].strip())
            start = token.end()
            if mark != ",":
                break
        depth += (mark == "(") - (mark == ")")
    return items, text[start:]


def bracketed(text: str) -> tuple[list[str], str]:
    """The list that the text starts with, if any, and the text after it."""
    return listed(text.lstrip()[1:]) if text.lstrip().startswith("(") else ([], text)


def new_name(statement: Statement) -> str:
    """Of a table that this statement renames."""
    renamed = RENAMED.match(statement.rest) if statement.verb == "ALTER" else None
    return renamed[2] if renamed and not renamed[1] else ""


def apply(statement: Statement, tables: Tables) -> None:
    key = statement.table.lower()
    if statement.verb == "CREATE":
        tables[key] = columns_of(bracketed(statement.rest)[0])
    elif statement.verb == "DROP":
        tables.pop(key, None)
    elif name := new_name(statement):
        tables[name.lower()] = tables.pop(key, {})
    elif statement.verb == "ALTER" and key in tables:
        for clause in listed(statement.rest)[0]:
            tables[key] = _altered(tables[key], clause)


def columns_of(definitions: list[str]) -> Columns:
    columns = {}
    for definition in definitions:
        if not CONSTRAINT.match(definition) and (named := re.match(NAME, definition)):
            rest = " ".join(definition[named.end() :].upper().split())
            is_computed = bool(re.search(r"\bAS ?\(", rest))
            # SQLite numbers an INTEGER PRIMARY KEY by itself.
            has_default = is_computed or SQL_HAS_VALUE.search(rest) or re.match("INTEGER .*PRIMARY KEY", rest)
            is_required = re.search(r"(?<!IS )NOT NULL|PRIMARY KEY", rest)
            columns[named[1].lower()] = Column(named[1], bool(is_required), bool(has_default), is_computed)
    return columns


def _altered(columns: Columns, clause: str) -> Columns:
    if (renamed := RENAMED.match(clause)) and (old := columns.get((renamed[1] or "").lower())):
        kept = (column._replace(name=renamed[2]) if column is old else column for column in columns.values())
        return {column.name.lower(): column for column in kept}
    if not (altered := ALTERED.match(clause)):
        return columns
    named = columns_of([altered[2]])
    if altered[1].upper() == "ADD":
        return columns | named
    if altered[1].upper() == "DROP":
        return {key: column for key, column in columns.items() if key not in named}
    if null := re.search(r"(SET|DROP)\s+NOT\s+NULL", clause, FLAGS):
        is_required = null[1].upper() == "SET"
        return columns | {
            key: columns[key]._replace(is_required=is_required) for key in named if key in columns
        }
    return columns
