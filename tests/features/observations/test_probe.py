import json
import subprocess
import sys

import pytest

from reviews.engine.probe import links_of, riskiest_hunks, versions
from reviews.pipeline.probe import probe
from reviews.runner.options import RunOptions
from tests.support.reviews import analysis_of, review_of
from tests.support.runner import CONFIG, project

PRICES = """
    import decimal

    def tax(amount):
        return amount * {tax}


    def delivery(weight):
        return weight + {delivery}


    def {name}():
        return "EUR"
"""
PYTHON_TESTS = """
    from prices import currency, delivery, tax

    def test_tax():
        assert tax(10) == 30

    def test_delivery_runs():
        assert delivery(1) > 0
"""
PYTHON_BASE = {"prices.py": PRICES.format(tax=2, delivery=1, name="money"), "requirements.txt": "pytest\n"}
PYTHON_HEAD = {
    "prices.py": PRICES.format(tax=3, delivery=5, name="currency").replace("import decimal", "import math"),
    "test_prices.py": PYTHON_TESTS,
}
SCRIPT = """
    import {{ ZERO }} from "./{module}.js";
    export const start = ZERO + {start};

    export const tax = (amount) => amount * {tax};

    export const delivery = (weight) => weight + {delivery};
"""
SCRIPT_TESTS = """
    import { expect, it } from "vitest";
    import { delivery, tax } from "./prices.js";
    it("taxes", () => expect(tax(10)).toBe(30));
    it("delivers", () => expect(delivery(1)).toBeGreaterThan(0));
"""


@pytest.fixture
def probed(facts):
    def run(change, **options):
        return probe(analysis_of(change), review_of(change), facts, RunOptions(**options))

    return run


def outcomes(found):
    return {str(hunk.place): (hunk.outcome, hunk.guard) for hunk in found.probe.hunks}


@pytest.mark.slow
def test_under_pytest_a_guarded_hunk_is_told_from_an_unguarded_one(repo, localdost, program):
    program("bwrap")
    repo.change(PYTHON_BASE | {".gitignore": ".venv"}, PYTHON_HEAD | {"alone.py": "LIMIT = 3\n"})
    (repo.path / ".venv").symlink_to(sys.prefix)
    done = localdost(
        "review", "--base", "main", "--head", "change", "--probe", "--format", "json", cwd=repo.path
    )
    assert done.returncode == 0, done.stderr
    review = json.loads(done.stdout)
    hunks = {(hunk["place"]["file"], hunk["place"]["line"]): hunk for hunk in review["probe"]["hunks"]}
    assert {place: hunk["outcome"] for place, hunk in hunks.items()} == {
        ("prices.py", 4): "guarded",
        ("prices.py", 8): "unnoticed",
        ("prices.py", 11): "unproved",
        ("alone.py", 1): "unreached",
    }
    assert hunks["prices.py", 4]["guard"] == "test_prices.py › test_tax"
    assert "does not build or import" in hunks["prices.py", 11]["detail"]
    [gap] = [gap for gap in review["testGaps"] if gap.get("proved")]
    assert (gap["evidence"], gap["basis"]) == ({"file": "prices.py", "line": 8}, "ran")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.slow
def test_under_vitest_too(repo, probed, program, tmp_path):
    installed = tmp_path / "installed"
    installed.mkdir()
    for name, content in project("unit").items():
        (installed / name).write_bytes(content)
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=installed, check=True)
    before = {
        "prices.js": SCRIPT.format(module="old", start=0, tax=2, delivery=1),
        "old.js": "export const ZERO = 0;",
    }
    after = {
        "prices.js": SCRIPT.format(module="new", start=1, tax=3, delivery=5),
        "old.js": None,
        "new.js": before["old.js"],
        "prices.test.js": SCRIPT_TESTS,
    }
    change = repo.change(project("unit") | {"vitest.config.mjs": "export default {};"} | before, after)
    found = probed(change, sandbox="trusted", local_path=str(installed))
    assert outcomes(found) == {
        "prices.js:1-2": ("unproved", None),
        "prices.js:4": ("guarded", "prices.test.js › taxes"),
        "prices.js:6": ("unnoticed", None),
    }
    assert [str(gap.evidence) for gap in found.test_gaps] == ["prices.js:6"]


