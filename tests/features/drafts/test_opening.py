import re

import pytest
from django.urls import reverse

from reviews.engine.errors import InputError
from reviews.features.actions import gate
from reviews.features.drafts import asking
from reviews.features.inbox import ask_box
from reviews.features.runs.service import rerun
from reviews.models import DraftJob, Run
from tests.support.browser import create_owner, eventually, scrolls_sideways
from tests.support.drafts import CATCHING, NO_GUARD, PATH, wrote
from tests.support.github.server import Answer
from watches.models import Watch

SKELETON = "tests/test_cart_add.py"


@pytest.fixture
def drafted(world):
    """Returns a function that opens a pull request, and drafts its skeleton."""

    def draft(**fields):
        pull = world.connect().reviewed(NO_GUARD, **fields)
        asking.request_drafts(world.run, "tester")
        world.work("reviews", "tests", "chores")
        return pull, world.run

    return draft


def opened(world, run):
    action = asking.request_pull_request(run, "tester")
    world.work()
    action.refresh_from_db()
    return action


def test_asking_twice_opens_one_against_the_head_branch(world, shop, drafted):
    pull, run = drafted()
    first, second = opened(world, run), opened(world, run)
    _, tests = shop.pulls.values()
    assert (first, first.state, first.url) == (second, "done", tests.url)
    assert (tests.branch, tests.base, tests.draft) == (
        f"localdost/tests-pr-1-{pull.head[:7]}",
        pull.branch,
        False,
    )
    assert shop.work.git("diff", "--name-status", pull.head, tests.head) == f"A\t{SKELETON}"
    assert "Not yet written" in tests.body


def test_a_forks_tests_wait_as_a_draft_without_its_commits(world, shop, drafted):
    _, run = drafted(fork=True)
    assert opened(world, run).state == "done"
    tests = shop.pulls[2]
    assert (tests.base, tests.draft, "waits for #1" in tests.body) == ("main", True, True)
    assert shop.work.git("rev-parse", f"{tests.head}^") == shop.branches["main"]


def test_a_file_that_the_default_branch_has_gained_is_not_overwritten(world, shop, drafted):
    _, run = drafted(fork=True)
    shop.push({SKELETON: "def test_theirs(): ...\n"})
    action = opened(world, run)
    assert (action.state, "exists" in action.reason, len(shop.pulls)) == ("refused", True, 1)


def test_a_head_that_has_moved_is_noticed(world, shop, drafted):
    pull, run = drafted()
    pull.push({"README.md": "More\n"})
    action = opened(world, run)
    assert (action.state, "head has moved" in action.reason) == ("failed", True)
    assert not world.github.called("POST", "/git/")


@pytest.mark.parametrize("path", ["/git/refs", "/pulls"])
def test_a_second_try_finishes_one_that_broke_off(world, shop, drafted, path):
    _, run = drafted()
    world.github.intercept("POST", path, Answer(502), after=True)
    assert [opened(world, run).state for _ in range(2)] == ["failed", "done"]
    assert (len(shop.pulls), len(world.github.called("POST", "/git/commits"))) == (2, 1)


def edit_skeleton(world, run, note):
    stored = run.drafts.get()
    asking.edit_draft(stored, SKELETON, f"{stored.draft.code}# {note}\n", "tester")
    world.work("reviews", "tests", "chores")


def test_an_edit_goes_to_the_same_pull_request_unless_somebody_has_pushed_to_it(world, shop, drafted):
    _, run = drafted()
    opened(world, run)
    edit_skeleton(world, run, "First")
    assert opened(world, run).url == shop.pulls[2].url
    assert shop.work.git("show", f"{shop.pulls[2].head}:{SKELETON}").endswith("# First")
    theirs = shop.pulls[2].push({SKELETON: "# Theirs\n"})
    edit_skeleton(world, run, "Second")
    assert "Somebody else" in opened(world, run).reason
    assert shop.pulls[2].head == theirs


def test_an_edit_withdraws_the_request_that_waits_so_what_is_approved_is_what_is_shown(
    world, shop, drafted, client, tester
):
    _, run = drafted()
    Watch.objects.update(open_pr_rule="ask")
    outdated = opened(world, run)
    edit_skeleton(world, run, "First")
    with pytest.raises(InputError, match="does not wait"):
        gate.decide(outdated, True, "admin")
    client.force_login(tester)
    page = reverse("run-drafts", args=[run.pk])
    assert ("Open the pull request again" in client.get(page).text, len(shop.pulls)) == (True, 1)

    gate.decide(opened(world, run), True, "admin")
    world.work()
    assert shop.work.git("show", f"{shop.pulls[2].head}:{SKELETON}").endswith("# First")
    assert "an earlier version" not in client.get(page).text
    edit_skeleton(world, run, "Second")
    assert "an earlier version" in client.get(page).text


