"""SQL statements, also inside the strings of a script, and the columns that a table has after them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FLAGS = re.IGNORECASE | re.DOTALL
CONSTRAINT = re.compile(r"(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|INDEX)\b|KEY\s+\S+\s+\(", FLAGS)
NAME = r"""(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)["`\]]?"""
SQL_TABLE = re.compile(
    r"\b(?:(CREATE|ALTER|DROP)\s+TABLE(?:\s+IF(?:\s+NOT)?\s+EXISTS)?(?:\s+ONLY)?|(?<!ON )(UPDATE"
    r"|INSERT\s+INTO|DELETE\s+FROM))"
    rf"\s+{NAME}",
    re.IGNORECASE,
)
SQL_CLAUSE = re.compile(
    r"\b(ADD|DROP|ALTER|RENAME\s+TO|RENAME)\s+"
    r"(?!(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|UNIQUE|CHECK|DEFAULT|NOT|IDENTITY|EXPRESSION"
    r"|PARTITION|PROJECTION)\b)"
    rf"(?:COLUMN\s+)?(?:IF\s+(?:NOT\s+)?EXISTS\s+)?{NAME}((?:\([^()]*\)|[^,])*)",
    re.IGNORECASE,
)
# SQLite numbers an INTEGER PRIMARY KEY by itself.
HAS_DEFAULT = re.compile(
    r"\b(?:DEFAULT|GENERATED|IDENTITY|AUTO_?INCREMENT|\w*SERIAL)\b|^INTEGER .*PRIMARY KEY"
)


class Column(NamedTuple):
    name: str
    is_required: bool
    has_default: bool = False
    is_computed: bool = False


Columns = dict[str, Column]  # by name, in lower case
Tables = dict[str, Columns]  # likewise


class Clause(NamedTuple):
    """One part of an ALTER TABLE."""

    verb: str  # ADD, DROP, ALTER, RENAME or RENAME TO
    name: str
    rest: str
    start: int
    end: int  # of the name


class SqlStatement(NamedTuple):
    verb: str  # CREATE, ALTER, DROP, INSERT, UPDATE or DELETE
    table: str
    rest: str
    start: int
    end: int  # of the table's name
    is_conditional: bool  # IF EXISTS
    clauses: tuple[Clause, ...]

    @property
    def new_name(self) -> str:
        """Of a table that it renames."""
        return next((clause.name for clause in self.clauses if clause.verb == "RENAME TO"), "")


def statements(text: str) -> Iterator[SqlStatement]:
    heads = list(SQL_TABLE.finditer(text))
    for head, limit in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=False):
        verb, rest = (head[1] or head[2]).split()[0].upper(), text[head.end() : limit]
        found = SQL_CLAUSE.finditer(text, head.end(), head.end() + len(rest.partition(";")[0]))
        clauses = tuple(
            Clause(normalised(clause[1]), clause[2], clause[3], clause.start(), clause.end(2))
            for clause in (found if verb == "ALTER" else ())
        )
        yield SqlStatement(verb, head[3], rest, *head.span(), "EXISTS" in head[0].upper().split(), clauses)


def normalised(sql: str) -> str:
    return " ".join(sql.upper().split())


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


def apply(statement: SqlStatement, tables: Tables) -> None:
    key = statement.table.lower()
    if statement.verb == "CREATE":
        tables[key] = columns_of(bracketed(statement.rest)[0])
    elif statement.verb == "DROP":
        tables.pop(key, None)
    elif name := statement.new_name:
        tables[name.lower()] = tables.pop(key, {})
    elif key in tables:
        for clause in statement.clauses:
            tables[key] = _altered(tables[key], clause)


def columns_of(definitions: list[str]) -> Columns:
    named = (re.match(rf"{NAME}(.*)", each, FLAGS) for each in definitions if not CONSTRAINT.match(each))
    return {found[1].lower(): read_column(found[1], found[2]) for found in named if found}


def read_column(name: str, definition: str) -> Column:
    sql = normalised(definition)
    is_required = bool(re.search(r"(?<!IS )NOT NULL|PRIMARY KEY", sql))
    is_computed = bool(re.search(r"\bAS ?\(", sql))
    return Column(name, is_required, is_computed or bool(HAS_DEFAULT.search(sql)), is_computed)


def _altered(columns: Columns, clause: Clause) -> Columns:
    key = clause.name.lower()
    if clause.verb == "ADD":
        return columns | {key: read_column(clause.name, clause.rest)}
    if clause.verb == "DROP":
        return {other: column for other, column in columns.items() if other != key}
    if clause.verb == "RENAME" and (renamed := re.match(rf"\s+TO\s+{NAME}", clause.rest, FLAGS)):
        kept = (each._replace(name=renamed[1]) if other == key else each for other, each in columns.items())
        return {column.name.lower(): column for column in kept}
    if key in columns and (null := re.search(r"(SET|DROP) NOT NULL", normalised(clause.rest))):
        return columns | {key: columns[key]._replace(is_required=null[1] == "SET")}
    return columns
