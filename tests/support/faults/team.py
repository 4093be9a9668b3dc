"""People who use an installation, and what must hold for them whatever happens to it."""

import threading
import uuid
from contextlib import contextmanager, suppress

import requests
from django.db.models import Q
from django.utils import timezone

from localdost.accounts.models import Role, User
from localdost.accounts.tokens import create_token
from reviews.models import OutboxMessage, Run, Stage
from reviews.render.comment import MARKER
from tests.support.drafts import CATCHING, wrote
from tests.support.faults.processes import until
from tests.support.github.server import signed
from tests.support.github.world import RISKY, SHOP
from tests.support.scripted_model import cited, finds, risk, rules_on
from watches.connections import connect_with_app, watch_repository
from watches.forges.github.app import manifest
from watches.models import GitHubLink, Watch

ROLES = {
    "verifier": "Rule once on each",
    "drafter": "You write one new test file",
    "guard": "You are the last check",
    "guide": "a reading guide",
}
NOTE, OWN_ITEM = "Ask the warehouse about this.", "Order more than the stock by phone"


class Team:
    def __init__(self, installation, github):
        self.installation, self.github = installation, github
        self.owner = User.objects.filter(username="owner").first() or User.objects.create_user(
            "owner", role=Role.OWNER
        )
        self.owner.tokens.all().delete()
        self._authorization = {"Authorization": f"Bearer {create_token(self.owner, 'faults')[1]}"}
        self.api("POST", "account/devices/", address=f"{installation.phone.url}/topic")
        self.connection = None
        self._stalls = {}
        self.guide = None
        installation.model.play(self._answer)

    def ask(self, verb, path, /, **body):
        url = f"{self.installation.url}/api/v1/{path}"
        return requests.request(verb, url, json=body or None, headers=self._authorization, timeout=90)

    def api(self, verb, path, /, **body):
        answer = self.ask(verb, path, **body)
        assert answer.ok, answer.text
        return answer.json() if answer.content else None

    # The model

    def _answer(self, prompt):
        role = next((role for role, words in ROLES.items() if words in prompt), "reviewer")
        if stall := self._stalls.get(role):
            stall.wait()
        if role == "reviewer":
            return finds(risk(cited("shop/cart.py", 2), severity="critical"))(prompt)
        if role == "verifier":
            return rules_on()(prompt)
        return {"drafter": wrote(CATCHING), "guard": {"breaches": []}, "guide": self.guide}[role]

    @contextmanager
    def stalled_model(self, role):
        """Yields a function that waits for a call, and gives the process that made it."""
        self._stalls[role] = stall = Stall()

        def caller():
            self.until(stall.reached.is_set)
            return until(lambda: self.installation.client_at(self.installation.model.server_port))

        try:
            yield caller
        finally:
            self.release_model(role)

    def release_model(self, role):
        self._stalls[role].over.set()

    # GitHub

    def watch_shop(self):
        github = self.github
        self.shop = github.add_repository("acme/shop", SHOP)
        github.manifests["code"] = manifest("demo-qa", *[github.url] * 4)
        self.connection = connect_with_app(github.url, "code", str(uuid.uuid4()))
        self.watch = watch_repository(self.connection, "acme/shop")
        Watch.objects.update(run_tests=False)

    def work_on_a_pull_request(self):
        """It is reviewed, and then people tick, write a note and add an item."""
        self.watch_shop()
        self.pull = self.shop.open_pull(fresh_change())
        run = self.first_run = self.settled_run()
        self.pull.tick(self.comment, "tester")
        self.until(lambda: run.evidence.filter(kind="tick").exists())
        self.api("POST", f"runs/{run.pk}/notes/", path="shop/cart.py", line=2, text=NOTE)
        self.api("POST", f"runs/{run.pk}/items/", scenario=OWN_ITEM)
        self.settled_run()
        self._entered = list(run.evidence.values_list("pk", "document"))

    def push(self):
        self.pull.push(fresh_change())
        self.send_webhooks()

    def send_webhooks(self):
        """Returns the statuses of the answers. As on GitHub, one that fails is not sent again."""
        statuses = set()
        while self.connection and self.github.webhooks:
            body, headers = signed(*self.github.webhooks.pop(0), self.connection.webhook_secret)
            url = f"{self.installation.url}/github/webhook/{self.connection.hook_id}/"
            with suppress(requests.ConnectionError):
                statuses.add(requests.post(url, body, headers=headers, timeout=90).status_code)
        return statuses

    @property
    def comment(self):
        [ours] = [comment for comment in self.pull.comments if comment.body.startswith(MARKER)]
        return ours

    @property
    def run(self):
        return Run.objects.filter(head_commit=self.pull.head).order_by("pk").last()

    # Waiting, and what must hold

    def until(self, condition):
        return until(condition, self.send_webhooks)

    def as_minutes_pass(self, condition):
        return until(condition, lambda: (self.send_webhooks(), self.installation.run_the_schedule()))

    def is_quiet(self):
        return not any(self._unfinished().values())

    def _unfinished(self):
        """Read in the order in which work moves from one to the next."""
        return {
            "webhooks": len(self.github.webhooks),
            "outbox": list(OutboxMessage.objects.exclude(due_at=None).values_list("kind", "error")),
            "leases": GitHubLink.objects.filter(busy_until__gt=timezone.now()).count(),
        }

    def settled_run(self, wait=None):
        try:
            (wait or self.until)(lambda: self.run and not self.run.is_active and self.is_quiet())
        except AssertionError as error:
            error.add_note(f"The run is {self.run and self.run.state}. Unfinished: {self._unfinished()}")
            raise
        return self.run

    def assert_recovery(self, claims=None):
        run = self.settled_run(self.as_minutes_pass)
        assert (run.state, run.error, run.verdict) == ("done", "", "needs_testing")
        assert claims in (None, run.claims)
        assert self.pull.head in self.comment.body
        assert "Out of date" not in self.comment.body
        assert len(self.notifications(run)) == 1
        self.assert_nothing_lost_doubled_or_left()

    def notifications(self, run):
        return [sent for sent in self.installation.phone.received if f"/runs/{run.pk}/".encode() in sent.body]

    def assert_nothing_lost_doubled_or_left(self):
        assert list(self.first_run.evidence.values_list("pk", "document")) == self._entered
        assert NOTE in self.ask("GET", f"runs/{self.run.pk}/notes/").text
        if self.run.state == "done":
            assert OWN_ITEM in self.ask("GET", f"runs/{self.run.pk}/review/").text
        assert self.comment
        for run in Run.objects.filter(watch=self.watch):
            checks = [
                c for c in self.shop.check_runs.values() if c["external_id"].startswith(f"run-{run.pk}-")
            ]
            assert [check["status"] for check in checks] == ["completed"]
            assert len(checks[0]["annotations"]) == len({str(note) for note in checks[0]["annotations"]})
        self.assert_nothing_left()

    def assert_nothing_left(self):
        assert not Stage.objects.filter(Q(state="running"), ~Q(run__state="running")).exists()
        self.until(lambda: not self.installation.helpers() and not self.installation.checkouts())

    def leave(self):
        for watch in Watch.objects.all():
            self.api("DELETE", f"watches/{watch.pk}/")


class Stall:
    def __init__(self):
        self.reached, self.over = threading.Event(), threading.Event()

    def wait(self):
        self.reached.set()
        self.over.wait()


def fresh_change():
    """Never the same twice, so that no answer of the model is reused."""
    return {"shop/cart.py": RISKY["shop/cart.py"] + f"    return {uuid.uuid4().int % 10**9}\n"}
