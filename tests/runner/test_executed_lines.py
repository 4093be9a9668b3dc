"""From what the recorders saw to the changed lines that ran, and the tests that the probe runs."""

import json
import sys
from dataclasses import replace

import pytest

from reviews.engine.config.suites import Suite
from reviews.pipeline.probe import probe
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext
from reviews.runner.options import RunOptions
from reviews.runner.recording.executed import executed_lines
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.traces import NODE_SOURCES, Trace
from reviews.runner.results import Case
from tests.support.reviews import analysis_of, review_of
from tests.support.runner import reviewed

PRICES = "def tax(n):\n    return n * {0}\n\n\ndef fee(n):\n    return n + {0}\n"
PYTHON = Trace(test="test_a.py", lines={"a.py": f"{0b100110:x}"}, measures=[".py"])
NODE = Trace(measures=list(NODE_SOURCES))


def record(framework, *traces):
    case = Case(f"{framework}.test", "works", "passed")
    return SuiteRecord(Suite(name=framework, framework=framework), list(traces), {case.name: case}, True)


@pytest.mark.parametrize(
    ("others", "fates"),
    [
        ([], ([2], [6], [], [])),
        ([record("vitest", NODE.model_copy(update={"gap": "Killed."}))], ([2], [6], [], [])),
        ([record("django", Trace(gap="Killed.", measures=[".py"]))], ([2], [], [6], [])),
        ([record("playwright", NODE)], ([2], [], [6], [])),
        ([record("playwright", Trace(lines={"a.py": "40"}, measures=[".py"]))], ([2, 6], [], [], [])),
        ([replace(record("django", PYTHON), is_whole=False)], ([2], [], [6], [6])),
    ],
)
def test_a_line_is_missed_only_if_nothing_can_have_run_it_unseen(repo, others, fates):
    change = repo.change({"a.py": PRICES.format(1)}, {"a.py": PRICES.format(2), "b.go": "package b\n"})
    context = RunContext(change, git_of(change), RunOptions())
    found = executed_lines(context, analysis_of(change).scope, [record("pytest", PYTHON), *others])
    file = found.of("a.py")
    assert (file.hit, file.missed, file.unknown, file.unreached) == fates
    assert not found.of("b.go").missed


SHOP = {
    "prices.py": PRICES.format(1) + "\n\nhalf = lambda n: n / 1\ntwice = lambda n: n * 1\n",
    "test_prices.py": """
        from prices import half, tax

        def test_tax():
            assert tax(0) == 0

        def test_half():
            assert half(0) == 0
    """,
    "requirements.txt": "pytest\n",
    ".gitignore": ".venv\n",
}


@pytest.mark.slow
def test_lines_keep_the_heads_numbers_when_the_base_has_moved(repo, facts):
    edited = SHOP["prices.py"].replace("1", "2")
    change = repo.change(SHOP, {"prices.py": edited, "alone.py": "import os\nLIMIT = 3\n"})
    repo.git("checkout", "-q", "main")
    tip = repo.commit({"prices.py": "import os\nimport sys\n\n\n" + SHOP["prices.py"]})
    review = reviewed(repo.between(tip, change.head.commit), facts, sandbox="trusted")

    assert review.test_run.merged_with == tip
    assert {file.file: (file.hit, file.missed) for file in review.line_coverage.files} == {
        "prices.py": ([2, 9], [6, 10]),
        "alone.py": ([], [2]),
    }


@pytest.mark.slow
def test_a_new_function_that_only_loads_is_not_tested(repo, facts, program):
    program("node")
    files = {
        "package.json": '{"scripts": {"test": "node --test"}}',
        "a.js": "exports.one = 1;\n",
        "a.test.js": 'require("node:test")("loads", () => { require("./a.js"); });\n',
    }
    added = "const RATE = 2;\nexports.tax = function (n) {\n  return n * RATE;\n};\n"
    review = reviewed(repo.change(files, {"a.js": files["a.js"] + added}), facts, sandbox="trusted")

    [file] = review.line_coverage.files
    assert (file.on_import, file.missed, review.verdict.state) == ([2], [3, 4], "not_tested")


@pytest.mark.slow
def test_the_probe_runs_only_the_tests_that_execute_a_hunk(repo, localdost, program):
    program("bwrap")
    repo.change(SHOP, {"prices.py": SHOP["prices.py"].replace("1", "2", 2)})
    (repo.path / ".venv").symlink_to(sys.prefix)

    def details(*flags):
        done = localdost("review", "--base", "main", "--probe", "--format", "json", *flags, cwd=repo.path)
        return [hunk["detail"] for hunk in json.loads(done.stdout)["probe"]["hunks"]]

    one = "With it undone, 1 test still passes."
    assert details("--run-tests") == [one, "No test executed it, so there was none to run."]
    assert details()[0] == one  # by the map that the first run left


@pytest.mark.slow
def test_a_test_that_the_map_has_not_seen_may_guard_a_hunk(repo, facts):
    options = {"sandbox": "trusted", "map_name": "shop"}
    first = repo.change(SHOP, {"prices.py": SHOP["prices.py"].replace("1", "2", 1)})
    reviewed(first, facts, keeps_map=True, **options)
    head = repo.commit({"test_new.py": "from prices import tax\ndef test_two():\n    assert tax(1) == 2\n"})
    change = repo.between(first.base.commit, head)

    [hunk] = probe(analysis_of(change), review_of(change), facts, RunOptions(**options)).probe.hunks
    assert hunk.guard == "test_new.py › test_two"
