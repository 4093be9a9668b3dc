from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from reviews.engine.evidence import Tick
from reviews.features.checklist.service import add_item, mark_tested
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.watches.service import review_branch
from reviews.models import Run
from tests.support.web import CART_WITHOUT_GUARD


@pytest.fixture
def item(run):
    return assessed(run).what_to_test[0]


@pytest.fixture
def mark(client, tester, item):
    client.force_login(tester)

    def post(run, result, **fields):
        response = client.post(f"/runs/{run.pk}/tick/", {"key": item.key, "result": result} | fields)
        run.refresh_from_db()
        return response

    return post


@pytest.fixture
def push(watch, repo, work):
    def commit_and_review(files):
        repo.commit(files)
        run = review_branch(watch, "change")
        work()
        run.refresh_from_db()
        return run

    return commit_and_review


def now(run, item):
    return next(test for test in assessed(run).what_to_test if test.key == item.key)


def test_a_mark_records_who_and_where_and_can_be_undone(run, item, mark):
    mark(run, "failed", note="Sold 4 of 3")
    marked = now(run, item)
    assert (marked.result_by, marked.result_commit) == ("tester", run.head_commit)
    assert marked.result_note == "Sold 4 of 3"
    assert (run.verdict, run.items_done) == ("failed", 1)

    mark(run, "undo")
    assert (run.verdict, run.items_done, run.evidence.count()) == ("needs_testing", 0, 2)


def test_an_unknown_item_or_result_is_refused(run, mark):
    assert mark(run, "passed", key="nothing").status_code == 400
    assert mark(run, "splendid").status_code == 400
    assert not run.evidence.exists()


def test_a_mark_holds_until_a_push_touches_its_files(run, item, mark, push):
    mark(run, "passed")
    assert now(push({"README.md": "A fine shop\n"}), item).result == "passed"

    touched = push({"cart.py": CART_WITHOUT_GUARD + "        return cart\n"})
    assert (now(touched, item).result, now(touched, item).retest) == (None, True)
    assert touched.verdict == "needs_testing"
    assert now(run, item).result == "passed"


def test_a_mark_on_an_old_page_reaches_the_newer_run_but_does_not_overrule_it(run, item, mark, push):
    newer = push({"README.md": "A fine shop\n"})
    mark(run, "passed")
    newer.refresh_from_db()
    assert newer.items_done == 1

    mark(newer, "failed")
    mark(run, "passed")
    assert now(newer, item).result == "failed"


def test_a_result_from_ci_is_about_one_commit(run, item, push):
    add_evidence(run, Tick(key=item.key, result="passed", source="ci", by="build"))
    assert now(run, item).result_by == "build"
    assert now(push({"README.md": "A fine shop\n"}), item).result is None


def test_a_failure_is_replaced_only_by_somebody_who_has_seen_it(client, run, item, mark, owner):
    mark_tested(run, item.key, "failed", owner, "Sold 4 of 3")
    for result in ("passed", "undo"):
        assert "owner has marked this as failed" in mark(run, result, seen="").text
    assert run.verdict == "failed"

    mark(run, "passed", seen="failed")
    assert now(run, item).result == "passed"
    assert "Sold 4 of 3" in client.get(run.get_absolute_url()).text


def test_a_skipped_item_does_not_count_as_tested(run, mark):
    mark(run, "skipped")
    assert (run.verdict, run.items_done) == ("needs_testing", 0)


def test_an_added_item_holds_up_the_verdict_and_outlives_a_push(client, run, item, mark, push):
    def add(scenario):
        fields = {"scenario": scenario, "priority": "must", "steps": "Open it\r\n\r\nPay", "expected": "Paid"}
        return client.post(f"/runs/{run.pk}/items/", fields)

    mark(run, "passed")
    assert [add(text).status_code for text in ("total > 0", "total < 0", "Total > 0", " ")] == [
        302,
        302,
        400,
        400,
    ]
    later = push({"README.md": "A fine shop\n"})
    assert later.verdict_reason == "Check 2 must-tests before merging."
    added = assessed(later).what_to_test[-1]
    assert (added.scenario, added.steps, added.expected) == ("total < 0", ["Open it", "Pay"], "Paid")


def test_marks_made_at_once_are_all_kept(run, owner, tester):
    keys = [add_item(run, f"Case {number}", owner) for number in range(6)]

    def mark_one(key, user):
        try:
            mark_tested(Run.objects.get(pk=run.pk), key, "passed", user)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(mark_one, keys, [owner, tester] * 3))
    run.refresh_from_db()
    assert run.items_done == 6


def test_an_added_item_can_be_removed_but_no_failure_with_it(client, run, tester, item, mark, push):
    def remove(key):
        return client.post(f"/runs/{run.pk}/items/remove/", {"key": key})

    key = add_item(run, "Pay twice", tester, "must")
    assert client.get(run.get_absolute_url()).text.count("Remove this item") == 1
    mark(run, "failed", key=key)
    assert "Undo that mark first" in remove(key).text
    assert "a person added" in remove(item.key).text

    mark(run, "passed", key=key)
    assert remove(key).status_code == 302
    later = push({"README.md": "Another shop\n"})
    assert key not in [test.key for each in (run, later) for test in assessed(each).what_to_test]
    assert add_item(later, "Pay twice", tester) == key
    assert (assessed(later).what_to_test[-1].result, assessed(later).what_to_test[-1].retest) == (None, None)
