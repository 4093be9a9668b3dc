import json

import pytest

from reviews.engine.limits import MAX_BLOB_BYTES, MAX_IMPORTERS_READ
from tests.support.maps import SHOP, edited, record

FILES = {"tax.py": "RATE = 1", "tests/test_pay.py": "import tax", "tests/test_other.py": ""}
HEAVY = {"pydantic", "django", "yaml", "rich", "tree_sitter", "reviews.engine.schema"}
HEAVY |= {f"reviews.engine.languages.{name}.routes" for name in ("javascript", "python", "ruby", "openapi")}


@pytest.fixture
def affected(repo, localdost):
    return lambda *args, **kwargs: localdost("affected", *args, cwd=repo.path, **kwargs)


def test_lists_the_tests_for_uncommitted_work(repo, affected):
    repo.commit(FILES)
    assert affected("--base", "main").stderr == "Nothing changed.\n"
    repo.write({"tax.py": "RATE = 2"})
    done = affected()
    assert (done.returncode, done.stdout, done.stderr) == (0, "tests/test_pay.py\n", "")


def test_json_has_chains_and_files(repo, affected):
    repo.change(FILES, {"tax.py": "RATE = 2"})
    answer = json.loads(affected("--base", "main", "--head", "change", "--format", "json").stdout)
    assert [test["via"] for test in answer["tests"]] == [["tax.py", "tests/test_pay.py"]]
    assert (answer["routes"], answer["files"]) == ([], ["tax.py", "tests/test_pay.py"])


def test_settings_come_from_the_base_and_a_warm_run_imports_nothing_heavy(repo, affected):
    config = "areas:\n- {name: Tax, paths: [tax.py], specs: [tests/test_other.py]}"
    repo.change(
        FILES | {".localdost/review.yml": config},
        {"tax.py": "RATE = 2", ".localdost/review.yml": "ignore: ['*']"},
    )
    affected()
    done = affected(env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.split() == ["tests/test_other.py", "tests/test_pay.py"]
    assert "sqlite3" in imported
    assert not imported & HEAVY


def test_a_map_needs_nothing_heavy_either(repo, affected):
    repo.commit(SHOP)
    record(repo)
    repo.write(edited("net * RATE", "net"))
    affected()
    done = affected(env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout == "tests/test_tax.py\n"
    assert HEAVY.isdisjoint(line.rpartition("|")[2].strip() for line in done.stderr.splitlines())


def test_broken_settings_get_one_line_every_time(repo, affected):
    repo.change(FILES | {".localdost/review.yml": "ignor: [a]"}, {"tax.py": "RATE = 2"})
    for done in (affected(), affected()):
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "line 1: unknown key 'ignor'" in done.stderr


def test_file_names_stay_text(repo, affected):
    repo.change(FILES, {"\x1b[2Ja\nb.test.js": "", "--bail.test.js": ""})
    assert sorted(affected().stdout.splitlines()) == ["./--bail.test.js", "\ufffd[2Ja b.test.js"]


def test_doubts_are_selected_and_explained_on_stderr(repo, affected):
    files = {
        "a.js": "",
        "big.js": b" " * (MAX_BLOB_BYTES + 1),
        "x.test.js": "import './big'\nimport './gone'",
    }
    repo.change(files, {"a.js": "1", "main.rs": ""})
    done = affected()
    assert done.stdout == "x.test.js\n"
    for note in ("1 import could not be resolved", "could not be read: big.js", "not followed in Rust"):
        assert note in done.stderr


def test_a_review_says_when_the_search_for_callers_was_cut(repo, localdost):
    users = {f"user_{n}.py": "from tax import rate" for n in range(MAX_IMPORTERS_READ + 1)}
    repo.change(users | {"tax.py": "def rate():\n    return 1"}, {"tax.py": "def rate():\n    return 2"})
    assert "Callers were looked for in only" in localdost("review", "--format", "json", cwd=repo.path).stdout
