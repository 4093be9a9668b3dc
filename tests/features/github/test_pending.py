"""What a commit shows while something is missing, and that nothing waits which need not."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from localdost.base.queue import POLLS, QUEUES, take_message
from localdost.server.startup import prepare_queues
from reviews import tasks
from reviews.features.checklist.service import mark_tested
from reviews.features.notifications.devices import add_browser
from reviews.jobs.lifecycle import claim
from reviews.jobs.polls import queue_poll
from reviews.jobs.sweeper import sweep
from reviews.models import OutboxMessage, Run
from reviews.signals import run_finished
from tests.support.api import api_as
from tests.support.github.server import Answer
from tests.support.github.world import HARMLESS, RISKY
from watches.models import Watch

pytestmark = pytest.mark.slow

WHOLE_SUITE = {"test": "tests/test_cart.py ."}


def under_review(world, files=RISKY):
    """Its check is pending, and no review worker is free."""
    pull = world.shop.open_pull(files)
    world.hear()
    world.work("chores")
    return pull


def lose_the_worker(run):
    claim(Run, run.pk)
    Run.objects.filter(pk=run.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))
    sweep()


def remove(world, owner):
    world.client.force_login(owner)
    page = world.client.post(f"/watches/{world.watch.pk}/remove/", follow=True)
    world.work()
    assert not Watch.objects.exists()
    return page.text


def test_statuses_are_all_green_only_once_the_change_has_passed(world, tester):
    shop = world.connect("token").shop
    assert shop.latest_statuses(world.reviewed(HARMLESS).head) == {"localdost": "success"}
    pull = world.reviewed()
    assert shop.latest_statuses(pull.head) == {"localdost": "success", "localdost/testing": "pending"}

    for item in world.review.manual_items:
        mark_tested(world.run, item.key, "passed", tester)
    world.settle()
    assert shop.latest_statuses(pull.head)["localdost/testing"] == "pending"
    shop.finish_ci(pull.head, logs=WHOLE_SUITE)
    world.settle()
    assert shop.latest_statuses(pull.head) == {"localdost": "success", "localdost/testing": "success"}


WAITING = {"localdost": "success", "localdost/testing": "pending"}
UNTESTED = {"localdost": "success", "localdost/testing": "error"}


def test_a_merge_that_needs_testing_is_not_green_and_only_the_newest_waits(world, tester):
    shop = world.connect("token").shop
    pull = world.reviewed()
    merge = pull.merge()
    world.settle()
    world.wait_an_hour()
    merged = world.run
    assert [shop.latest_statuses(commit) for commit in (pull.head, merge)] == [UNTESTED, WAITING]

    shop.push(HARMLESS)
    world.settle()
    world.wait_an_hour()
    assert shop.latest_statuses(merge) == UNTESTED
    assert shop.statuses_on(merge)[-1]["description"].startswith("Left untested")

    for item in merged.stored_review.review.manual_items:
        mark_tested(merged, item.key, "passed", tester)
    shop.finish_ci(merge, logs=WHOLE_SUITE)
    world.settle()
    assert set(shop.latest_statuses(merge).values()) == {"success"}


def test_only_the_latest_push_of_an_open_pull_request_waits_for_testing(world):
    shop = world.connect("token").shop
    pull = world.reviewed()
    first, second = pull.head, pull.push(HARMLESS)
    for state, shown in (("open", WAITING), ("closed", UNTESTED), ("open", WAITING)):
        pull.change("edited", state=state)
        world.settle()
        world.wait_an_hour()
        assert [shop.latest_statuses(commit) for commit in (first, second)] == [UNTESTED, shown]

    world.github.calls.clear()
    world.wait_an_hour()
    assert not world.github.calls


def test_an_abandoned_review_is_neither_green_nor_pending(world):
    pull = world.connect("token").reviewed()
    pull.say("tester", "/localdost review")
    world.hear()
    world.work("chores")
    for _ in range(Run.MAX_CLAIMS):
        lose_the_worker(world.run)
    world.settle()
    assert world.shop.latest_statuses(pull.head) == {"localdost": "success", "localdost/testing": "error"}


def test_ticks_and_commands_do_not_wait_for_a_review_worker(world):
    pull = world.connect().reviewed()
    reviewed = world.run
    under_review(world, HARMLESS)
    pull.tick(pull.comments[0], "tester", "Must")
    command = pull.say("tester", "/localdost not a risk r1 the warehouse checks it")
    queue_poll(world.watch.pk)
    world.work("chores")

    assert command.reactions
    assert "passed by hand" in pull.comments[0].body
    assert (world.run.state, reviewed.evidence.count()) == ("queued", 2)
    # The second is the new watch's trial.
    assert set(OrmQ.objects.values_list("key", flat=True)) == {"reviews", "tests"}
    prepare_queues()
    assert Schedule.objects.get().cluster == "chores"
    assert "chores" in QUEUES


def test_removing_a_watch_ends_its_check_run(world, owner):
    done = world.connect().reviewed()
    pull = under_review(world, HARMLESS)
    remove(world, owner)
    shown = [check["conclusion"] for head in (done.head, pull.head) for check in world.shop.checks_on(head)]
    assert shown == ["neutral", "cancelled"]


def test_removing_a_watch_ends_its_statuses(world, owner):
    done = world.connect("token").reviewed()
    pull = under_review(world, HARMLESS)
    remove(world, owner)
    assert world.shop.latest_statuses(done.head) == {"localdost": "success", "localdost/testing": "error"}
    assert world.shop.latest_statuses(pull.head) == {"localdost": "error"}


def test_a_watch_is_removed_though_github_is_down_and_the_page_says_what_stays(world, owner):
    under_review(world.connect())
    world.github.intercept("GET", "/check-runs", Answer(503))
    assert "may stay pending" in remove(world, owner)


def test_the_api_says_what_stays_too(world, owner):
    under_review(world.connect())
    world.github.intercept("GET", "/check-runs", Answer(503))
    answer = api_as(owner).delete(f"/api/v1/watches/{world.watch.pk}/")
    assert answer.status_code == 200
    assert "may stay pending" in answer.json()["warning"]
    assert not Watch.objects.exists()


def test_a_review_cut_short_then_delivered_twice_notifies_once(world, push_service, tester):
    phone = push_service()
    add_browser(tester, "A phone", **phone.subscription)
    merge = world.connect().shop.push(RISKY)
    world.hear()
    world.work("chores")
    lose_the_worker(world.run)
    for _ in range(2):
        tasks.review(world.run.pk)
        run_finished.send(Run, run=world.run)
        world.settle()

    assert (world.run.state, world.run.claims) == ("done", 2)
    assert (
        len(phone.payloads),
        len(world.shop.checks_on(merge)),
        OutboxMessage.objects.filter(kind="push").count(),
    ) == (1, 1, 0)


def test_no_queue_hands_out_a_task_again_while_it_may_still_run(transactional_db):
    queue_poll(7)
    assert take_message(POLLS)["args"] == (7,)
    assert not OrmQ.objects.exists()
