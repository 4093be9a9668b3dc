"""A table that is rebuilt carries the risks of the ALTER TABLE that it stands for."""

import pytest

from tests.support.reviews import review_of

ID, NAME = '"id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT', '"name" TEXT NOT NULL'
NOTE = '"note" DECIMAL(8, 2)'
HISTORY = {
    "db/migrations/V2/up.sql": f'CREATE TABLE "Plant" ({ID}, title TEXT NOT NULL, old INT, UNIQUE (title));',
    "db/migrations/V9/up.sql": f'ALTER TABLE "Plant" ADD COLUMN {NOTE};\nALTER TABLE Plant DROP COLUMN old;',
    "db/migrations/V9/down.sql": 'ALTER TABLE "Plant" DROP COLUMN note;',
    "db/migrations/V10/up.sql": 'ALTER TABLE "Plant" RENAME COLUMN "title" TO "name";',
}
PATH = "db/migrations/V11/up.sql"
THEN_RENAMED = """PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Plant" (
    {columns}
);
INSERT INTO "new_Plant" {copy} FROM "Plant";
DROP TABLE "Plant";
ALTER TABLE "new_Plant" RENAME TO "Plant";
"""
FIRST_RENAMED = """alter table Plant rename to Plant_before;
create table Plant ({columns});
insert into Plant {copy} from Plant_before;
drop table Plant_before;
"""
WITHOUT_NOTE = THEN_RENAMED.format(columns=f"{ID}, {NAME}", copy='("id", "name") SELECT "id", "name"')
ALL = "(id, name, note) SELECT id, name, note"


def risks(repo, before, after):
    return [(risk.title, risk.severity, risk.why) for risk in review_of(repo.change(before, after)).risks]


@pytest.mark.parametrize("form", [THEN_RENAMED, FIRST_RENAMED], ids=["then renamed", "first renamed"])
@pytest.mark.parametrize(
    ("columns", "copy", "plain"),
    [
        ([], '("id", "name") SELECT "id", "name"', "DROP COLUMN note"),
        ([], "SELECT id, name", "DROP COLUMN note"),
        ([NOTE], "(id, name) SELECT id, name", "DROP COLUMN note"),
        ([NOTE, "pot INT NOT NULL"], ALL, "ADD COLUMN pot INT NOT NULL"),
        ([f"{NOTE} NOT NULL"], ALL, "ALTER COLUMN note SET NOT NULL"),
        ([NOTE], ALL, ""),
        ([NOTE], "SELECT *", ""),
        ([NOTE, "pot INT NOT NULL DEFAULT 1", "CONSTRAINT c CHECK (pot IS NOT NULL)"], ALL, ""),
        ([f"{NOTE} NOT NULL"], "(id, name, note) SELECT id, name, coalesce(note, 0)", ""),
        (["remark TEXT"], "(id, name, remark) SELECT id, name, note", ""),
    ],
)
def test_a_rebuild_is_judged_as_the_plain_statement(repo, form, columns, copy, plain):
    found = risks(repo, HISTORY, {PATH: form.format(columns=",\n".join([ID, NAME, *columns]), copy=copy)})
    assert len(found) == bool(plain)
    if plain:
        repo.git("checkout", "-q", "main")
        assert found == risks(repo, {}, {PATH: f'ALTER TABLE "Plant" {plain};'})


@pytest.mark.parametrize(
    "before",
    [
        {"db/schema.prisma": "model Plant {\n  id Int @id\n  name String\n  note String?\n}\n"},
        {"db/schema.sql": f"CREATE TABLE Plant ({ID}, {NAME}, {NOTE});"},
        HISTORY | {"db/migrations/V10b/up.sql": THEN_RENAMED.format(columns=f"{ID},{NAME},{NOTE}", copy=ALL)},
    ],
)
def test_the_old_columns_come_from_a_schema_or_an_earlier_rebuild(repo, before):
    [(title, severity, _)] = risks(repo, before, {PATH: WITHOUT_NOTE})
    assert (title, severity) == ("The migration drops `Plant.note`", "high")


def test_a_rebuild_inside_a_script_counts_on_the_way_up_only(repo):
    def script(up, down):
        calls = ("".join(f"await q.query(`{s}`);\n" for s in sql.split(";")[:-1]) for sql in (up, down))
        return "class M {{\nasync up(q) {{\n{}}}\nasync down(q) {{\n{}}}\n}}\n".format(*calls)

    first = script(f"CREATE TABLE Plant ({ID}, {NAME}, {NOTE});", "DROP TABLE Plant;")
    second = script(WITHOUT_NOTE, THEN_RENAMED.format(columns=ID, copy="SELECT id"))
    [(title, *_)] = risks(repo, {"migrations/1.ts": first}, {"migrations/2.ts": second})
    assert title == "The migration drops `Plant.note`"


def test_a_table_that_the_change_creates_holds_nothing_to_lose(repo):
    assert risks(repo, {"a.txt": ""}, HISTORY | {PATH: WITHOUT_NOTE}) == []


@pytest.mark.parametrize(
    "form",
    [THEN_RENAMED, FIRST_RENAMED, "DROP TABLE IF EXISTS Plant;\nCREATE TABLE Plant ({columns});"],
    ids=["then renamed", "first renamed", "dropped first"],
)
def test_a_rebuild_that_copies_no_rows_drops_the_table(repo, form):
    lines = [line for line in form.split("\n") if "{copy}" not in line]
    [(title, severity, _)] = risks(repo, HISTORY, {PATH: "\n".join(lines).format(columns=f"{ID}, {NAME}")})
    assert (title, severity) == ("The migration drops `Plant`", "high")


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE IF EXISTS Pot;\nCREATE TABLE Pot (id INT);",
        "CREATE TABLE kept AS SELECT * FROM Plant;\nDROP TABLE Plant;\nCREATE TABLE Plant (id INT);\n"
        "INSERT INTO Plant SELECT * FROM kept;\nDROP TABLE kept;",
    ],
    ids=["no such table yet", "by way of another table"],
)
def test_a_table_that_is_created_again_may_lose_nothing(repo, sql):
    assert risks(repo, HISTORY, {PATH: sql}) == []


def test_a_rebuild_whose_last_statement_wraps_before_the_table(repo):
    [(title, *_)] = risks(repo, HISTORY, {PATH: WITHOUT_NOTE.replace("ALTER TABLE ", "ALTER TABLE\n  ")})
    assert title == "The migration drops `Plant.note`"
