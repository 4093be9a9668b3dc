"""What a deployment meets: a migration on existing data, an upgraded dependency, a new setting."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.phrases import in_words, name_of, plural, steps_to
from reviews.engine.checklist.place import CREATES, Place
from reviews.engine.checklist.places.addresses import singular
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.index.classes import classify
from reviews.engine.rules.schema_steps import forward_text, library_steps
from reviews.engine.rules.sql_steps import sql_steps
from reviews.engine.schema import CodeRef
from reviews.engine.signals.settings import bumps_in, first_anchor, variables_read_in
from reviews.engine.wording import listing

DEVELOPMENT_ONLY = re.compile(
    r"(?:dev|test|docs?|lint)[^/]*\.(?:txt|in) | @types/| types-|-stubs$|eslint|prettier|biome"
    r"| (?:mypy|ruff)$"
)
ALTERED = re.compile(
    r"""(?:(?:Alter|Rename)Field\(\s*model_name=|alter_column\(\s*|get_model\([^,]+, )["'](\w+)"""
)
PUBLIC_PREFIX = re.compile(r"^(?:(?:NEXT|NUXT)_(?:PUBLIC|PRIVATE)|VITE|REACT_APP|PUBLIC)_")
OPERATOR = "whoever deploys it"


def records_of(table: str) -> str:
    return plural(in_words(table) or "record")


def data_check(table: str, place: Place | None, expected: str = "") -> ManualCheck:
    records = records_of(table)
    steps = [
        f"Start from {records} that were stored before this change, and migrated since.",
        *steps_to(place and place._replace(way=())),
        "Look at what was stored, and where there is a form for it, change a value and save.",
    ]
    return ManualCheck(
        f"Check existing {records} after the upgrade",
        steps,
        expected or f"The old {records} still open, keep their values and save.",
        "Best, a recent copy of real data.",
        "integration",
        place,
    )


def place_of_table(reading: Reading, table: str) -> Place | None:
    """A page of the change that shows old records; best, one whose address names the table."""
    noun = singular(in_words(table).rpartition(" ")[2])
    places = [each for each in reading.change_places if not re.search(CREATES, each.address)]
    return reading.best(
        [each for each in places if noun and noun in each.address and not each.method] or places
    )


def migration_checks(reading: Reading) -> Iterator[Suggestion]:
    """One for all, unless they only create tables."""
    for file in reading.analysis.scope.behavioural_files:
        if file.file_class != "migration" or not file.new_lines or file.ignored:
            continue
        text = forward_text(file.path, file.new_text)
        steps = [*sql_steps(text, file.path, reading.analysis.change), *library_steps(text)]
        new = {step.table.lower() for step in steps if step.action == "creates"}
        tables = [*(step.table for step in steps if step.table), *ALTERED.findall(text)]
        table = next((name for name in tables if name.lower() not in new), "")
        if table or any(step.action == "fills" and not step.table for step in steps):
            ref = CodeRef(file=file.path, line=first_anchor(file))
            # A migration spells its model in lower case, which hides where its words end.
            models = (
                re.search(rf"(?i)class ({re.escape(table)})\(", e.new_text) for e in reading.screens.files
            )
            name = next((found[1] for found in models if found), table)
            fields = map(reading.screens.field_named, re.findall(r"""\bname=["'](\w+)""", text)[:3])
            form = next((reading.place_at(each.ref) for each in fields if each), None)
            is_for_old = form and not re.search(CREATES, form.address)
            check = data_check(name, form if is_for_old else place_of_table(reading, name))
            yield Suggestion(
                ("migration", table), check._replace(why=f"{file.path} changes stored data."), "should", [ref]
            )
            return


def dependency_checks(reading: Reading) -> Iterator[Suggestion]:
    """For a new major version, and only where a page is known to use the package."""
    bumps = [
        (bump, file.path) for file in reading.analysis.scope.behavioural_files for bump in bumps_in(file)
    ]
    upgrades = [
        (bump, path)
        for bump, path in bumps
        if bump.is_major and not DEVELOPMENT_ONLY.search(f"{path} {bump.name}")
    ]
    for bump, path in upgrades[:3]:
        users = reading.analysis.impact.graph.users_of(bump.name) or reading.analysis.impact.graph.users_of(
            bump.name.lower()
        )
        lines = (
            (user, reading.analysis.change.head.lines(user))
            for user in users[:3]
            if classify(user) == "source"
        )
        if place := reading.best(
            [each for user, text in lines for each in reading.places.of(user, range(1, len(text) + 1))]
        ):
            check = ManualCheck(
                f"Use {name_of(place)} after the library upgrade",
                [
                    "Install afresh, and start the app.",
                    *steps_to(place),
                    "Do what it is for, once from start to end.",
                ],
                "It starts, and looks and works as on the version before.",
                place=place,
                why=f"{path} moves {bump}, and the code behind this place uses it.",
            )
            yield Suggestion(
                ("dependencies",),
                check,
                "should",
                [CodeRef(file=path, line=bump.line)],
            )
            return


def setting_checks(reading: Reading) -> Iterator[Suggestion]:
    new = {
        name: CodeRef(file=file.path, line=line)
        for file in reading.analysis.scope.behavioural_files
        for name, line in variables_read_in(file).items()
        if name not in file.old_text
        and name not in ("NODE_ENV", "CI")
        and not any(name in each.old_text for each in reading.screens.files)
    }
    if new:
        names = sorted(new)
        place = reading.place_at(new[names[0]])
        check = ManualCheck(
            f"Start the app with and without the new setting for {in_words(PUBLIC_PREFIX.sub('', names[0]))}",
            [
                "Start it as an existing deployment would, with nothing new set.",
                *steps_to(place),
                "Set it, restart, and look again.",
            ],
            "With nothing set it works as before, or says plainly what is missing. Once "
            "set, the value takes effect.",
            f"In the environment: {listing(names)}.",
            place=place,
            who=OPERATOR,
            why=f"{new[names[0]]} reads a new environment variable.",
        )
        yield Suggestion(("variables",), check, "could", list(new.values()))
