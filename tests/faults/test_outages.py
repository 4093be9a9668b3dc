"""The server, the broker and the database are killed while a review is under way."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
from django.db import connection
from django_q.models import Schedule

from reviews.models import Evidence, OutboxMessage
from tests.support.faults.processes import children_named, kill_alone
from tests.support.faults.team import Stall

pytestmark = pytest.mark.slow


def test_the_server_and_the_push_that_it_missed_is_found_by_a_poll(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        caller()
        kill_alone(installation.server.process)
    assert team.settled_run().state == "done"

    team.push()
    installation.start()
    installation.outwait_retries()
    team.assert_recovery(claims=1)


def test_the_server_in_a_request_keeps_all_of_it_or_nothing(installation, team):
    team.work_on_a_pull_request()
    item = ("POST", f"runs/{team.run.pk}/items/")
    with installation.postgres.holding("INSERT", Evidence) as port_of_writer, ThreadPoolExecutor() as browser:
        answer = browser.submit(team.ask, *item, scenario="Pay by card")
        port_of_writer()
        kill_alone(installation.server.process)
        assert isinstance(answer.exception(), requests.ConnectionError)
    installation.start()
    team.assert_nothing_lost_doubled_or_left()

    team.api(*item, scenario="Pay by card")
    team.until(lambda: "Pay by card" in team.comment.body)
    boxes = [line for line in team.comment.body.splitlines() if line.startswith("- [ ]")]
    assert sum("Pay by card" in line for line in boxes) == 1


def test_the_web_server_and_the_dispatcher_are_started_again(installation, team):
    team.work_on_a_pull_request()
    [web] = children_named(installation.server.process, "web server")
    with team.stalled_model("reviewer") as caller:
        team.push()
        for victim in (web, psutil.Process(caller().ppid())):
            kill_alone(victim)
    installation.outwait_job()
    team.assert_recovery(claims=2)
    assert "The web server ended with status -9, and is started again." in installation.server.output


def test_the_broker(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        caller()
        installation.broker.kill()
    team.until(lambda: team.run.state == "done")
    team.api("POST", f"runs/{team.run.pk}/items/", scenario="Pay by card")
    team.pull.say("tester", "/localdost review")
    assert team.send_webhooks() == {202}

    installation.start()
    installation.age(Schedule.objects.all(), "next_run")
    team.until(lambda: team.run.attempt == 2)  # by the real schedule, which must have outlived the outage
    team.settled_run(team.as_minutes_pass)
    assert (team.run.state, "Pay by card" in team.comment.body) == ("done", True)
    team.assert_nothing_lost_doubled_or_left()


def test_the_database_and_the_model_s_answer_is_not_thrown_away(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("verifier") as caller:
        team.push()
        caller()
        team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
        installation.postgres.kill()
    connection.close()
    assert team.ask("POST", f"runs/{team.first_run.pk}/items/", scenario="Pay by card").status_code == 503
    command = team.pull.say("tester", "/localdost nonsense")
    assert team.send_webhooks() == {503}
    team.until(lambda: "Waiting for the database" in installation.worker.output)

    installation.start()
    installation.outwait_retries()
    team.as_minutes_pass(lambda: team.pull.comments[-1] is not command)
    team.assert_recovery(claims=1)
    assert len(team.pull.comments) == 3


def test_the_database_while_a_comment_is_written(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer"):
        team.push()
        team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
        team.github.intercept("PATCH", "/comments/", (stall := Stall()).wait, after=True)
    # A notification that is cut short is sent again, which has a test of its own.
    team.until(
        lambda: (
            stall.reached.is_set()
            and team.notifications(team.run)
            and not OutboxMessage.objects.filter(kind="push")
        )
    )
    installation.postgres.kill()
    stall.over.set()
    team.until(lambda: "in _publish_comment" in installation.worker.output)
    connection.close()

    installation.start()
    installation.outwait_lease()
    team.assert_recovery(claims=1)
