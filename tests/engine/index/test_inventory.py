import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.index.catalogues import read_messages
from reviews.engine.index.inventory.read import read_inventory
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.values import read_values
from tests.support.at_risk import playwright


@pytest.mark.parametrize("has_scanner", [True, False], ids=["by the scanner", "by the query"])
def test_specs_and_helpers_with_their_frameworks_and_titles(repo, facts, monkeypatch, has_scanner):
    for language in () if has_scanner else LANGUAGES:
        monkeypatch.setattr(language.tests, "title_pattern", "")
    files = {
        "e2e/cart.spec.ts": playwright(),
        "e2e/cart-page.ts": "export const open = (page) => page.goto('/cart');\n",
        "cypress/e2e/login.js": "it('signs in', () => cy.visit('/login'));\n",
        "src/sum.test.ts": "import { it } from 'vitest';\nit(`adds`, () => {});\n",
        "shop/tests.py": "from django.test import TestCase\nclass A(TestCase):\n    def test_a(self): ...\n",
        "shop/test_run.py": "def render(): ...\n",
        "src/latest.ts": "export {};\n",
    }
    inventory = read_inventory(repo.change({}, files).head, facts)
    assert {path: (test.framework, *test.titles) for path, test in inventory.items() if test.is_spec} == {
        "e2e/cart.spec.ts": ("playwright", ("pays", 2)),
        "cypress/e2e/login.js": ("cypress", ("signs in", 1)),
        "src/sum.test.ts": ("vitest", ("adds", 2)),
        "shop/tests.py": ("django", ("test_a", 3)),
    }
    assert inventory["e2e/cart-page.ts"].visits == (("/cart", 1),)
    assert "src/latest.ts" not in inventory


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        ("page.goto(`${base}/orders/${id}?tab=1`)", ["/orders/*"]),
        ('page.goto("http://localhost:3000/")', ["/"]),
        ("cy.visit('orders')", ["/orders"]),
        ('url = "/checks/%s/log/" % code', ["/checks/*/log/"]),
        ('client.get("/orders/" + code)', ["/orders/*"]),
        ('reverse("shop:cart")', ["shop:cart"]),
        ('page.route("/api/cart", answer); name.split("/"); sep = "/"', []),
    ],
)
def test_visits(code, targets):
    assert [target for target, _ in find_visits(code)] == targets


FRAGMENTS = [*"<>{}%#\"'`\\/=[]():,.\n ", "div", "text=", "<a b=", "{{", "{%", "<!--", "é", "\0", "msgid "]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_broken_text_is_read_without_error_and_lines_stay_inside_it(text):
    items = [p for path in ("a.html", "a.svelte", "a.tsx", "a.py", "a.go") for p in read_values(path, text)]
    catalogues = (read_messages(f"en.{ending}", text) for ending in ("json", "yml", "po", "ftl", "ts"))
    for item in [*items, *(message for messages in catalogues for message in messages or ())]:
        assert 1 <= item.line <= item.last_line <= text.count("\n") + 1
