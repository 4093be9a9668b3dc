import re

import pytest

from reviews.features.runs import page as run_page
from reviews.features.runs.evidence import assessed
from reviews.features.watches.service import review_branch
from tests.support.web import CART, CART_WITHOUT_GUARD


@pytest.fixture
def run(watch, repo, work, client, tester, monkeypatch):
    """Eight files lose a guard, and a list shows three rows at a time."""

    def files(source):
        return {f"part{n}/cart{n}.py": source.replace("add", f"add{n}") for n in range(8)}

    monkeypatch.setattr(run_page, "ROWS_PER_LIST", 3)
    repo.commit(files(CART))
    repo.branch("large")
    repo.commit(files(CART_WITHOUT_GUARD))
    found = review_branch(watch, "large")
    work()
    client.force_login(tester)
    return found


def rows(page, letter):
    return re.findall(rf'<li id="({letter}\d+)"', page.text)


def test_every_row_can_be_reached_and_stays_in_sight_when_it_is_marked(run, client):
    address, review = run.get_absolute_url(), assessed(run)
    seen, query = [], ["?"]
    while query:
        page = client.get(address + query[0])
        seen.append(rows(page, "r"))
        query = re.findall(r'href="(\?at=\w+)#risks">Next', page.text)
    assert seen == [["r1", "r2", "r3"], ["r4", "r5", "r6"], ["r7", "r8"]]
    assert "7 to 8 of 8" in page.text
    assert "&amp;at=r7" in page.text  # so that a refresh keeps its place

    dismissal = {"key": review.risks[3].key, "reason": "It is meant."}
    assert rows(client.post(f"{address}not-a-risk/", dismissal, follow=True), "r") == ["r5", "r6", "r4"]
    tick = {"key": review.what_to_test[-1].key, "result": "passed"}
    assert review.what_to_test[-1].id in rows(client.post(f"{address}tick/", tick, follow=True), "t")
    assert rows(client.get(f"{address}?at=nothing"), "r") == seen[0]


def test_a_file_is_found_in_a_long_diff(run, client):
    def paths(**query):
        page = client.get(f"{run.get_absolute_url()}files/", query)
        return re.findall(r'data-path="(.*?)"', page.text), page.text

    assert paths(q="CART7 part")[0] == ["part7/cart7.py"]
    assert 'href="?q=cart&amp;page=2"' in paths(q="cart")[1]
    assert "0 matching files" in paths(q="%")[1]
