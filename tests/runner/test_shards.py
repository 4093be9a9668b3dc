"""A whole run that is split over the cores gives what one run would."""

import pytest

from reviews.runner import shards
from reviews.runner.recording import splitting
from reviews.runner.recording.splitting import Split
from reviews.runner.recording.store import open_maps
from reviews.runner.results import Case
from tests.support.maps import PRICES, edited, record
from tests.support.runner import logs, reviewed, run_tests, verdicts

TEST = "import os, time\n\ndef test_{}():\n    time.sleep({})\n    {}\n"
SOUND = edited("net * RATE", "RATE * net")
IN_SHARDS, IN_ONE = "running the whole suite in 2 shards", "running the whole suite"


def shop(**bodies):
    """`a` executes `tax`, and runs before the slower others."""
    bodies = {"a": "import prices; assert prices.tax(2) == 4", **dict.fromkeys("bcde", "pass"), **bodies}
    tests = {f"tests/test_{n}.py": TEST.format(n, 0.3 * (n != "a"), body) for n, body in bodies.items()}
    return {"pytest.ini": "[pytest]\npythonpath = .\n", "prices.py": PRICES, **tests}


@pytest.fixture
def review(repo, facts, bwrap, monkeypatch):
    """Gives the run, and how its whole suite was run."""
    monkeypatch.setattr(splitting, "MIN_SHARD_SECONDS", 0.1)
    monkeypatch.setattr(shards, "cores", lambda: 2)
    monkeypatch.setattr(shards, "SHARD_MEMORY_BYTES", 1)
    monkeypatch.setattr("reviews.runner.checkouts.cores", lambda: 2)

    def run(base, edits, **options):
        if base:
            repo.commit(base)
            run_tests(repo.between("main", "main"), map_name="shop", keeps_map=True)
        said, change = [], repo.change(None, edits) if base else repo.between("main", "change")
        run = reviewed(change, facts, map_name="shop", on_line=said.append, **options).test_run
        return run, [way for line in said for way in (IN_SHARDS, IN_ONE) if line.endswith(way)]

    return run


@pytest.mark.slow
def test_shards_run_each_test_and_leave_a_whole_map(review):
    new = {"tests/test_new.py": "def test_new():\n    pass\n"}
    run, ways = review(shop(), SOUND | new, keeps_map=True)
    assert ways == [IN_SHARDS], logs(run)
    assert verdicts(run) == {f"test_{name}": "passed" for name in (*"abcde", "new")}
    assert (run.status, run.executed.files[0].hit) == ("complete", [11])
    assert run.suites[0].log.count("4 passed") == 2
    with open_maps("shop") as maps:
        (suite,) = maps.values()
        assert (len(suite.test_files), suite.summary.gaps) == (6, 0)
        assert suite.summary.seconds > 1.2


@pytest.mark.slow
@pytest.mark.parametrize("victim", "bc")
def test_state_that_the_change_leaves_behind_breaks_a_test_in_either_shard(review, victim):
    leak = edited(
        "    return net * RATE", "    __import__('os').environ['TAXED'] = '1'\n    return net * RATE"
    )
    run, ways = review(shop(**{victim: "assert 'TAXED' not in os.environ"}), leak)
    assert ways == [IN_SHARDS, IN_ONE]
    assert {title for title, end in verdicts(run).items() if end == "change"} == {f"test_{victim}"}
    assert not any(shards.ORDER_MATTERS in note for note in run.notes)


@pytest.mark.slow
def test_tests_that_need_each_other_pass_and_are_not_split_again(review):
    chain = dict.fromkeys("cde", "os.environ['SEEN'] += '.'")
    run, ways = review(shop(b="os.environ['SEEN'] = ''", **chain), SOUND)
    assert (ways, set(verdicts(run).values())) == ([IN_SHARDS, IN_ONE], {"passed"}), logs(run)
    assert any(shards.ORDER_MATTERS in note for note in run.notes)
    assert review(None, None)[1] == [IN_ONE]


@pytest.mark.slow
def test_tests_that_share_a_result_which_is_worked_out_once_stay_together(review):
    lazy = "kept = []\ndef load():\n    return [1]\n"
    lazy += "def get():\n    kept[:] = kept or [load()]\n    return kept[0]\n"
    uses = "assert list(__import__('la' + 'zy').get()) == [1]"
    base = shop(a="import lazy; lazy.get()", b=uses, c=uses) | {"lazy.py": lazy}
    run, _ = review(base, {"lazy.py": lazy.replace("[1]", "iter([1])")})
    assert verdicts(run)["test_c"] == "change", logs(run)


@pytest.fixture
def split(repo):
    def make(edits, reached="a", executing="a", has_tests=True, milliseconds=5000, results=None):
        repo.commit(shop())
        traces = [(f"tests/test_{n}.py", f"test_{n}", [15] * (n in executing), []) for n in "abcde"]
        record(repo, [("", "", [1, 2, 5, 14], []), *traces], milliseconds=milliseconds, results=results)
        change, files = repo.change(None, edits), [f"tests/test_{name}.py" for name in reached]
        with open_maps(str(repo.path)) as maps:
            made = Split(*maps.values(), change, files, lambda edit: has_tests)
            return made, [sorted(path[-4] for path in files) for files in made.left_out(2)]

    return make


@pytest.mark.parametrize(
    ("edits", "options", "left_out"),
    [
        (SOUND, {}, [["c", "e"], ["b", "d"]]),
        (SOUND | {"README.md": "A shop\n"}, {}, [["c", "e"], ["b", "d"]]),
        (SOUND | {"requirements.txt": "six\n"}, {}, []),
        (SOUND, {"reached": "abc"}, []),
        (SOUND, {"executing": "abc"}, []),
        (SOUND, {"results": {"test_e": "failed"}}, []),
        (edited("FEE = 1", "FEE = 2"), {}, [["c", "e"], ["b", "d"]]),
        (edited("FEE = 1", "FEE = 2"), {"has_tests": False}, []),
        (SOUND, {"milliseconds": 1000}, []),
    ],
)
def test_a_suite_is_split_where_the_map_knows_the_change_and_time_is_saved(split, edits, options, left_out):
    assert split(edits, **options)[1] == left_out


@pytest.mark.parametrize(
    ("then", "now", "differs"),
    [
        ("passed", "passed", False),
        ("skipped", "skipped", False),
        ("passed", "skipped", True),
        ("passed", "flaky", True),
        ("passed", None, True),
        ("passed", "failed", True),
    ],
)
def test_a_result_is_held_against_the_maps(split, then, now, differs):
    made, _ = split(SOUND, results={"test_e": then})
    results = {**dict.fromkeys("abcd", "passed"), "e": now}
    cases = [Case(f"tests/test_{n}.py", f"test_{n}[1]", result) for n, result in results.items() if result]
    assert made.differences(cases) == ({("tests/test_e.py", "test_e")} if differs else set())
