"""Publishing when GitHub, the queue or the worker misbehaves."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviews import tasks
from reviews.features.github.delivery import deliver_batch
from reviews.features.publishing.requests import request_publication
from reviews.jobs.lifecycle import claim
from reviews.jobs.sweeper import sweep
from reviews.models import Publication, Run
from reviews.render.comment import MARKER
from tests.support.github.server import Answer
from tests.support.github.world import RISKY
from watches.models import GitHubLink, Watch

slow = pytest.mark.slow
MAX_ATTEMPTS = 30


def queued(world):
    pull = world.shop.open_pull(RISKY)
    world.hear()
    deliver_batch(world.watch.pk)
    return pull


def test_a_review_that_is_delivered_twice_is_published_once(world):
    pull = queued(world.connect())
    assert [check["status"] for check in world.shop.checks_on(pull.head)] == ["in_progress"]
    for _ in range(2):
        tasks.review(world.run.pk)
        deliver_batch(world.watch.pk)
    Publication.objects.update(check_digest="")
    request_publication(world.run)
    world.settle()

    [check] = world.shop.checks_on(pull.head)
    assert (len(pull.comments), len(check["annotations"]), world.run.claims) == (1, 1, 1)
    assert not world.github.called("PATCH", "/comments/")
    assert "open run" not in pull.comments[0].body
    assert "details_url" not in check


@pytest.mark.parametrize(
    ("block_on", "conclusion"), [("", "neutral"), pytest.param("high", "failure", marks=slow)]
)
def test_a_review_whose_worker_died_ends_its_check_and_says_so(world, block_on, conclusion):
    pull = queued(world.connect())
    Watch.objects.update(block_on=block_on)
    for _ in range(Run.MAX_CLAIMS):
        claim(Run, world.run.pk)
        Run.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
        sweep()
    world.settle()

    assert [check["conclusion"] for check in world.shop.checks_on(pull.head)] == [conclusion]
    assert "could not review" in pull.comments[0].body


@slow
def test_a_crash_before_publishing_was_asked_for_leaves_no_check_pending(world):
    pull = queued(world.connect("token"))
    Run.objects.update(state="cancelled")
    GitHubLink.objects.update(busy_until=timezone.now() + timedelta(minutes=1))
    world.wait_an_hour()

    assert [status["state"] for status in world.shop.statuses_on(pull.head)] == ["pending", "error"]


@slow
@pytest.mark.parametrize(
    ("verb", "path"), [("POST", "/comments"), ("POST", "/check-runs"), ("PATCH", "/check-runs")]
)
def test_a_write_whose_reply_was_lost_is_not_made_twice(world, verb, path):
    world.connect().github.intercept(verb, path, Answer(502), after=True)
    pull = world.reviewed()
    world.wait_an_hour()

    [check] = world.shop.checks_on(pull.head)
    assert (len(pull.comments), len(check["annotations"]), check["status"]) == (1, 1, "completed")
    assert not world.run.publication.message


@slow
def test_our_comment_is_found_among_many_and_nobody_else_s_is_touched(world):
    pull = queued(world.connect())
    imitation = pull.say("outsider", f"{MARKER}\nMine")
    for number in range(2, 141):
        pull.say(*(("demo-qa[bot]", f"{MARKER}\nOld") if number == 125 else ("tester", f"> {MARKER}")))
    world.settle()

    assert "Needs testing" in pull.comments[124].body
    assert imitation.body.endswith("Mine")
    assert (len(world.github.called("PATCH", "/comments/")), len(pull.comments)) == (1, 140)


@slow
def test_a_deleted_comment_is_posted_anew_with_links_to_a_public_server(world, settings):
    settings.LOCALDOST_URL = "https://qa.example"
    pull = world.connect().reviewed()
    world.shop.comments.clear()
    request_publication(world.run)
    world.settle()

    assert f"[open run](https://qa.example/runs/{world.run.pk}/)" in pull.comments[0].body


@slow
def test_a_refusal_is_named_and_not_repeated_until_the_permission_is_granted(world, client, tester):
    world.connect("token")
    permissions = world.github.credentials[world.connection.token].without
    permissions.add("pull_requests:write")
    pull = world.reviewed()
    world.wait_an_hour()
    world.settle()

    assert len(world.github.called("POST", "/comments")) == 1
    assert world.run.verdict == "needs_testing"
    assert world.shop.statuses_on(pull.head)[-1]["description"].startswith("Needs testing")
    client.force_login(tester)
    assert "Pull requests: write" in client.get(world.run.get_absolute_url()).text

    permissions.clear()
    world.wait_an_hour()
    world.poll()
    world.work()
    assert len(pull.comments) == 1


@slow
def test_a_rate_limit_is_waited_out_without_a_worker_and_tries_are_bounded(world):
    limit = Answer(403, "You have exceeded a secondary rate limit.")
    world.connect().github.intercept("POST", "/comments", limit, times=MAX_ATTEMPTS + 5)
    before = timezone.now()
    world.reviewed()
    assert GitHubLink.objects.get().resting_until >= before + timedelta(minutes=1)
    assert world.run.publication.message.due_at >= before + timedelta(minutes=1)

    world.github.calls.clear()
    request_publication(world.run)
    world.settle()
    assert not world.github.calls

    for _ in range(MAX_ATTEMPTS + 5):
        world.wait_an_hour()
    assert len(world.github.called("POST", "/comments")) == MAX_ATTEMPTS
    assert "rate limit" in world.run.publication.message.error


@slow
def test_block_on_fails_the_check_and_its_annotation(world):
    world.connect()
    Watch.objects.update(block_on="high")
    [check] = world.shop.checks_on(world.reviewed().head)

    assert (check["conclusion"], check["annotations"][0]["annotation_level"]) == ("failure", "failure")
    assert check["output"]["title"].startswith("Blocked")
