import json
from urllib.parse import urlencode

import pytest

from reviews.features.github.delivery import deliver_batch
from reviews.models import OutboxMessage, Run
from tests.support.github.server import Answer, signed
from tests.support.github.world import HARMLESS, RISKY
from watches.models import KnownPull, Watch

slow = pytest.mark.slow


def test_a_webhook_needs_its_signature_is_answered_at_once_and_counts_once(world):
    world.connect(webhooks=True)
    world.shop.open_pull(RISKY)
    body, headers = world.github.take_webhooks(world.connection.webhook_secret)[-1]
    world.github.calls.clear()

    for signature in (
        "",
        "sha256=00",
        "é",
        signed("ping", json.loads(body), "guess")[1]["X-Hub-Signature-256"],
    ):
        assert world.send(body, headers | {"X-Hub-Signature-256": signature}).status_code == 403
    assert [world.send(body, headers).status_code for _ in range(2)] == [202, 202]
    assert OutboxMessage.objects.filter(key__contains=":hook:").count() == 1
    assert not world.github.calls


def test_webhooks_that_are_large_sent_as_forms_or_malformed(world):
    world.connect(webhooks=True)
    secret = world.connection.webhook_secret
    world.shop.open_pull(RISKY)
    name, payload = world.github.webhooks[-1]

    assert world.send(*signed(name, payload | {"padding": "x" * 3_000_000}, secret)).status_code == 202
    assert (
        world.send(*signed(name, urlencode({"payload": json.dumps(payload)}).encode(), secret)).status_code
        == 202
    )
    assert OutboxMessage.objects.filter(key__contains=":hook:").count() == 2
    for broken in ({"pull_request": {"number": "x"}}, b"{", b"\xff"):
        assert world.send(*signed(name, broken, secret)).status_code == 400
    world.connection.webhook_secret = ""
    world.connection.save()
    assert world.send(*signed(name, payload, "")).status_code == 403


def test_an_idle_poll_costs_only_304s(world):
    world.connect().reviewed()
    world.github.calls.clear()
    world.poll()
    world.work()

    assert [call.status for call in world.github.calls] == [304] * 5


@slow
def test_a_review_s_calls_do_not_grow_with_its_files(world):
    world.connect(webhooks=True)
    counts = []
    for size in (1, 400):
        world.github.calls.clear()
        world.reviewed({f"shop/part{n}.py": f"LIMIT = {n}\n" for n in range(size)} | RISKY)
        counts.append(len(world.github.calls))

    assert counts == [10, 10]


def test_old_pull_requests_and_commands_are_left_alone_until_a_push(world):
    old = world.shop.open_pull(RISKY)
    command = old.say("owner", "/localdost review")
    command.created_at = "2024-01-01T00:00:00Z"
    world.connect()
    old.say("tester", "Any news?")
    world.settle()
    assert not Run.objects.exists()

    old.push(HARMLESS)
    world.settle()
    assert world.run.head_commit == old.head


@slow
def test_ready_reopened_and_a_changed_base_trigger_and_a_close_cancels(world):
    world.connect(webhooks=True)
    pull = world.reviewed(draft=True)
    assert not Run.objects.exists()

    pull.change("ready_for_review", draft=False)
    world.hear()
    deliver_batch(world.watch.pk)
    pull.change("closed", state="closed")
    world.hear()
    deliver_batch(world.watch.pk)
    assert world.run.state == "cancelled"
    assert [check["conclusion"] for check in world.shop.checks_on(pull.head)] == ["cancelled"]

    pull.change("reopened", state="open")
    world.settle()
    pull.change("edited", title="A better title")
    world.settle()
    assert (Run.objects.count(), world.run.state) == (2, "done")

    world.shop.push(HARMLESS, "next")
    pull.change("edited", base="next")
    world.settle()
    assert (Run.objects.count(), world.run.base_ref) == (3, "next")