@pytest.mark.slow
def test_a_test_that_passes_only_once_is_no_guard_and_the_budget_holds(repo, probed):
    once = """
        import os, prices

        def test_once():
            assert not os.path.exists("seen")
            open("seen", "w")
    """
    change = repo.change(PYTHON_BASE | {CONFIG: "probe: {hunks: 1}"}, PYTHON_HEAD | {"test_prices.py": once})
    found = probed(change, sandbox="trusted")
    assert list(outcomes(found).values()) == [("unproved", None)]
    assert (found.probe.not_tried, found.test_gaps) == (2, [])


def test_when_time_runs_out_nothing_is_proved(repo, probed):
    slow = "import time, prices\n\ndef test_slow():\n    time.sleep(500)\n"
    change = repo.change(
        PYTHON_BASE | {CONFIG: "probe: {seconds: 0.1}"}, PYTHON_HEAD | {"test_prices.py": slow}
    )
    found = probed(change, sandbox="trusted")
    assert (found.probe.hunks, found.probe.not_tried, found.test_gaps) == ([], 3, [])
    assert "probe.seconds" in found.probe.missing[0]


def test_tests_that_run_elsewhere_prove_no_gap(repo, probed):
    found = probed(repo.change(PYTHON_BASE, PYTHON_HEAD), sandbox="trusted", suite_modes={"pytest": "ci"})
    assert {hunk.outcome for hunk in found.probe.hunks} == {"unproved"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a = 1\nb = 2\n", b"a = 1\nb = 3\n"),
        (b"a = 1\nb = 2\n", b"b = 2\n"),
        (b"a = 1\nb = 2\n", b"a = 1\n"),
        (b"a = 1\n", b"z = 0\na = 1\n"),
        (b"a = 1", b"a = 1\nb = 2"),
        (b"\xef\xbb\xbfa = 1\r\nb = 2\r\n", b"\xef\xbb\xbfa = 5\r\nb = 2\r\n"),
        (b"# caf\xe9\x0c\nb = 2\n", b"# caf\xe9\x0c\nb = 3\n"),
    ],
)
def test_undoing_the_only_hunk_gives_the_base_back(repo, before, after):
    change = repo.change({"a.py": before}, {"a.py": after})
    [candidate] = riskiest_hunks(analysis_of(change), review_of(change))
    assert versions(change, [candidate]) == ({"a.py": after}, {"a.py": before})


def test_the_riskiest_hunk_comes_first_and_dead_code_is_left_alone(repo):
    guard = "        if user is None:\n            raise PermissionError('Sign in')\n"
    old = "def unused():\n    return 1\n\n\nA = 1\nB = 1\n\n\nclass Shop:\n    def pay(self, user):\n"
    before = f"{old}{guard}        return user.pay()\n"
    after = before.replace(guard, "").replace("B = 1", "B = 2").partition("\n\n\n")[2]
    change = repo.change({"shop.py": before}, {"shop.py": after})
    removed = [c.hunk.removed[0].strip() for c in riskiest_hunks(analysis_of(change), review_of(change))]
    assert removed == ["if user is None:", "B = 1"]


def test_a_file_that_no_test_reaches_is_one_gap_even_past_the_budget(repo, probed):
    alone = "A = {0}\n\n\nB = {0}\n"
    before = PYTHON_BASE | {"alone.py": alone.format(1), CONFIG: "probe: {hunks: 1}"}
    found = probed(repo.change(before, PYTHON_HEAD | {"alone.py": alone.format(2)}), sandbox="trusted")
    assert [hunk.outcome for hunk in found.probe.hunks if hunk.place.file == "alone.py"] == ["unreached"] * 2
    [gap] = [gap for gap in found.test_gaps if gap.evidence.file == "alone.py"]
    assert (gap.missing, gap.proved) == ("No test was found that reaches alone.py.", None)


