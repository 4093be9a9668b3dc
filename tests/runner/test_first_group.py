"""Real runs that write a map, and then go by it."""

import threading

import pytest

from reviews.runner.recording.keeping import ONLY_DOCUMENTS
from reviews.runner.recording.store import open_maps
from tests.support.maps import SHOP, edited, record
from tests.support.runner import logs, reviewed, run_tests

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]


def test_a_whole_run_leaves_a_map_that_later_runs_go_by(repo, facts):
    base = repo.commit(SHOP)
    run_tests(repo.between("main", "main"), map_name="shop", keeps_map=True)
    spared = reviewed(repo.change(None, {"README.md": "Our shop\n"}), facts, map_name="shop")
    assert (spared.verdict.state, spared.test_run.suites, spared.test_run.notes) == (
        "passed",
        [],
        [ONLY_DOCUMENTS],
    )

    said = []
    repo.commit(edited("net * RATE", "net"))
    run = reviewed(repo.between("main", "change"), facts, map_name="shop", on_line=said.append).test_run
    assert {case.title: (case.cause, case.first_group, case.selected_because) for case in run.cases} == {
        "test_doubles": ("change", True, "It executes prices.py:11"),
        **dict.fromkeys(["test_refuses", "test_ships", "test_texts"], (None, False, None)),
    }, logs(run)
    assert (run.status, run.partial) == ("complete", [])
    through = said.index("» The first group is through. 1 test failed, for a cause not yet known")
    assert "» Failed (change): tests/test_tax.py › test_doubles" in said[through:]
    with open_maps("shop") as maps:
        assert [suite.summary.commit for suite in maps.values()] == [base]


def test_the_map_takes_no_test_from_a_run_of_only_the_reached_ones(repo, facts):
    repo.commit(SHOP)
    record(repo)
    change = repo.change(None, edited("net * RATE", "RATE * net"))
    run = reviewed(change, facts, map_name=str(repo.path), only_reached=True).test_run
    assert [case.title for case in run.cases if case.first_group] == ["test_doubles"]
    assert ([case.result for case in run.cases], run.partial) == (["passed"] * 4, [])


def test_a_cancel_between_the_first_group_and_the_rest_is_a_cancel(repo, facts):
    repo.commit(SHOP)
    record(repo)
    cancel = threading.Event()

    def on_line(line):
        if "The first group is through" in line:
            cancel.set()

    change = repo.change(None, edited("net * RATE", "RATE * net"))
    review = reviewed(change, facts, map_name=str(repo.path), on_line=on_line, cancel=cancel)
    assert (review.verdict.state, review.test_run.suites[0].outcome) == ("incomplete", "cancelled")
