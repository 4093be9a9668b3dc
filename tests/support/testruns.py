"""A watched repository whose tests need no install, and the ways to read what became of them."""

import sys

import pytest

from reviews.features.runs.evidence import assessed
from reviews.features.watches.service import add_watch, review_branch
from reviews.models import Run
from tests.support.web import CART

STOCK_TEST = """
    from types import SimpleNamespace
    import pytest
    from cart import add

    def test_refuses_more_than_the_stock():
        with pytest.raises(ValueError):
            add([], SimpleNamespace(stock=1), 2)

    def test_adds():
        add([], SimpleNamespace(stock=1), 1)
"""
SHOP = {"cart.py": CART, "test_cart.py": STOCK_TEST, "requirements.txt": "pytest\n", ".gitignore": ".venv\n"}
HARMLESS_EDIT = {"cart.py": CART.replace("Not enough stock", "Too many")}


@pytest.fixture
def shop(transactional_db, repo):
    """A trusted watch on `repo`, which borrows this environment for its tests."""
    repo.commit(SHOP, "Open the shop")
    (repo.path / ".venv").symlink_to(sys.prefix)
    watch = add_watch(str(repo.path))
    watch.trusted = True
    watch.save()
    return watch


@pytest.fixture
def push(shop, repo):
    """Commits to a branch, and returns its queued run."""

    def commit(files, branch="change", fork=False):
        repo.branch(branch)
        repo.commit(files)
        run = review_branch(shop, branch)
        run.subject.is_fork = fork
        run.subject.save(update_fields=["is_fork"])
        return run

    return commit


def fresh(run):
    return Run.objects.get(pk=run.pk)


def results(run):
    """Each test's cause if it failed, and else its result."""
    return {case.title or case.path: case.cause or case.result for case in assessed(run).test_run.cases}
