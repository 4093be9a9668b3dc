"""A model or a schema whose columns changed, in a project that keeps migrations, with no migration for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.checklist.upkeep import data_check, place_of_table, records_of
from reviews.engine.index.classes import classify
from reviews.engine.languages.definitions import read_definitions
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
HAS_NO_TABLE = re.compile(r"\bmanaged = False|\b__table__ =")
DRIZZLE = re.compile(
    r"""\b(?:pg|mysql|sqlite)Table\(\s*["'](\w+)|^\s+(\w+): (?!one|many|index|unique|primaryKey"""
    r"""|foreignKey)\w+\((?:["'](\w+)|[){])""",
    re.MULTILINE,
)
RECENT_MIGRATIONS = 5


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
        if old == new or not file.new_lines or not (migrations := _migrations_for(file.path, change)):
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
    path, text = (file.path, file.new_text) if at_head else (file.old_path, file.old_text)
    plain = (new_side if at_head else old_side)(file).plain
    if path.endswith(".prisma"):
        return {key: Column(line, "") for key, (line, _) in prisma_columns(plain).items()}
    columns: Columns = {}
    if path.endswith(".py"):
        for model in read_definitions(path, text).top_level:
            is_unused = "abstract = True" in model.text and f"class {model.name}(" not in file.old_text
            for field in (
                model.members
                if model.kind == "class" and not (is_unused or HAS_NO_TABLE.search(model.text))
                else ()
            ):
                if found := PYTHON_COLUMN.match(field.value):
                    kind = re.sub("URL|Email|Slug", "Char", found[1] or "")
                    columns[model.name, field.name] = Column(
                        field.line, " ".join([kind, *sorted(STORED.findall(field.value))])
                    )
        return columns
    table, code = "", "\n".join(plain)
    for found in DRIZZLE.finditer(code):
        table = found[1] or table
        if table and found[2]:
            columns[table, found[3] or found[2]] = Column(code.count("\n", 0, found.end()), "")
    return columns


def _migrations_for(path: str, change: Change) -> list[str]:
    """Those of the nearest folder above it that has any. A Django app has only its own."""
    folder, is_django = folder_of(path), "models." in (change.head.text(path) or "")
    for _ in range(1 + folder.endswith("models") if is_django else 4):
        under = change.head.under(f"{folder}/" if folder else "")
        if found := [
            each
            for each in under
            if each.endswith(".py") == path.endswith(".py") and classify(each) == "migration"
        ]:
            return [each for each in found if each.endswith((".py", ".sql")) and "__init__" not in each]
        folder = folder_of(folder)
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
