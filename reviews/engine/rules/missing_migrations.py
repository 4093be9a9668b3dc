"""A model or a schema whose columns changed, in a project that keeps migrations, with no migration for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.checklist.upkeep import data_check, place_of_table, records_of
from reviews.engine.index.classes import classify
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.line_numbers import line_finder
from reviews.engine.paths import folder_of
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.schema_steps import prisma_columns
from reviews.engine.rules.subjects import Subjects
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.code_lines import all_removed, new_side, old_side
from reviews.engine.wording import listing

PYTHON_COLUMN = re.compile(r"models\.(\w+Field|ForeignKey)\(|(?:\w+\.)?(?:Column|mapped_column)\(")
# Help texts, choices, validators and defaults in Python never reach the database.
STORED = re.compile(
    r"\b(?:null|unique)=True|\bnullable=\w+|\b(?:max_length|max_digits|decimal_places|db_column)=[\w\"']+"
)
MAY_MATTER = re.compile(f"{PYTHON_COLUMN.pattern}|{STORED.pattern}")
HAS_NO_TABLE = r"\bmanaged = False|\b__table__ ="
DRIZZLE = (
    r"""\b(?:pg|mysql|sqlite)Table\(\s*["'](\w+)|^\s+(\w+): (?!one|many|index|unique\w*|primaryKey"""
    r"""|foreignKey)\w+\((?:["'](\w+)|[){])"""
)
RECENT_MIGRATIONS = 5
FOLDERS_UP = 4


class Column(NamedTuple):
    line: int
    shape: str  # what the database knows of it


Columns = dict[tuple[str, str], Column]  # by table and name


def missing_migrations(scope: ChangeScope, change: Change, subjects: Subjects) -> Iterator[RuleFinding]:
    if any(file.file_class == "migration" and file.new_lines for file in scope.behavioural_files):
        return
    files = [
        file
        for file in scope.behavioural_files
        if file.file_class in ("source", "config") and _may_matter(file)
    ]
    sides = {file: (_columns(file, False), _columns(file, True)) for file in files}
    # A column that moves to another file or to a base class stays in the database.
    left, came = (
        {
            (key[1], column.shape)
            for pair in sides.values()
            for key, column in pair[side].items()
            if key not in pair[1 - side]
        }
        for side in (0, 1)
    )
    for file, (old, new) in sides.items():
        if old == new or not file.new_lines or not (migrations := _migrations_for(file, change)):
            continue
        recent = list(change.head.texts(migrations[-RECENT_MIGRATIONS:]).values())
        added = [key for key in new if key not in old and (key[1], new[key].shape) not in left]
        added = [key for key in added if not any(_mentions(text, *key) for text in recent)]
        altered = [key for key in new if key in old and old[key].shape != new[key].shape]
        removed = [key for key in old if key not in new and (key[1], old[key].shape) not in came]
        removed = [
            key
            for key in removed
            if not any(_mentions(text, *key) and re.search("(?i)drop|remove", text) for text in recent)
        ]
        anchors = {line.number: line.anchor for line in all_removed(file)}
        lines = [
            *(new[key].line for key in (*added, *altered)),
            *(anchors.get(old[key].line, 0) for key in removed),
        ]
        if lines:
            line = min(file.citable, key=lambda each: (each < lines[0], abs(each - lines[0])))
            yield _finding(
                CodeRef(file=file.path, line=line), [*added, *altered, *removed], bool(added), subjects
            )


def _may_matter(file: FileScope) -> bool:
    if file.path.endswith(".py"):
        return any(
            MAY_MATTER.search(line)
            for hunk in file.behavioural_hunks
            for line in (*hunk.added, *hunk.removed)
        )
    return file.path.endswith(".prisma") or "drizzle-orm" in file.new_text


def _columns(file: FileScope, at_head: bool) -> Columns:
    if file.path.endswith(".py"):
        return _python_columns(file.path, file.new_text if at_head else file.old_text, file.old_text)
    plain = (new_side if at_head else old_side)(file).plain
    if file.path.endswith(".prisma"):
        return {key: Column(line, "") for key, (line, _) in prisma_columns(plain).items()}
    columns: Columns = {}
    table, code = "", "\n".join(plain)
    line_at = line_finder(code)
    for found in re.finditer(DRIZZLE, code, re.MULTILINE):
        table = found[1] or table
        if table and found[2]:
            columns[table, found[3] or found[2]] = Column(line_at(found.end()) - 1, "")
    return columns


def _python_columns(path: str, text: str, before: str) -> Columns:
    columns: Columns = {}
    for model in read_definitions(path, text).top_level:
        is_new_base = "abstract = True" in model.text and f"class {model.name}(" not in before
        if model.kind != "class" or is_new_base or re.search(HAS_NO_TABLE, model.text):
            continue
        for field in model.members:
            if found := PYTHON_COLUMN.match(field.value):
                kind = re.sub("URL|Email|Slug", "Char", found[1] or "")
                shape = " ".join([kind, *sorted(STORED.findall(field.value))])
                columns[model.name, field.name] = Column(field.line, shape)
    return columns


def _migrations_for(file: FileScope, change: Change) -> list[str]:
    """Those of the nearest folder above it that has any. A Django app has only its own."""
    folder, ending = folder_of(file.path), ".py" if file.path.endswith(".py") else ".sql"
    is_django = bool(re.search(r"models\.\w+\(", file.new_text))
    for _ in range(1 + folder.endswith("/models/") if is_django else FOLDERS_UP):
        paths = (
            each for each in change.head.under(folder) if each.endswith(ending) and "__init__" not in each
        )
        if found := [each for each in paths if classify(each) == "migration"]:
            return found
        folder = folder_of(folder[:-1])
    return []


def _mentions(text: str, table: str, column: str) -> bool:
    is_named = table.lower().replace("_", "") in text.lower().replace("_", "")
    return is_named and bool(re.search(rf"""["'`]{re.escape(column)}["'`]""", text))


def _finding(at: CodeRef, keys: list[tuple[str, str]], is_added: bool, subjects: Subjects) -> RuleFinding:
    table, names = keys[0][0], listing([quote(".".join(key)) for key in keys], 2)
    expected = f"The old {records_of(table)} open and save, and so does a new one, with no server error."
    return RuleFinding(
        ("no migration", table),
        f"{names} changed with no migration",
        "migration",
        "high" if is_added else "medium",
        "likely" if is_added else "possible",
        "The project keeps migrations, and this change has none, so the database stays as it was.",
        "Whatever reads or saves these records fails on an existing database."
        if is_added
        else "The database may refuse what the app now saves, or accept what it should refuse.",
        [at],
        ("migration",),
        [data_check(table, place_of_table(subjects.reading, table), expected)],
    )
