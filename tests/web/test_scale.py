import gzip
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviews.features.watches.service import review_branch
from tests.support.many_runs import add_runs, pages_of
from tests.support.web import CART, CART_WITHOUT_GUARD


def query_counts(client, run):
    counts = {}
    for url in pages_of(run):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200, url
        counts[url] = len(captured)
    return counts


@pytest.mark.parametrize("many", [300, pytest.param(50_000, marks=pytest.mark.slow)])
def test_no_page_makes_more_queries_as_runs_pile_up(client, owner, run, many):
    client.force_login(owner)
    add_runs(run.watch, 49)
    with_few = query_counts(client, run)
    add_runs(run.watch, many - 50)
    assert query_counts(client, run) == with_few


def test_a_large_reviews_first_load_is_under_100_kb(client, owner, watch, repo, work):
    def files(source):
        return {f"part{n}/cart{n}.py": source.replace("add", f"add{n}") for n in range(150)}

    repo.commit(files(CART))
    repo.branch("large")
    repo.commit(files(CART_WITHOUT_GUARD))
    run = review_branch(watch, "large")
    work()
    client.force_login(owner)
    page = client.get(run.get_absolute_url())
    assert page.text.count('<figure class="code') >= 5

    assets = re.findall(r'<(?:script|link|img)[^>]* (?:src|href)="(.*?)"', page.text)
    responses = [page, *(client.get(url, headers={"Accept-Encoding": "gzip"}) for url in set(assets))]
    sizes = [len(gzip.compress(page.content)), *(len(response.getvalue()) for response in responses[1:])]
    assert {response.status_code for response in responses} == {200}
    assert sum(sizes) < 100_000
