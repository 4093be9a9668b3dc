import json

import pytest

from reviews.engine import schema
from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse
from reviews.runner.selection import first_batch
from tests.support.runner import CONFIG, reviewed, verdicts

SHOP = {
    "rates.py": "def rate():\n    return 1\n",
    "tests/test_rate.py": "from rates import rate\n\ndef test_rate():\n    assert rate() == 1\n",
    "tests/test_other.py": "def test_named(): pass\n\ndef test_unnamed(): pass\n",
    "tests/test_far.py": "def test_far(): pass\n",
}
NEW_RATE = {"rates.py": "def rate():\n    return 2\n"}
SAME_RATE = {"rates.py": "def rate():\n    return 2 - 1\n"}


@pytest.fixture
def run_batches(facts, bwrap):
    def run(change, amend=None, **options):
        return reviewed(change, facts, amend, only_reached=True, **options).test_run

    return run


def test_the_first_batch_is_ordered_and_gives_reasons(repo, facts):
    smoke = {"tests/test_boot.py": "import pytest\n@pytest.mark.smoke\ndef test_boot(): pass\n"}
    change = repo.change(SHOP | smoke, NEW_RATE | {"tests/test_far.py": "def test_far(): assert 1\n"})
    batch = first_batch(analyse(change, facts, ReviewOptions()))
    assert [target.path for target in batch] == [
        "tests/test_far.py",
        "tests/test_rate.py",
        "tests/test_boot.py",
    ]
    assert "rates.py" in batch[1].because


@pytest.mark.parametrize(
    ("touched", "expected"),
    [("tests/api/conftest.py", 1), ("requirements.txt", 4), ("pytest.ini", 4)],
)
def test_a_file_that_no_test_imports_still_selects_tests(repo, facts, touched, expected):
    files = SHOP | {"tests/api/test_a.py": "def test_a(): pass\n", touched: "a\n"}
    batch = first_batch(analyse(repo.change(files, {touched: "b\n"}), facts, ReviewOptions()))
    assert len(batch) == expected
    assert all(touched in target.because for target in batch)


def test_a_helper_at_risk_selects_its_tests_and_never_itself(repo, facts):
    uses = "import rates\n\ndef one():\n    return rates.rate()\n"
    files = {"rates.py": SHOP["rates.py"], "tests/test_far.py": SHOP["tests/test_far.py"]}
    files |= {
        "tests/api/conftest.py": uses,
        "tests/unused.py": uses,
        "tests/api/test_a.py": "def test_a(): pass",
    }
    analysis = analyse(repo.change(files, {"rates.py": "RATE = 1\n"}), facts, ReviewOptions())
    assert "tests/api/conftest.py" in [test.path for test in analysis.tests_at_risk]
    assert [(t.path, t.because[:7]) for t in first_batch(analysis)] == [("tests/api/test_a.py", "At risk")]


@pytest.mark.slow
def test_the_second_batch_holds_only_what_the_review_added(repo, run_batches):
    def item(path, title):
        fields = {"scenario": "Try it", "type": "unit", "priority": "must", "area_id": "a1"}
        return schema.TestToRun(**fields, existing_test=path, existing_title=title)

    items = [item("tests/test_rate.py", "test_rate"), item("tests/test_other.py", "test_named")]
    run = run_batches(repo.change(SHOP, SAME_RATE), {"what_to_test": items})
    assert verdicts(run) == {"test_rate": "passed", "test_named": "passed"}
    assert run.suites[0].log.count("test_rate.py") == 1
    assert (run.partial, run.cases[1].selected_because) == (
        ["tests/test_other.py"],
        "The review asks: Try it",
    )


@pytest.mark.slow
def test_a_full_scope_runs_every_test(repo, run_batches):
    full = schema.RegressionScope(level="full", reason="Everything leans on it.")
    assert len(run_batches(repo.change(SHOP, SAME_RATE), {"regression_scope": full}).cases) == 4


def test_a_suite_that_is_off_does_not_run(repo, run_batches):
    run = run_batches(repo.change(SHOP, NEW_RATE), suite_modes={"pytest": "off"})
    assert (run.status, run.suites[0].outcome, run.cases) == ("complete", "not_run", [])


def test_a_change_that_no_test_reaches_is_no_pass(repo, run_batches):
    run = run_batches(repo.change({"rates.py": SHOP["rates.py"]}, NEW_RATE))
    assert (run.status, run.cases) == ("incomplete", [])


def test_another_languages_suite_runs_when_its_folder_changes(repo, run_batches):
    files = {
        CONFIG: "suites: [{name: go, folder: api, command: cp passed.xml report.xml, junit: report.xml}]",
        "api/passed.xml": "<testsuite><testcase classname='api' name='TestRate'/></testsuite>",
        "api/rate.go": "const rate = 1\n",
    }
    assert verdicts(run_batches(repo.change(files, {"api/rate.go": "const rate = 2\n"}))) == {
        "TestRate": "passed"
    }


@pytest.mark.slow
def test_the_command_reports_a_break_in_uncommitted_work(repo, localdost, bwrap):
    repo.commit(SHOP)
    repo.write(NEW_RATE)
    done = localdost("review", "--run-tests", "--format", "json", cwd=repo.path)
    [case] = [case for case in json.loads(done.stdout)["testRun"]["cases"] if case["result"] != "passed"]
    assert (done.returncode, case["path"], case["cause"]) == (1, "tests/test_rate.py", "change")
