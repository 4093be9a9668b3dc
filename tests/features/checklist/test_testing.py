"""One item at a time, as a browser with no JavaScript goes through it."""

import re
from html import unescape

import pytest
from django.test import Client
from django.utils.html import strip_tags

from reviews.engine.evidence import AddedItems
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.watches.service import review_branch
from tests.support import claims
from tests.support.api import api_as
from tests.support.changes import item_of
from tests.support.web import CART_WITHOUT_GUARD

SORT = claims.item(
    key="sort",
    priority="should",
    scenario="Sort by price",
    where="/shelves/<shelf>/",
    who="a buyer",
    why="shelf.py gains `by_price`",
    steps=["Open a shelf", "Choose Price"],
    expected="The cheapest is first",
    files=["README.md"],
)
REFUND = claims.item(key="refund", scenario="Refund twice", files=["README.md"])
SUITE = claims.item(key="suite", scenario="Run test_cart.py", existing_test="test_cart.py")


class Person:
    def __init__(self, user, run):
        self.client = Client()
        self.client.force_login(user)
        self.page = self.client.get(f"/runs/{run.pk}/testing/", follow=True).text

    def find(self, pattern):
        return unescape(re.search(pattern, self.page, re.S)[1])

    @property
    def key(self):
        return self.find(r'name="key" value="(.*?)"')

    @property
    def text(self):
        return " ".join(unescape(strip_tags(self.page)).split())

    def press(self, result, **fields):
        fields |= dict(re.findall(r'name="(key|seen)" value="(.*?)"', self.page))
        to = self.find(r'action="([^"]*/answer/)"')
        self.page = self.client.post(to, fields | {"result": result}, follow=True).text


@pytest.fixture
def first(run, tester):
    """The key of the review's own must-test."""
    add_evidence(run, AddedItems(what_to_test=[SORT, REFUND, SUITE]), tester)
    [own] = [item.key for item in assessed(run).manual_items if item.key not in ("sort", "refund")]
    return own


def test_two_people_go_through_the_list_and_lose_none_of_each_others_marks(run, first, tester, owner):
    answer = api_as(owner).patch(
        f"/api/v1/watches/{run.watch_id}/settings/", {"preview_url": "https://{branch}.shop.test/"}
    )
    assert answer.status_code == 200
    one, other = Person(tester, run), Person(owner, run)
    assert (one.key, other.key, "Item 1 of 3 · 0 done" in one.text) == (first, first, True)

    one.press("passed")
    other.press("skipped")
    assert (item_of(run, first).result, one.key, other.key) == ("passed", "refund", "refund")
    assert one.find(r'rel="prev" href="(.*?)"') == f"?item={first}"

    one.press("failed")
    one.press("note", note="Paid out twice")
    other.press("passed")
    assert (other.key, item_of(run, "refund").result) == ("refund", "failed")
    assert "tester has marked this as failed" in other.text
    assert "Paid out twice" in other.text

    before_why, _, why = one.text.partition("Why")
    assert "Where/shelves/<shelf>/ AsA buyer DoOpen a shelfChoose Price ExpectThe cheapest" in before_why
    assert ("shelf.py" in before_why, "shelf.py gains by_price" in why) == (False, True)
    assert one.find(r'class="place" href="(.*?)"') == "https://change.shop.test/shelves/"
    one.press("skipped")
    assert "End of the checklist Failed Failed by hand: Refund twice." in one.text
    assert "Failed by hand: Refund twice." in one.client.get("/").text


def test_a_mark_is_for_the_commit_that_was_seen_and_the_rest_go_on_with_the_next(
    run, first, tester, repo, work
):
    person = Person(tester, run)
    repo.commit({"cart.py": CART_WITHOUT_GUARD + "        return cart\n"})
    later = review_branch(run.watch, "change")
    assert "A later run has no review yet" in Person(tester, run).text
    work()

    person.press("passed")
    assert (person.key, f"You now test {later.head_commit[:7]}" in person.text) == ("refund", True)
    person.press("passed")
    assert (person.key, "Retest" in person.text) == (first, True)
    assert (item_of(run, first).result, item_of(later, "refund").result_commit) == (
        "passed",
        later.head_commit,
    )


def test_a_skip_leaves_a_failure_that_waits_for_a_retest(run, first, tester, repo, work):
    Person(tester, run).press("failed")
    repo.commit({"cart.py": CART_WITHOUT_GUARD + "        return cart\n"})
    later = review_branch(run.watch, "change")
    work()
    person = Person(tester, later)
    for key in (first, "refund", "sort"):
        assert person.key == key
        person.press("skipped")
    assert "End of the checklist Failed" in person.text


def test_an_automated_test_can_be_dismissed_with_a_reason_but_not_ticked(run, first, tester, client):
    def tick(result, **fields):
        sent = {"key": "suite", "result": result} | fields
        return api_as(tester).post(f"/api/v1/runs/{run.pk}/ticks/", sent)

    def sections():
        page = client.get(run.get_absolute_url()).text
        return dict(re.findall(r'<section id="(.*?)"(.*?)</section>', page, re.S))

    client.force_login(tester)
    assert [tick(result).status_code for result in ("passed", "failed", "skipped")] == [400] * 3
    assert client.post(f"/runs/{run.pk}/tick/", {"key": "suite", "result": "passed"}).status_code == 400
    shown = sections()
    assert ("test_cart" in shown["what-to-test"], "Dismiss the test" in shown["tests"]) == (False, True)

    counts = tick("skipped", note="Needs the till").json()
    assert (counts["items"], counts["open_must_tests"]) == (3, 2)
    assert "Needs the till" in sections()["tests"]
    assert tick(None).json()["open_must_tests"] == 3
