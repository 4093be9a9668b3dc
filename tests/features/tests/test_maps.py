"""Which of a watch's jobs write its map, and what its page says of the map's misses."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.engine import evidence, schema
from reviews.features.runs.evidence import add_evidence
from reviews.features.tests import trials
from reviews.features.tests.map_working import queue_if_behind
from reviews.features.tests.options import run_options
from reviews.features.watches.service import remove_watch
from reviews.models import TestJob
from reviews.runner.recording.store import open_maps
from tests.support.api import api_as
from tests.support.testruns import HARMLESS_EDIT, fresh
from tests.support.web import CART_WITHOUT_GUARD


@pytest.mark.slow
def test_a_watch_of_only_pull_requests_gets_a_map_of_its_default_branch(shop, repo, push, work, home):
    push(HARMLESS_EDIT)
    work()
    work("tests")
    with open_maps(shop.map_name) as maps:
        assert [suite.summary.commit for suite in maps.values()] == [repo.git("rev-parse", "main")]
    recorded = shop.own_jobs.get()
    run = push({"cart.py": CART_WITHOUT_GUARD})
    work()
    work("tests")
    assert (fresh(run).breaks_in_first_group, fresh(run).breaks_outside_first_group) == (1, 0)
    assert (shop.own_jobs.get(), trials.latest(shop)) == (recorded, None)
    remove_watch(shop)
    assert not [*home.glob("maps/*")]


@pytest.mark.parametrize(
    ("kind", "branch", "keeps"), [("merge", "main", True), ("merge", "release", False), ("pr", "main", False)]
)
def test_only_a_merge_into_the_default_branch_writes_the_map(push, kind, branch, keeps):
    run = fresh(push(HARMLESS_EDIT))
    run.subject.key, run.head_ref = f"{kind}:1", branch
    assert run_options(TestJob(run=run), "").keeps_map == keeps


def test_recording_takes_a_small_part_of_a_workers_time(shop, push):
    run, now = fresh(push(HARMLESS_EDIT)), timezone.now()
    for minutes, state in ((5, "done"), (15, "queued")):
        queue_if_behind(run)
        finished = now - timedelta(minutes=minutes)
        shop.own_jobs.update(state="done", started_at=finished - timedelta(minutes=1), finished_at=finished)
        queue_if_behind(run)
        assert shop.own_jobs.get().state == state


def test_the_page_and_the_api_count_breaks_outside_the_first_group(shop, push, work, client, tester):
    client.force_login(tester)
    for branch, groups in (("one", [True, False, True]), ("two", [False]), ("unmapped", [None])):
        run = push({f"{branch}.py": "x = 1\n"}, branch)
        work()
        cases = [
            schema.TestCase(
                path="test_cart.py", title=str(n), result="failed", cause="change", first_group=is_first
            )
            for n, is_first in enumerate(groups)
        ]
        add_evidence(
            fresh(run),
            evidence.TestResults(run=schema.TestRun(status="complete", sandbox="none", cases=cases)),
        )
    assert "2 of 4 broken tests, 1 of 2 failed runs" in client.get(shop.get_absolute_url()).text
    points = api_as(tester).get(f"/api/v1/watches/{shop.pk}/trends/").json()
    assert [point["breaks_outside_first_group"] for point in points] == [1, 1, 0]
