import subprocess
import sys

import pytest

from reviews.engine import schema
from reviews.engine.verdict import assess
from reviews.pipeline.ci.artifacts import CommitCi
from reviews.pipeline.ci.evidence import ci_evidence
from reviews.pipeline.ci.logs import cases_in_log
from reviews.runner.junit import FileFinder
from tests.support.claims import review
from tests.support.github.sample_reviews import HEAD, sample_review
from tests.support.github.world import RISKY
from watches.forges.github.api import Api
from watches.forges.github.repository import Repository

FILES = ["tests/test_cart.py", "web/cart.test.ts", "web/e2e/cart.spec.ts", "a/twin.test.ts", "b/twin.test.ts"]
PY, UNIT, E2E = FILES[:3]
JUNIT = '<testsuite><testcase classname="tests.test_cart" name="test_adds"/></testsuite>'
LCOV = "SF:shop/price.py\nDA:1,1\nDA:2,0\nend_of_record\n"
PRICE = {"shop/price.py": "def double(price):\n    return price * 2\n"}
MIXED = """
    import unittest

    class Cart(unittest.TestCase):
        def test_adds(self):
            pass

        def test_sums(self):
            self.fail()

        @unittest.skip("later")
        def test_ships(self):
            pass
"""


def found_in(log):
    return {(case.path, case.title, case.result) for case in cases_in_log(log, FileFinder(FILES, ""))}


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["pytest -v --color=yes", "pytest -v -n 1 -p xdist.plugin", "unittest -v tests.test_cart"]
)
def test_real_python_logs(repo, command):
    repo.write({PY: MIXED, "tests/__init__.py": ""})
    done = subprocess.run(
        [sys.executable, "-m", *command.split()],
        cwd=repo.path,
        env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )

    expected = {"test_adds": "passed", "test_sums": "failed", "test_ships": "skipped"}
    titles = {(PY, f"Cart{schema.TITLE_JOIN}{name}", result) for name, result in expected.items()}
    assert found_in(done.stdout + done.stderr) == titles


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("tests/test_cart.py ..s   [ 50%]", {(PY, "", "passed")}),
        ("tests/test_cart.py ss   [ 50%]", {(PY, "", "skipped")}),
        (
            "FAIL web/cart.test.ts (5.1 s)\n  cart\n    ✓ adds (2 ms)",
            {(UNIT, "", "failed"), (UNIT, "adds", "passed")},
        ),
        ("shop:test:  ✓ |unit| cart.test.ts (3 tests) 4ms", {(UNIT, "", "passed")}),
        (" ✓ cart.test.ts > adds 1ms", {(UNIT, "adds", "passed")}),
        (
            f"  ✘  2 [chromium]{schema.TITLE_JOIN}e2e/cart.spec.ts:3:5{schema.TITLE_JOIN}pays (1.2s)",
            {(E2E, "pays", "failed")},
        ),
        ("PASS twin.test.ts\n  ✓ adds", set()),
        ("Run pytest tests/test_cart.py\n3 passed\nok tests/test_cart.py\n✓ web/cart.test.ts", set()),
    ],
)
def test_log_lines(log, expected):
    assert found_in(log) == expected


@pytest.mark.parametrize(
    ("title", "ci", "expected"),
    [
        (None, {"logs": {"test": "All good"}}, []),
        (None, {"logs": {"test": "tests/test_cart.py s"}}, []),
        (None, {"logs": {"test": "tests/test_cart.py ."}, "conclusion": "cancelled"}, []),
        ("test_adds", {"logs": {"test": "tests/test_cart.py ."}}, []),
        (
            None,
            {"logs": {"3.11": "tests/test_cart.py .", "3.12": "tests/test_cart.py F"}},
            [("failed", "3.12")],
        ),
        (
            "test_adds",
            {"artifacts": {"junit": {"a.xml": JUNIT}}},
            [("passed", "CI")],
        ),
    ],
)
def test_a_job_settles_an_item_only_where_it_shows_that_test(github, shop, title, ci, expected):
    item = schema.TestToRun(
        key="k",
        scenario="Run it",
        type="unit",
        priority="must",
        area_id="",
        existing_test=PY,
        existing_title=title,
    )
    shop.finish_ci(HEAD, **ci)
    commit = CommitCi(Repository(Api(github.url, github.add_token()), shop.full_name), HEAD)
    ticks = list(ci_evidence(sample_review(0, what_to_test=[item]), commit, FILES, {}))

    assert [(tick.result, tick.ci_job) for tick in ticks] == expected
    assert all(tick.source == "ci" and tick.ci_url.startswith(shop.url) for tick in ticks)


@pytest.mark.parametrize(
    ("log", "state"),
    [
        ("a_test.py .", "not_tested"),
        ("a_test.py s\nb_test.py s", "not_tested"),
        ("a_test.py .\nb_test.py .F", "needs_testing"),
        ("a_test.py .\nb_test.py .s", "passed"),
    ],
)
def test_ci_passes_a_change_only_with_the_whole_suite(github, shop, log, state):
    files = ["a_test.py", "b_test.py"]
    shop.finish_ci(HEAD, logs={"test": log})
    commit = CommitCi(Repository(Api(github.url, github.add_token()), shop.full_name), HEAD)
    stored = review(has_tests=True)
    assert assess(stored, [*ci_evidence(stored, commit, files, {"pytest": files})]).verdict.state == state


@pytest.mark.slow
def test_coverage_is_used_for_its_own_commit_and_a_broken_artifact_is_noted(world):
    pull = world.connect().shop.open_pull(PRICE)
    world.shop.finish_ci(pull.head, artifacts={"coverage": {"lcov.info": LCOV}, "coverage-e2e": b"not a zip"})
    world.settle()
    assert world.review.line_coverage.files[0].missed == [1, 2]  # a heading goes with its body
    assert "coverage-e2e was not read" in pull.comments[0].body

    pull.push(RISKY)
    world.settle()
    assert not world.review.line_coverage


@pytest.mark.slow
def test_coverage_and_results_that_come_after_the_review_update_it_once(world):
    pull = world.connect(webhooks=True).reviewed(PRICE | RISKY)
    for name in ("CI", "Docs"):
        files = {
            "logs": {"test": "FAILED tests/test_cart.py::test_adds - no"},
            "artifacts": {"coverage": {"lcov.info": LCOV}},
        }
        world.shop.finish_ci(pull.head, name=name, **files if name == "CI" else {})
        world.settle()

    assert "**Proved test gap:** A test that runs `shop/price.py:1`" in pull.comments[0].body
    assert "**failed in CI**" in pull.comments[0].body
    assert sorted(world.run.evidence.values_list("kind", flat=True)) == ["ci_results", "measured", "tick"]
