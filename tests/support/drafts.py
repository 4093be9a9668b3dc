"""A shop whose change removes a guard, test files for it, and a scripted model that drafts them."""

import sys
from contextlib import contextmanager
from textwrap import dedent

import pytest

from reviews.engine.drafts.records import Scenario
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.conversation import ModelSession
from reviews.pipeline.draft.drafting import Drafter
from reviews.runner.options import RunOptions
from tests.support.model_servers import ModelServer
from tests.support.reviews import analysis_of
from tests.support.scripted_model import finds, rules_on
from tests.support.web import CART, CART_WITHOUT_GUARD

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "tests/test_shop.py": "import shop.cart\n\n\ndef test_loads():\n    assert shop.cart\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "requirements.txt": "pytest\n",
    ".gitignore": ".venv\n",
}
NO_GUARD = {"shop/cart.py": CART_WITHOUT_GUARD}
PATH = "tests/test_stock.py"
HEADER = "from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\n"
CATCHING = HEADER + dedent("""\
    def test_refuses_more_than_the_stock():
        with pytest.raises(ValueError):
            add([], SimpleNamespace(stock=1), 2)
""")
GUARDING = HEADER + dedent("""\
    def test_adds():
        cart = []
        add(cart, SimpleNamespace(stock=1), 1)
        assert len(cart) == 1
""")


def scenario(**fields):
    usual = {"key": "k", "title": "Stock is respected", "type": "unit", "files": ["shop/cart.py"]}
    return Scenario(**usual | fields)


def wrote(code, path=PATH):
    return {"reasoning": "The guard is gone.", "path": path, "code": code}


@contextmanager
def drafter_for(change, model=None, withheld="", **options):
    run_options = RunOptions(**{"sandbox": "bubblewrap"} | options)
    with Drafter(
        analysis_of(change), ReviewOptions(), run_options, model, ModelSession(), withheld=withheld
    ) as drafter:
        yield drafter


def borrow_environment(repo):
    """Spares the tests an install. Returns the folder for `local_path`."""
    (repo.path / ".venv").symlink_to(sys.prefix)
    return str(repo.path)


class Backend:
    """Answers by role: a review with the `gaps`, the `drafts` in turn, and the `ruling`."""

    def __init__(self, server):
        self.server, self.variables = server, server.variables("ollama") | {"LOCALDOST_LLM": "ollama"}
        self.gaps, self.drafts, self.ruling = [], [wrote(CATCHING)], {"breaches": []}
        server.play(self._answer)

    def _answer(self, prompt):
        if "You write one new test file" in prompt:
            return self.drafts.pop(0) if len(self.drafts) > 1 else self.drafts[0]
        if "You are the last check" in prompt:
            return self.ruling
        return rules_on()(prompt) if "Rule once on each" in prompt else finds(testGaps=self.gaps)(prompt)


@pytest.fixture
def backend(monkeypatch):
    with ModelServer() as server:
        played = Backend(server)
        for name, value in played.variables.items():
            monkeypatch.setenv(name, value)
        yield played