def test_a_request_outlives_review_again_and_a_run_that_changes_nothing(world, shop, drafted):
    _, run = drafted()
    Watch.objects.update(open_pr_rule="ask")
    waiting = opened(world, run)
    again = rerun(run.subject)
    asking.run_again(run.drafts.get(), "tester")
    world.work("reviews", "tests")
    assert opened(world, again) == waiting
    gate.decide(waiting, True, "admin")
    world.work()
    assert len(shop.pulls) == 2


def test_the_rules_never_and_ask(world, shop, drafted):
    _, run = drafted()
    Watch.objects.update(open_pr_rule="never")
    assert opened(world, run).state == "refused"
    Watch.objects.update(open_pr_rule="ask")
    declined = opened(world, run)
    gate.decide(declined, False, "admin")
    waiting = opened(world, run)
    assert (declined.state, waiting.state, len(shop.pulls)) == ("declined", "waiting", 1)
    gate.decide(waiting, True, "admin")
    world.work()
    assert len(shop.pulls) == 2


def test_comments_draft_and_then_open_but_not_for_a_stranger(world, shop):
    pull = world.connect().reviewed(NO_GUARD)
    pull.say("outsider", "/localdost write tests")
    world.settle()
    assert not DraftJob.objects.exists()
    pull.say("tester", "/localdost write tests")
    world.settle()
    world.work("reviews", "tests", "chores")
    assert "from shop.cart import add" in pull.comments[-1].body
    assert len(shop.pulls) == 1
    for _ in range(2):
        pull.say("tester", "/localdost open tests")
        world.settle()
        assert pull.comments[-1].body.endswith(shop.pulls[2].url)


def test_the_ask_box(world, shop, client, tester):
    world.connect(run_tests=True)
    shop.open_pull(NO_GUARD)
    with pytest.raises(InputError, match="no review yet"):
        ask_box.ask("write tests for PR #1", tester)
    run = ask_box.ask("  Review   PR #1.", tester).run
    world.work()
    run.test_jobs.all().delete()
    assert ask_box.ask("run tests for pr 1", tester).url.endswith("#tests")
    client.force_login(tester)
    assert client.post("/ask/", {"text": "write tests for PR #1"}).url == reverse("run-drafts", args=[run.pk])
    assert (Run.objects.count(), run.test_jobs.count(), run.draft_jobs.count()) == (1, 1, 1)
    for text in ("make tea", "", "review branch a\x1bb", "review PR #" + "9" * 30):
        assert "“run tests for PR #58”" in client.post("/ask/", {"text": text}).text
    assert "No watch named" in client.post("/ask/", {"text": "review PR #1 in other"}).text


@pytest.mark.slow
def test_the_calls_are_as_github_describes_them(world, drafted, description):
    _, run = drafted()
    opened(world, run)
    edit_skeleton(world, run, "More")
    assert opened(world, run).state == "done"
    assert description.faults(world.github.calls) == []


@pytest.mark.slow
def test_from_draft_test_to_a_pull_request_whose_check_runs_it(serve, page, github, shop, backend, program):
    program("bwrap")
    backend.drafts = [wrote(CATCHING)]
    backend.gaps = [{"missing": "Nothing checks the stock.", "files": ["shop/cart.py"], "type": "unit"}]
    server = serve()
    create_owner(page, server)
    page.goto(f"{server.url}/watches/add/")
    page.get_by_role("link", name="Connect GitHub").click()
    page.get_by_text("Change it for an organization").click()
    page.get_by_label("Enterprise Server address").fill(github.url)
    page.get_by_role("button", name="Use this").click()
    page.wait_for_url(re.compile("site=http"))
    page.get_by_role("button", name="Create the App").click()
    page.get_by_label("acme/shop").check()
    page.get_by_role("button", name="Test and watch").click()
    page.get_by_text("Now watching").wait_for()
    watch_url = page.url
    with github.lock:
        pull = shop.open_pull(NO_GUARD)
    page.goto(server.url)
    page.get_by_role("link", name="Ask").click()
    page.get_by_label("Ask localdost").fill("review PR #1")
    page.get_by_role("button", name="Ask").click()

    page.locator("#test-gaps").get_by_role("button", name="Draft test").click()
    page.get_by_text("Catches a change in behaviour").wait_for()
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Open pull request").click()
    link = page.get_by_role("link", name="The pull request is open")
    assert link.get_attribute("href") == shop.pulls[2].url
    tests = shop.pulls[2]
    assert tests.base == pull.branch

    page.goto(watch_url)
    page.get_by_role("button", name="Check now").click()
    eventually(lambda: any("test_refuses_more_than_the_stock" in comment.body for comment in tests.comments))
    eventually(lambda: any(check.get("conclusion") for check in shop.checks_on(tests.head)))
    assert PATH in tests.comments[0].body
    assert not page.errors
