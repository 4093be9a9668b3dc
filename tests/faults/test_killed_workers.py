"""SIGKILL at each point of a job: for the one process that does it, or for the whole command."""

import sys
import threading
from contextlib import suppress

import psutil
import pytest

from reviews.features.runs.evidence import assessed
from reviews.models import (
    DraftJob,
    Notification,
    OutboxMessage,
    Run,
    Stage,
    StoredReview,
    TestJob,
    Walkthrough,
)
from tests.support import drafts
from tests.support.faults.processes import arguments, family, kill_alone
from tests.support.faults.team import Stall, fresh_change
from tests.support.scripted_model import cited
from tests.support.walkthroughs import chapter, guide
from watches.models import Watch

pytestmark = pytest.mark.slow

NAP = ["sleep", "86399"]
BLOCKING_TEST = f"""
    import subprocess
    import shop.cart

    def test_waits_for_a_kill():
        subprocess.run({NAP})
"""


def kill_at_call(team, verb, path, after):
    """Returns an event that is set once it has happened."""
    killed = threading.Event()

    def kill():
        team.installation.kill_at(team.github.caller_port)
        killed.set()

    team.github.intercept(verb, path, kill, after=after)
    return killed


@pytest.mark.parametrize("stage", ["scope", "impact", "signals", "rules", "merge"])
def test_in_a_stage_of_the_review(installation, team, stage):
    team.work_on_a_pull_request()
    with installation.postgres.holding("UPDATE", Stage, f"NEW.name = '{stage}'") as port_of_writer:
        team.push()
        installation.kill_at(port_of_writer())
    installation.outwait_job()
    team.assert_recovery(claims=2)


def test_while_git_fetches(installation, team):
    team.work_on_a_pull_request()
    stall, ports = Stall(), []
    team.github.before_git = lambda port: (ports.append(port), stall.wait())
    team.push()
    team.until(stall.reached.is_set)
    installation.kill_at(ports[0])
    stall.over.set()
    installation.outwait_job()
    team.assert_recovery(claims=2)


def test_while_the_verifier_reads_and_the_reviewer_is_not_paid_twice(installation, team):
    team.work_on_a_pull_request()
    installation.model.requests.clear()
    with team.stalled_model("verifier") as caller:
        team.push()
        kill_alone(caller())
    installation.outwait_job()
    team.assert_recovery(claims=2)
    assert ["Rule once on each" in seen.text for seen in installation.model.requests] == [False, True, True]


