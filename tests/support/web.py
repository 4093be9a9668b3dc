"""People, a watch and an in-process worker. Import the fixtures that you need into a conftest."""

import pytest
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from localdost.accounts.models import Role, User
from localdost.base.queue import pools_of
from reviews.features.watches.service import add_watch, review_branch

CART = """
    def add(cart, product, quantity):
        if quantity > product.stock:
            raise ValueError("Not enough stock")
        cart.append((product, quantity))
"""
CART_WITHOUT_GUARD = """
    def add(cart, product, quantity):
        cart.append((product, quantity))
"""


@pytest.fixture
def owner(transactional_db):
    return User.objects.create_user("owner", role=Role.OWNER)


@pytest.fixture
def tester(transactional_db):
    return User.objects.create_user("tester")


@pytest.fixture
def watch(transactional_db, repo):
    """Watches `repo`, whose main branch holds cart.py."""
    repo.commit({"cart.py": CART, "README.md": "A shop\n"}, "Open the shop")
    return add_watch(str(repo.path))


@pytest.fixture
def work(transactional_db):
    """Runs what is in the real queue, as a worker would, until it is empty."""

    def drain(*queues):
        waiting = OrmQ.objects.filter(key__in=pools_of(queues or ("reviews", "chores"))).order_by("id")
        while row := waiting.first():
            task = row.task
            row.delete()
            import_string(task["func"])(*task["args"])

    return drain


@pytest.fixture
def queued(watch, repo):
    """A waiting run of the branch `change`, which removes a guard."""
    repo.branch("change")
    repo.commit({"cart.py": CART_WITHOUT_GUARD}, "Sell without limit")
    return review_branch(watch, "change")


@pytest.fixture
def run(queued, work):
    work()
    queued.refresh_from_db()
    assert queued.state == "done", queued.error
    return queued
