"""localdost's server watching a repository on the stand-in. Import the fixtures that you need."""

import uuid
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from reviews.features.github.maintenance import finish_pending_checks
from reviews.features.runs.evidence import assessed
from reviews.features.watches.polling import poll
from reviews.jobs import outbox
from reviews.models import OutboxMessage, Run
from watches.connections import connect_with_app, connect_with_token, watch_repository
from watches.forges.github.app import manifest
from watches.models import GitHubLink, Watch

CART = """
    def add(cart, product, quantity):
        if quantity > product.stock:
            raise ValueError("Not enough stock")
        cart.append((product, quantity))
"""
CART_TEST = """
    from shop.cart import add

    def test_adds():
        assert add
"""
SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "tests/test_cart.py": CART_TEST,
    "README.md": "A shop\n",
}
RISKY = {"shop/cart.py": "def add(cart, product, quantity):\n    cart.append((product, quantity))\n"}
HARMLESS = {"README.md": "A small shop\n"}


class World:
    def __init__(self, github, shop, client, work):
        self.github, self.shop, self.client, self.work = github, shop, client, work

    def connect(self, kind="app", webhooks=False, run_tests=False, **settings):
        github = self.github
        if kind == "app":
            github.manifests["code"] = manifest("demo-qa", github.url, github.url, github.url, github.url)
            self.connection = connect_with_app(github.url, "code", str(uuid.uuid4()))
        else:
            self.connection = connect_with_token(github.url, github.add_token("owner"))
            self.connection.webhook_secret = "a-secret-of-the-owner"
            self.connection.save()
        self.watch = watch_repository(self.connection, self.shop.full_name)
        Watch.objects.update(run_tests=run_tests)
        GitHubLink.objects.update(**settings)
        self.webhooks = webhooks
        github.webhooks.clear()
        self.poll()
        return self

    def poll(self):
        poll(Watch.objects.get(pk=self.watch.pk))

    def send(self, body, headers):
        url = reverse("github-webhook", args=[self.connection.hook_id])
        return self.client.post(url, body, content_type="application/json", headers=headers)

    def hear(self):
        """Lets the news arrive, by webhooks or by a poll, without doing the work. True if there was any."""
        if not self.webhooks:
            self.poll()
            return outbox.due().filter(kind="event").exists()
        sent = self.github.take_webhooks(self.connection.webhook_secret)
        assert all(self.send(*webhook).status_code == 202 for webhook in sent)
        return bool(sent)

    def settle(self):
        """Runs until our own writes cause no more work."""
        for _ in range(8):
            self.work()
            if not self.hear() or GitHubLink.objects.filter(resting_until__gt=timezone.now()):
                return
        raise AssertionError("localdost keeps answering itself")

    def wait_an_hour(self):
        earlier = timezone.now() - timedelta(hours=1)
        GitHubLink.objects.update(resting_until=earlier, busy_until=earlier, permissions_checked_at=earlier)
        OutboxMessage.objects.filter(kind__in=outbox.GITHUB_KINDS).exclude(due_at=None).update(due_at=earlier)
        finish_pending_checks()
        outbox.sweep()
        self.work()

    def reviewed(self, files=RISKY, **fields):
        pull = self.shop.open_pull(files, **fields)
        self.settle()
        return pull

    @property
    def run(self):
        return Run.objects.latest("id")

    @property
    def review(self):
        return assessed(self.run)


@pytest.fixture
def shop(github):
    return github.add_repository("acme/shop", SHOP)


@pytest.fixture
def world(github, shop, client, work, caplog):
    yield World(github, shop, client, work)
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]
