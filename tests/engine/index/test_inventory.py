import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.index.inventory.read import read_inventory
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.stale_tests.catalogues import language_of, read_catalogue
from reviews.engine.stale_tests.pieces import read_pieces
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


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("en:\n  cart:\n    pay: Pay now\n", [("en.cart.pay", "Pay now", 3)]),
        ("export default {\n  pay: 'Pay {sum}',\n};\n", [("pay", "Pay \0", 2)]),
        ('msgid "pay"\nmsgstr "Pay now"\n\nmsgid "Same"\nmsgstr "Same"\n', [("pay", "Pay now", 2)]),
        (
            '{\n "n": "{n, plural, one {# item} other {# items}}"\n}',
            [("n", "\0 item", 2), ("n", "\0 items", 2)],
        ),
    ],
)
def test_catalogue_formats(text, entries):
    assert [(entry.key, entry.value, entry.line) for entry in read_catalogue(text)] == entries


def test_the_language_of_a_catalogue_is_in_its_path():
    paths = ["public/locales/en-US/app.json", "config/locales/shop.en.yml", "i18n/de.json", "i18n/client.ts"]
    assert list(map(language_of, paths)) == ["en", "en", "other", None]


FRAGMENTS = [*"<>{}%#\"'`\\/=[]():,.\n ", "div", "text=", "<a b=", "{{", "{%", "<!--", "é", "\0", "msgid "]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_broken_text_is_read_without_error_and_lines_stay_inside_it(text):
    pieces = [p for path in ("a.html", "a.svelte", "a.tsx", "a.py", "a.go") for p in read_pieces(path, text)]
    for piece in [*pieces, *read_catalogue(text)]:
        assert 1 <= piece.line <= piece.last_line <= text.count("\n") + 1
