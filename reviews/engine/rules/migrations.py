"""Migrations that fail on existing rows, or that destroy data."""

import re
from collections.abc import Iterator

from reviews.engine.change import Change
from reviews.engine.checklist.phrases import in_words, steps_to
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck
from reviews.engine.checklist.upkeep import OPERATOR, data_check, place_of_table, records_of
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.schema_steps import SchemaStep, forward_text, library_steps, prisma_steps
from reviews.engine.rules.sql_steps import sql_steps
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope
from reviews.engine.wording import listing

# By their names: views, and tables used while another is rebuilt.
HOLDS_NO_DATA = re.compile(r"_(?:mv|view|new|te?mp)$|^_?te?mp_", re.IGNORECASE)


def unsafe_migrations(reading: Reading) -> Iterator[RuleFinding]:
    scope, change = reading.analysis.scope, reading.analysis.change
    files = [file for file in scope.behavioural_files if file.new_lines]
    steps = {
        file.path: [step for step in _steps_of(file, change) if _cited(file, step)]
        for file in files
        if file.file_class == "migration" and "squashed" not in file.path
    } or {file.path: list(prisma_steps(file)) for file in files if file.path.endswith(".prisma")}
    every = [step for found in steps.values() for step in found]
    new_tables = {step.table.lower() for step in every if step.action == "creates"}
    new_columns = {(step.table.lower(), step.column) for step in every if step.action == "adds"}
    # An empty name stands for code, which may write to any table.
    filled = {step.table.lower() for step in every if step.action == "fills"}
    for path, found in steps.items():
        file = scope.by_path[path]
        found = [step for step in found if step.table.lower() not in new_tables and _cited(file, step)]
        found = [step for step in found if step.column or not HOLDS_NO_DATA.search(step.table)]
        emptied = {step.table for step in found if step.action == "drops" and not step.column}
        required = [
            step
            for step in found
            if step.action == "requires_new"
            or (step.action == "requires_old" and filled.isdisjoint(("", step.table.lower())))
        ]
        if required:
            is_certain = any(
                s.action == "requires_new" or (s.table.lower(), s.column) in new_columns for s in required
            )
            yield _required_finding(file, required, is_certain, reading)
        if dropped := [s for s in found if s.action == "drops" and not (s.column and s.table in emptied)]:
            yield _dropped_finding(file, dropped, bool(filled), reading)


def _steps_of(file: FileScope, change: Change) -> list[SchemaStep]:
    text = forward_text(file.path, file.new_text)
    return [*sql_steps(text, file.path, change), *library_steps(text)]


def _cited(file: FileScope, step: SchemaStep) -> int:
    return next(
        (line for line in range(step.line, max(step.line, step.line_end) + 1) if line in file.citable), 0
    )


def _names(steps: list[SchemaStep]) -> str:
    return listing(list(dict.fromkeys(quote(".".join(filter(None, step[1:3]))) for step in steps)), 2)


def _evidence(file: FileScope, steps: list[SchemaStep]) -> list[CodeRef]:
    return [CodeRef(file=file.path, line=_cited(file, step)) for step in steps]


def _required_finding(
    file: FileScope, steps: list[SchemaStep], is_certain: bool, reading: Reading
) -> RuleFinding:
    names, table = _names(steps), quote(steps[0].table)
    column = in_words(steps[0].column)
    expected = f"The upgrade finishes, and each old record opens with a sensible {column}."
    check = data_check(steps[0].table, place_of_table(reading, steps[0].table), expected)
    if is_certain:
        title = f"NOT NULL without a default: {names}"
        why = f"Rows already in {table} get no value for it, so the database refuses the migration."
    else:
        title = f"NOT NULL with no backfill: {names}"
        why = f"Nothing in this change fills the empty values in {table} first, and one is enough to stop it."
    return RuleFinding(
        ("required", steps[0].table),
        title,
        "migration",
        "critical" if is_certain else "medium",
        "likely" if is_certain else "possible",
        f"{why} It passes on an empty test database.",
        "The deploy stops at this migration wherever the table has such rows.",
        _evidence(file, steps),
        ("migration",),
        [check],
    )


def _dropped_finding(
    file: FileScope, steps: list[SchemaStep], is_copied: bool, reading: Reading
) -> RuleFinding:
    names = _names(steps)
    table, column = steps[0].table, steps[0].column
    lost = f"the {in_words(column)} of {records_of(table)}" if column else records_of(table)
    place = place_of_table(reading, table)
    check = ManualCheck(
        f"Check that nobody still needs {lost}",
        [
            f"On the version before this change, note where the app shows {lost}.",
            "Upgrade to this change, and apply its migrations.",
            *steps_to(place),
            "Look at the same records again, and save one.",
        ],
        "What you noted is still shown, or is meant to go. The records open and save with no error.",
        "A recent copy of real data.",
        "integration",
        place,
        OPERATOR,
    )
    copy = (
        "The change also writes data, so check that it copies all of it."
        if is_copied
        else "Nothing in this change copies it first."
    )
    return RuleFinding(
        ("dropped", steps[0].table),
        f"The migration drops {names}",
        "migration",
        "medium" if is_copied else "high",
        "possible",
        f"The stored data is deleted, and rolling back does not restore it. {copy}",
        "That data is gone, and a server still on the previous release fails when it reads it.",
        _evidence(file, steps),
        ("migration",),
        [check],
    )
