"""What is kept between starts of a test tool is used where it is right, and by nobody else."""

import pytest

from tests.runner.test_python_suites import DJANGO
from tests.support.runner import CONFIG, logs, reviewed, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

RESTORED = "Restored the migrated test database."
RATES = "START = 1\n\ndef first():\n    return START\n\ndef double(n):\n    return n * 2\n"
MIGRATION = """
    from django.db import migrations
    import rates

    def fill(apps, editor):
        with open("seed.txt") as seed:
            editor.execute(f"create table seeded as select {rates.first()} + {seed.read()} + 0 as n")

    class Migration(migrations.Migration):
        operations = [migrations.RunPython(fill)]
"""
READS_THE_SEED = """
    from django.db import connection
    from django.test import TestCase
    import rates

    class Seed(TestCase):
        def test_seed(self):
            self.assertEqual(connection.cursor().execute("select n from seeded").fetchone(), (2,))
            self.assertEqual(rates.double(2), 4)
"""
SEEDED = {
    "manage.py": DJANGO["manage.py"],
    "settings.py": DJANGO["settings.py"] + "INSTALLED_APPS = ['cart']\n",
    "rates.py": RATES,
    "seed.txt": "1",
    "cart/__init__.py": "",
    "cart/migrations/__init__.py": "",
    "cart/migrations/0001_initial.py": MIGRATION,
    "cart/test_seed.py": READS_THE_SEED,
    "cart/test_other.py": "import unittest\nclass T(unittest.TestCase):\n    def test_other(self): pass\n",
}
HARMLESS = {"rates.py": RATES.replace("n * 2", "n + n")}


def first_run(run):
    """What the tool printed for the first group."""
    return logs(run).partition("Ran 1 test")[0]


def test_a_kept_database_is_used_until_something_that_made_it_changes(repo, facts):
    def review(after):
        return reviewed(repo.change(SEEDED, after), facts, head_scope="pull/1", base_scope="main").test_run

    assert RESTORED not in logs(review(HARMLESS))
    again = review({"rates.py": RATES.replace("n * 2", "2 * n")})
    assert RESTORED in first_run(again)
    assert logs(again).count(RESTORED) == 1, "the whole suite migrates"
    assert verdicts(again) == {"Seed › test_seed": "passed", "T › test_other": "passed"}

    run = review({"rates.py": RATES.replace("return START", "return START + 1")})
    assert RESTORED not in first_run(run)
    assert verdicts(run)["Seed › test_seed"] == "change"


def test_each_input_of_a_migration_is_part_of_the_key(repo):
    edits = {
        "constant": "sed -i s/START\\ =\\ 1/START\\ =\\ 5/ rates.py",
        "data": "echo 7 > seed.txt",
        "migration": "sed -i s/+\\ 0/+\\ 3/ cart/migrations/0001_initial.py",
        "setting": "echo USE_TZ=False >> settings.py",
        "handler": "printf 'from django.db.models import signals as s\\ndef h(**k): pass\\n"
        "s.post_migrate.connect(h)' > cart/models.py",
        "body": "sed -i s/n\\ .\\ 2/n+n/ rates.py",
    }
    test = "python3 manage.py test cart.test_seed 2>&1 | grep -c Restored"
    script = "".join(f'{edit}; echo "{name} $({test})"\n' for name, edit in edits.items())
    choice = """sed -i 's/"precedes_whole": false/"precedes_whole": true/' "$LOCALDOST_CHOICE"\n"""
    files = SEEDED | {
        "edits.sh": f"{choice}{test}\n{script}",
        CONFIG: "suites: [{name: unit, framework: django, command: sh edits.sh}]",
    }
    said = logs(run_tests(repo.change(files, {"notes.txt": "."}), "cart/test_seed.py")).splitlines()
    assert {f"{name} {int(name == 'body')}" for name in edits} <= set(said), said


PEEKS = """
    import os
    def test_peeks():
        own, *others = os.environ["LOCALDOST_CACHES"].split("\\n")
        print("marks:", sorted(n for folder in (own, *others) for n in os.listdir(folder) if "mark" in n))
        open(f"{own}/mark-{open('name').read()}", "w").close()
        assert not any(os.access(folder, os.W_OK) for folder in others)
        assert open("name").read() == "base"
"""


def test_what_a_change_keeps_reaches_neither_the_base_nor_another_change(repo):
    def marks(name, **options):
        change = repo.change({"test_peeks.py": PEEKS, "name": "base"}, {"name": name})
        run = run_tests(change, "test_peeks.py", head_scope=name, base_scope="main", **options)
        assert "name" in run.cases[0].message
        return logs(run)

    marks("one")
    second = marks("two")
    assert "marks: ['mark-base']" in second
    assert "mark-one" not in second
    assert "marks: []" in marks("two", variables={"TOKEN": "a secret"})


def test_kept_bytecode_follows_the_source_and_names_this_checkout(repo):
    test = "import shop\ndef test_it():\n    assert shop.n() == 1\n"
    test += "    assert [f.__code__.co_filename for f in (shop.n, test_it)] == [shop.__file__, __file__]\n"
    for value, result in ((1, "passed"), (1, "passed"), (2, "change")):
        change = repo.change(
            {"shop.py": "def n(): return +1", "test_shop.py": test}, {"shop.py": f"def n(): return {value}"}
        )
        assert verdicts(run_tests(change, "test_shop.py", head_scope="pull/1")) == {"test_it": result}


def test_kept_bytecode_records_the_lines_of_each_of_two_like_files(repo, facts):
    test = "import one, two\ndef test_it():\n    assert one.n() == 1\n"
    before, after = (f"def n():\n    return {value}\n" for value in ("+1", "1"))
    change = repo.change(
        {"one.py": before, "two.py": before, "test_it.py": test}, {"one.py": after, "two.py": after}
    )
    for _ in range(2):
        files = reviewed(change, facts, head_scope="pull/1").line_coverage.files
        assert [(file.file, file.hit, file.missed) for file in files] == [
            ("one.py", [2], []),
            ("two.py", [], [2]),
        ]