def spaced(*lines):
    """With a blank line after each, so that each can be a hunk of its own."""
    return "".join(f"{line}\n\n" for line in lines)


@pytest.mark.parametrize(
    ("before", "after", "needs"),
    [
        pytest.param(
            {"a.py": spaced("def f():", "    x = 1", "    return -x", "def h():", "    y = 1", "    f(y)")},
            {"a.py": spaced("def f():", "    y = 2", "    return y", "def h():", "    y = 1", "    f(-y)")},
            {"a.py:3": ["a.py:5"], "a.py:5": ["a.py:3"], "a.py:11": []},
            id="a renamed local",
        ),
        pytest.param(
            {"a.py": spaced("import math", "A = math.pi", "B = 1", "C = 1")},
            {"a.py": spaced("import os", "A = 3", "B = os.sep", "C = round(2)")},
            {"a.py:3": ["a.py:1", "a.py:5"], "a.py:5": [], "a.py:7": []},
            id="imports",
        ),
        pytest.param(
            {"fees.py": "def fee(a):\n    return 1\n", "b.py": spaced("import fees", "X = fees.fee(1)")},
            {
                "fees.py": "def fee(a, b):\n    return 1\n",
                "b.py": spaced("import fees", "X = fees.fee(1, 2)"),
            },
            {"fees.py:1": ["b.py:3"], "b.py:3": ["fees.py:1"]},
            id="a parameter",
        ),
        pytest.param(
            {
                "fees.ts": "export const fee = 1;\n",
                "b.ts": spaced('import { fee } from "./fees";', "f(fee);"),
            },
            {
                "fees.ts": "export const due = 2;\n",
                "b.ts": spaced('import { due } from "./fees";', "f(due);"),
            },
            {"fees.ts:1": ["b.ts:1", "b.ts:3"], "b.ts:3": ["b.ts:1", "fees.ts:1"]},
            id="a renamed export",
        ),
        pytest.param(
            {"a.py": "A = 1\n", "b.py": "B = 1\n"},
            {"a.py": "A = 1\nrate = 2\n", "b.py": "B = other.rate\n"},
            {"a.py:2": [], "b.py:1": []},
            id="only the same word",
        ),
    ],
)
def test_which_hunks_need_each_other(repo, before, after, needs):
    change = repo.change(before, after)
    analysis = analysis_of(change)
    links, hunks = links_of(analysis), riskiest_hunks(analysis, review_of(change))
    assert {str(hunk.place): [str(other.place) for other in links.needed_by(hunk)] for hunk in hunks} == needs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "check", "outcome", "gaps"), [("fees", "> 0", "unnoticed", 1), ("postage", "== 15", "guarded", 0)]
)
def test_hunks_that_need_each_other_are_undone_together(repo, probed, old, check, outcome, gaps):
    total = "from {0} import {1}\n\n\ndef total(price):\n    return price + {1}()\n"
    before = {
        f"{old}.py": "def stamp():\n    return 1\n",
        "till.py": total.format(old, "stamp"),
        "requirements.txt": "pytest\n",
    }
    after = {
        "fees.py": "def fee(times=1):\n    return 5 * times\n",
        "till.py": total.format("fees", "fee"),
        "test_till.py": f"from till import total\n\ndef test_total():\n    assert total(10) {check}\n",
    }
    found = probed(repo.change(before, {f"{old}.py": None} | after), sandbox="trusted")
    assert {hunk.outcome for hunk in found.probe.hunks} == {outcome}
    assert all("undone together with" in hunk.detail for hunk in found.probe.hunks)
    assert len(found.test_gaps) == gaps
