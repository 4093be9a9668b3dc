import pytest

from reviews.engine.evidence import Tick
from reviews.services.evidence import add_evidence, assessed
from reviews.services.watching import review_branch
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
