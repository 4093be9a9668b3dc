"""A pull request from opening to merge, through the real client."""

import json

import pytest

from reviews.features.checklist.service import mark_tested
from reviews.features.tests.service import waits_for_approval
from reviews.models import OutboxMessage, Run
from reviews.pipeline.posting import UNKNOWN_EDITOR
from reviews.render.comment import MARKER
from tests.support.github.server import signed
from tests.support.github.world import RISKY
from watches.forges.github.events import event_of

WAYS = pytest.mark.parametrize(
    ("kind", "webhooks"), [("app", True), ("token", False)], ids=["webhooks", "polling"]
)


SUITE = {
    ".localdost/review.yml": """
        suites:
          - name: unit
            command: sh run-tests.sh
            junit: report.xml
    """,
    "run-tests.sh": """
        python3 -c 'from tests.test_cart import test_adds; test_adds()' || exit
        echo '<testsuite><testcase file="tests/test_cart.py" name="test_adds"/></testsuite>' > report.xml
    """,
}


@pytest.fixture
def sandbox(program):
    program("bwrap")


def live(world, kind, webhooks, tester):
    world.shop.push(SUITE)
    shop = world.shop
    world.connect(kind, webhooks, run_tests=True)

    def shown_on(commit):
        if kind == "app":
            return [check.get("conclusion", "pending") for check in shop.checks_on(commit)][-1:]
        return [shop.latest_statuses(commit)["localdost"]]

    pull = world.reviewed(fork=True, author="outsider")
    [comment] = pull.comments
    assert f"/localdost run {pull.head}" in comment.body
    opening = pull.head
    assert shown_on(pull.head) == ["neutral" if kind == "app" else "success"]

    pull.tick(comment, "owner", "Must")
    world.settle()
    must = world.review.what_to_test[0]
    assert (must.result, must.result_by) == ("passed", "owner" if webhooks else UNKNOWN_EDITOR)

    pull.push({"README.md": "Now without limits\n"})
    world.settle()
    assert "- [x] **Must**" in comment.body

    bodies_before = len(world.github.called("PATCH", "/comments/"))
    pull.push({"shop/cart.py": RISKY["shop/cart.py"] + "    return cart\n"})
    world.settle()
    stale, fresh = (call.body["body"] for call in world.github.called("PATCH", "/comments/")[bodies_before:])
    assert "Out of date" in stale
    assert "Out of date" not in fresh
    assert "- [ ] **Must**" in fresh
    assert "**retest**" in fresh

    for author, words in (("outsider", pull.head), ("tester", ""), ("tester", opening)):
        pull.say(author, f"/localdost run {words}")
    world.settle()
    assert waits_for_approval(world.run)
    pull.say("tester", f"/localdost run {pull.head[:7]}")
    world.settle()
    assert "**Testing.**" in comment.body
    assert "/localdost run" not in comment.body
    assert shown_on(pull.head) == ["pending"]
    world.work("tests")
    world.settle()
    assert "tests: 1 passed" in comment.body

    shop.finish_ci(
        pull.head, logs={"pytest": "tests/test_cart.py::test_adds FAILED [100%]"}, conclusion="failure"
    )
    world.settle()
    assert f"**failed in CI** ([pytest]({shop.url}/actions/" in comment.body
    shop.finish_ci(pull.head, logs={"pytest": "tests/test_cart.py::test_adds PASSED [100%]"})
    world.settle()
    assert "**failed in CI**" not in comment.body
    assert "| _passed" in comment.body

    mark_tested(world.run, must.key, "passed", tester)
    world.settle()
    assert "_passed by hand_ (tester)" in comment.body
    assert shown_on(pull.head) == ["success"]

    merge = pull.merge()
    world.settle()
    world.work("tests")
    world.settle()
    assert (world.run.trigger, world.run.head_commit, world.run.state) == ("post_merge", merge, "done")
    assert world.review.what_to_test[0].result_by == "tester"
    assert shown_on(merge) == ["success"]
    assert [c for c in pull.comments if c.body.startswith(MARKER)] == [comment]
    assert Run.objects.count() == 4
    assert not OutboxMessage.objects.exclude(error="")


@pytest.mark.slow
@pytest.mark.usefixtures("sandbox")
@WAYS
def test_a_pull_request_s_whole_life(world, kind, webhooks, tester):
    live(world, kind, webhooks, tester)


@pytest.mark.slow
@pytest.mark.usefixtures("sandbox")
@WAYS
def test_every_request_and_reply_is_as_github_describes_it(
    world, kind, webhooks, tester, description, client, owner
):
    live(world, kind, webhooks, tester)
    client.force_login(owner)
    assert "acme/shop" in client.get(f"/github/{world.connection.pk}/").text
    pull = world.reviewed({"shop/cart.py": "def add(cart):\n    pass\n"}, labels=["bug"])
    world.shop.finish_ci(pull.head, artifacts={"junit": {"junit.xml": "<testsuite/>"}})
    world.settle()

    assert description.faults(world.github.calls) == []


@pytest.mark.slow
def test_the_description_catches_a_wrong_request_and_a_wrong_reply(world, description):
    world.connect().reviewed()
    [created] = world.github.called("POST", "/check-runs")
    created.body["status"] = "done"
    del created.reply["head_sha"]

    assert len(description.faults([created])) >= 2


@pytest.mark.slow
def test_every_published_webhook_example_is_accepted(world, octokit):
    world.connect(webhooks=True)
    examples = json.loads((octokit / "webhooks-examples" / "api.github.com" / "index.json").read_bytes())
    kinds = set()
    for group in examples:
        for payload in group["examples"]:
            if "repository" in payload:
                payload["repository"]["id"] = world.shop.id
            response = world.send(*signed(group["name"], payload, world.connection.webhook_secret))
            assert response.status_code == 202, (group["name"], payload.get("action"))
            kinds.add(getattr(event_of(group["name"], payload), "kind", None))

    assert kinds >= {"pull", "branch", "ci", "rerun"}