@slow
@pytest.mark.parametrize(
    ("setting", "fields"),
    [
        ({"skip_authors": "someone\r\n@Dependabot[bot]\r\n"}, {"author": "dependabot[bot]"}),
        ({"skip_branches": "l10n/*"}, {"branch": "l10n/de"}),
        ({"skip_labels": "No QA"}, {"labels": ["no qa"]}),
        ({"skip_paths": "*.md"}, {}),
    ],
)
def test_skip_rules(world, setting, fields):
    world.connect(**setting)
    skipped = world.reviewed(HARMLESS, **fields)
    assert not Run.objects.exists()
    assert "skip list" in KnownPull.objects.get().skipped_because

    assert world.reviewed(RISKY | HARMLESS, fork=True, branch="l10n/fr").comments
    skipped.say("tester", "/localdost review")
    world.settle()
    assert len(skipped.comments) == 2


@slow
def test_a_push_that_is_skipped_still_outdates_the_report(world):
    pull = world.connect().reviewed()
    pull.change("converted_to_draft", draft=True)
    pull.push(HARMLESS)
    world.settle()

    assert "not reviewed, because it is a draft" in pull.comments[0].body


def test_a_watch_on_trial_writes_nothing(world):
    world.connect(publish=False)
    world.github.calls.clear()
    world.reviewed().say("owner", "/localdost help")
    world.settle()

    assert world.run.state == "done"
    assert {call.verb for call in world.github.calls} == {"GET"}


@slow
def test_a_newer_push_supersedes_and_late_webhooks_change_nothing(world):
    world.connect(webhooks=True)
    pull = world.shop.open_pull(RISKY)
    first, late = pull.head, list(world.github.webhooks)
    world.hear()
    deliver_batch(world.watch.pk)
    pull.push(HARMLESS)
    world.hear()
    deliver_batch(world.watch.pk)
    world.github.webhooks += late
    world.settle()

    assert list(Run.objects.order_by("id").values_list("state", flat=True)) == ["superseded", "done"]
    assert world.shop.checks_on(first)[0]["conclusion"] == "cancelled"
    assert pull.head[:12] in pull.comments[0].body


@slow
def test_polling_reads_every_page_of_news_and_loses_nothing_to_a_failure(world):
    pull = world.connect().reviewed()
    command = pull.say("tester", "/localdost not a risk r1 the checkout limits it")
    for number in range(150):
        pull.say("outsider", f"Remark {number}")
    world.github.intercept("GET", "/actions/runs", Answer(502))
    world.poll()
    assert "HTTP 502" in Watch.objects.get().error

    world.settle()
    assert command.reactions == ["+1"]
    assert not Watch.objects.get().error


@slow
def test_the_re_run_button_makes_one_new_attempt_but_not_for_an_old_commit(world):
    pull = world.connect(webhooks=True).reviewed()
    [check] = world.shop.checks_on(pull.head)
    world.shop.press_rerun(check)
    world.settle()
    assert (world.run.attempt, len(world.shop.checks_on(pull.head)), len(pull.comments)) == (2, 2, 1)

    pull.push(HARMLESS)
    world.settle()
    world.shop.press_rerun(check)
    world.settle()
    assert Run.objects.count() == 3


@slow
def test_an_event_that_meets_an_outage_is_shown_and_handled_later(world, client, tester):
    world.connect(webhooks=True).github.intercept("GET", "/pulls/1", Answer(503))
    pull = world.reviewed()
    client.force_login(tester)
    assert "HTTP 503" in client.get(world.watch.get_absolute_url()).text

    world.wait_an_hour()
    assert len(pull.comments) == 1


@pytest.mark.slow
def test_a_script_may_name_a_branch_that_has_no_pull_request(world, client, tester):
    world.connect("token").shop.push(RISKY, "sale/spring")
    client.force_login(tester)

    def ask(head):
        return client.post(f"/api/v1/watches/{world.watch.pk}/review/", {"head": head}, "application/json")

    assert (answer := ask("sale/spring")).status_code == 202, answer.text
    world.work()
    assert (world.run.verdict, world.run.subject.is_fork) == ("needs_testing", False)
    for head in ("nowhere", "../../../../user"):
        assert f"{head!r} is neither a branch" in ask(head).json()["detail"]
    assert not world.github.called("GET", "/user")[1:]