def test_twice_while_the_reviewer_reads(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        for claims in (1, 2):
            team.as_minutes_pass(lambda claims=claims: team.run and team.run.claims == claims)
            kill_alone(caller())
            installation.outwait_job()
    run = team.settled_run(team.as_minutes_pass)

    assert (run.state, run.verdict) == ("failed", "incomplete")
    assert "The worker stopped twice" in run.error
    assert "could not review" in team.comment.body
    team.assert_nothing_lost_doubled_or_left()
    team.pull.say("tester", "/localdost review")
    team.until(lambda: team.run != run)
    team.assert_recovery(claims=1)


def test_while_the_review_is_stored(installation, team):
    team.work_on_a_pull_request()
    with installation.postgres.holding("INSERT", StoredReview) as port_of_writer:
        team.push()
        installation.kill_at(port_of_writer())
    installation.outwait_job()
    team.assert_recovery(claims=2)


@pytest.mark.parametrize(
    ("write", "model", "condition"),
    [
        ("INSERT", OutboxMessage, """NEW.payload LIKE '%"ci"%'"""),  # before any receiver has acted
        ("INSERT", Notification, "true"),
        ("DELETE", OutboxMessage, "OLD.payload = 'run_finished'"),  # after all have
    ],
    ids=["at once", "before the push", "after the push"],
)
def test_just_after_the_run_has_ended(installation, team, write, model, condition):
    team.work_on_a_pull_request()
    with installation.postgres.holding(write, model, condition) as port_of_writer:
        team.push()
        installation.kill_at(port_of_writer())
    assert team.run.state == "done"
    installation.age(OutboxMessage.objects.filter(kind="signal"), "due_at")
    team.assert_recovery(claims=1)


@pytest.mark.parametrize(
    ("verb", "path"), [("GET", "/pulls/"), ("POST", "/check-runs"), ("PATCH", "/comments/")]
)
def test_while_it_tells_github_of_a_new_push(installation, team, verb, path):
    team.work_on_a_pull_request()
    killed = kill_at_call(team, verb, path, after=True)
    team.push()
    team.until(killed.is_set)
    installation.outwait_lease()
    team.assert_recovery(claims=1)


@pytest.mark.parametrize(
    ("path", "after"), [("/comments/", True), ("/check-runs/", False), ("/check-runs/", True)]
)
def test_while_it_publishes_the_result(installation, team, path, after):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer"):
        team.push()
        team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
        killed = kill_at_call(team, "PATCH", path, after)
    team.until(killed.is_set)
    installation.outwait_lease()
    team.assert_recovery(claims=1)


def test_between_posting_the_first_comment_and_storing_its_id(installation, team):
    killed = kill_at_call(team, "POST", "/comments", after=True)
    team.watch_shop()
    team.pull = team.shop.open_pull(drafts.NO_GUARD)
    team.until(killed.is_set)
    installation.outwait_lease()
    run = team.settled_run(team.as_minutes_pass)

    assert [comment.id for comment in team.pull.comments] == [run.subject.comment.comment_id]
    assert [check["status"] for check in team.shop.checks_on(run.head_commit)] == ["completed"]


def test_between_sending_a_notification_and_noting_it_the_second_replaces_the_first(installation, team):
    team.work_on_a_pull_request()
    with installation.postgres.holding("DELETE", OutboxMessage, "OLD.kind = 'push'") as port_of_writer:
        team.push()
        installation.kill_at(port_of_writer())
    installation.age(OutboxMessage.objects.filter(kind="push"), "due_at")
    first, second = team.notifications(team.settled_run(team.as_minutes_pass))

    assert first.headers["X-Sequence-ID"] == second.headers["X-Sequence-ID"]
    assert first.headers["X-Sequence-ID"] != team.notifications(team.first_run)[0].headers["X-Sequence-ID"]


def test_while_idle(installation, team):
    team.work_on_a_pull_request()
    for worker in team.as_minutes_pass(lambda: installation.workers("reviews")):
        with suppress(psutil.NoSuchProcess):
            worker.kill()
    team.push()
    team.assert_recovery()


def test_the_whole_command(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        caller()
        kill_alone(installation.worker.process)
    installation.outwait_job()
    installation.outwait_lease()
    installation.start()
    team.assert_recovery(claims=2)


# Jobs that follow a review. Their shop is a local folder that lends them this environment.


def review_locally(team, repo, files, run_tests):
    repo.commit(drafts.SHOP | files)
    (repo.path / ".venv").symlink_to(sys.prefix)
    repo.branch("change")
    repo.commit(fresh_change())
    watch = team.api("POST", "watches/", location=str(repo.path))["id"]
    team.api("DELETE", f"watches/{watch}/tests/trial/")  # it would run the blocking test too
    Watch.objects.update(trusted=True, run_tests=run_tests)
    run = Run.objects.filter(pk=team.api("POST", f"watches/{watch}/review/", head="change")["id"])
    return team.until(lambda: run.filter(state="done").first())


def napping_test(installation):
    return next((each for each in family(installation.worker.process) if arguments(each) == NAP), None)


def ended(model):
    return lambda: model.objects.exclude(state__in=model.ACTIVE).exclude(run=None).first()


@pytest.mark.parametrize("victim", ["process", "command"])
def test_in_a_test_run(installation, team, repo, program, victim):
    program("bwrap")
    run = review_locally(team, repo, {"tests/test_shop.py": BLOCKING_TEST}, run_tests=True)
    key = team.api("POST", f"runs/{run.pk}/items/", scenario="Order by phone")["key"]
    team.api("POST", f"runs/{run.pk}/ticks/", key=key, result="passed")
    nap = team.until(lambda: napping_test(installation))
    assert installation.checkouts()
    kill_alone(installation.worker_of(nap) if victim == "process" else installation.worker.process)
    team.until(lambda: not installation.checkouts())
    installation.outwait_job(TestJob)
    installation.start()
    team.as_minutes_pass(lambda: napping_test(installation)).kill()

    job = team.until(ended(TestJob))
    review = assessed(run)
    assert (job.state, job.claims, run.evidence.filter(kind="test_results").count()) == ("done", 2, 1)
    assert [case.result for case in review.test_run.cases] == ["passed"]
    assert [item.result for item in review.what_to_test if item.key == key] == ["passed"]
    team.assert_nothing_left()


def test_while_a_test_is_drafted_and_again_while_it_runs(installation, team, repo, program):
    program("bwrap")
    run = review_locally(team, repo, {}, run_tests=False)
    Watch.objects.update(run_tests=True)
    with team.stalled_model("drafter") as caller:
        team.api("POST", f"runs/{run.pk}/drafts/")
        kill_alone(caller())
    installation.outwait_job(DraftJob)
    job = team.as_minutes_pass(ended(DraftJob))
    assert (job.state, job.tries) == ("done", 2)

    draft, *others = team.api("GET", f"runs/{run.pk}/drafts/")["drafts"]
    edited = f"import subprocess\n\n\ndef test_waits():\n    assert subprocess.run({NAP}).returncode == 0\n"
    again = DraftJob.objects.filter(
        pk=team.api("PUT", f"drafts/{draft['id']}/", path=draft["path"], code=edited)["id"]
    )
    for _ in range(2):
        kill_alone(installation.worker_of(team.as_minutes_pass(lambda: napping_test(installation))))
        installation.outwait_job(DraftJob)
    assert "The worker stopped twice" in team.as_minutes_pass(again.filter(state="failed").first).cause
    kept = {each["id"]: each["code"] for each in team.api("GET", f"runs/{run.pk}/drafts/")["drafts"]}
    assert kept == {draft["id"]: edited} | {other["id"]: other["code"] for other in others}
    team.assert_nothing_left()


def test_while_a_walkthrough_is_written(installation, team, repo):
    run = review_locally(team, repo, {}, run_tests=False)
    team.guide = guide(chapter(cited("shop/cart.py", 0)))
    with team.stalled_model("guide") as caller:
        team.api("POST", f"runs/{run.pk}/walkthroughs/", kind="guide")
        kill_alone(caller())
    installation.outwait_job(Walkthrough)

    job = team.as_minutes_pass(ended(Walkthrough))
    assert (job.state, job.claims, Walkthrough.objects.count()) == ("done", 2, 1)
    assert team.api("GET", f"walkthroughs/{job.pk}/guide/")["title"] == "Back orders"
    team.assert_nothing_left()
