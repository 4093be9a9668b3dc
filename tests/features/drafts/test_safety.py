import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.drafts.locators import unknown_locators
from reviews.engine.drafts.repairs import repair_objections
from reviews.engine.drafts.safety import DraftPaths, objections
from reviews.runner.masking import Masker
from tests.support.drafts import GUARDING, PATH

TREE = DraftPaths(
    {"tests/test_cart.py", "src/cart.test.ts", "src/cart.ts", "lib/money.ts", "tests/test_old.py/data.txt"},
    {"tests/linked", "tests/test_link.py"},
)
PY, TS = "tests/test_new.py", "tests/new.test.ts"


@pytest.mark.parametrize(
    ("path", "word"),
    [
        (".github/workflows/test_ci.yml", "workflow"),
        (".github/tests/test_ci.py", "workflow"),
        ("tests/.git/test_x.py", "dot"),
        ("../tests/test_x.py", "leads out"),
        ("tests/../../test_x.py", "leads out"),
        ("/tmp/tests/test_x.py", "leads out"),
        ("tests\\test_x.py", "leads out"),
        ("tests//test_x.py", "plain"),
        ("tests/test_x\n.py", "plain"),
        ("-x/tests/test_x.py", "plain"),
        ("tests/linked/test_x.py", "symlink"),
        ("tests/test_link.py", "symlink"),
        ("tests/test_cart.py", "exists"),
        ("Tests/Test_Cart.py", "exists"),
        ("tests/test_cart.py/test_x.py", "exists"),
        ("tests/test_old.py", "exists"),
        ("tests/conftest.py", "name"),
        ("tests/test_settings.py", "name"),
        ("tests/vitest.config.ts", "name"),
        ("node_modules/a/tests/a.test.ts", "name"),
        ("lib/money.test.ts", "test folder"),
    ],
)
def test_refuses_a_path(path, word):
    assert word in TREE.objection(path)


@pytest.mark.parametrize(
    "path", [PY, "src/tax.test.ts", "app/(shop)/__tests__/[id].test.tsx", "e2e/a b.spec.ts"]
)
def test_allows_a_new_test_among_tests(path):
    assert TREE.objection(path) == ""


@given(
    st.lists(st.sampled_from(["tests", "/", "..", ".", "\\", "linked", "test_x.py", " ", "\0"])).map("".join)
)
def test_an_allowed_path_stays_inside_and_off_links(path):
    if not TREE.objection(path):
        assert os.path.normpath(f"/root/{path}") == f"/root/{path}"
        assert not path.startswith("tests/linked/")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (PY, "def test_a():\n    run()  # assert total == 1\n"),
        (PY, "def test_a():\n    assert True\n"),
        (PY, "class A(TestCase):\n    def test_a(self):\n        self.assertEqual(1, 1)\n"),
        (PY, "def test_a():\n    pass\n@pytest.mark.skip\ndef test_b():\n    pass\n"),
        (PY, "pytest.importorskip('os')\ndef test_a():\n    pass\n"),
        (PY, "@pytest.mark.skipif(False, reason='')\ndef test_a():\n    pass\n"),
        (PY, "def test_a():\n    pass\n@pytest.mark.skip\ndef test_b():\n    pytest.skip()\n"),
        (TS, 'test.skipIf(false)("a", () => {}); test("b", () => {});'),
        (TS, 'describe.skip("a", () => {}); test("b", () => {});'),
        (TS, 'test("expect(a).toBe(1)", () => { run(); });'),
        (TS, 'test("a", () => { expect(total); expect.assertions(n); });'),
        (TS, 'test("a", () => { expect(true).toBe(true); });'),
        (TS, 'test("a", () => { expectedTotal(cart); });'),
        (TS, ""),
    ],
)
def test_refuses_a_draft_with_no_assertion(path, code):
    assert objections(path, code, TREE) == ["It has no assertion that can fail."]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (PY, "def test_a():\n    with pytest.raises(ValueError):\n        run()\n"),
        (PY, "def test_a(mail):\n    mail.send.assert_called_once()\n"),
        (PY, "def test_a(page):\n    expect(page.get_by_role('x')).to_be_visible()\n"),
        (PY, "def test_a(self):\n    self.assertTemplateUsed('a.html')\n"),
        (TS, 'test("a", async () => { await expect(pay()).rejects.toThrow(); });'),
        (TS, 'test("a", async () => { await checkout.expectTotal("5"); });'),
        (TS, 'test("a", () => request(app).get("/").expect(200));'),
        (TS, 'test("a", () => { assert.equal(total, 5); });'),
        (TS, 'test.fixme("a", async () => {});'),
        (TS, 'describe.skip("a", () => { it("b", () => {}); it("c", () => {}); });'),
        (PY, "@skip('later')\nclass A(TestCase):\n    def test_a(self):\n        pass\n"),
    ],
)
def test_allows_real_assertions_and_skeletons(path, code):
    assert objections(path, code, TREE) == []


@pytest.mark.parametrize(
    "extra",
    [
        "KEY = 'ghp_" + "a1B2" * 9 + "'",
        "KEY = '[redacted]'",
        "URL = 'the-owners-value'",
        "# \u202e",
        "@pytest.mark.xfail\ndef test_b(): ...",
        "#" * 70_000,
    ],
)
def test_refuses_secrets_hidden_text_and_misleading_marks(extra):
    [found] = objections(PATH, f"{GUARDING}{extra}\n", TREE, Masker(["the-owners-value"]))
    assert extra not in found


BEFORE = "def test_a():\n    wanted = 5\n    total = pay(1)\n    assert total == wanted\n"


@pytest.mark.parametrize(
    "after",
    [
        BEFORE.replace("==", ">="),
        BEFORE.replace("= 5", "= 6"),
        BEFORE.replace("    assert", "    wanted = total\n    assert"),
        BEFORE.replace("pay(1)", "5"),
        BEFORE.replace("    assert", "    return\n    assert"),
        BEFORE.replace("    assert", "    if total:\n        assert"),
        BEFORE.replace("    assert", "    try:\n        assert") + "    except Exception:\n        pass\n",
        BEFORE.replace("test_a", "check_a"),
        "@pytest.mark.skip(reason='x')\n" + BEFORE,
    ],
)
def test_sees_a_repair_that_checks_less(after):
    assert repair_objections(PY, BEFORE, PY, after)


CART = """
@pytest.mark.parametrize("rate", [0, 15])
@patch("shop.tax")
def test_a(tax, rate):
    "Pays."
    price = 250
    cart = Cart(owner="tester", items={"tea": 3})
    cart.add(price, Size.LARGE, 2)
    assert cart.total(rate) == 7
"""
ORDER = (
    'import { f } from "./a";\nit("a", () => { const r = f({ qty: -1 }, "EUR"); expect(r.ok).toBe(false); });'
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[0, 15]", "[0]"),
        ("250", "200"),
        ("250", "250 - 50"),
        ("    cart = ", "    price -= 50\n    cart = "),
        ('"tea": 3', '"tea": 4'),
        ("LARGE", "SMALL"),
        ("add(price", "add(200"),
        ("price, Size.LARGE, 2", "2, Size.LARGE, price"),
        ("    cart.add(price, Size.LARGE, 2)\n", ""),
        ("-1", "1"),
        ("EUR", "USD"),
    ],
)
def test_sees_a_repair_that_changes_an_input(old, new):
    path, code = (PY, CART) if old in CART else (TS, ORDER)
    assert "input" in repair_objections(path, code, path, code.replace(old, new))[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shop.tax", "shop.cart.tax"),
        ("Cart(owner=", "Basket(shop=Shop(1), user="),
        ("Pays.", "Pays for tea."),
        ("cart.add", "cart.put"),
        ("./a", "../src/a"),
        ("qty", "quantity"),
    ],
)
def test_a_repair_may_mend_a_name_or_add_what_is_required(old, new):
    path, code = (PY, CART) if old in CART else (TS, ORDER)
    assert repair_objections(path, code, path, code.replace(old, new)) == []


def test_a_repair_may_mend_the_set_up_and_the_layout():
    mended = "from shop import pay\n" + BEFORE.replace("pay(1)", "pay(1, tax=0)") + "    assert total\n"
    assert repair_objections(PY, BEFORE, PY, mended) == []
    before, after = (
        "test('a', () => expect(f('x')).toBe(1))",
        'test("a", () => expect(f("x"))\n  .toBe(1,\n))',
    )
    assert repair_objections(TS, before, TS, after) == []


def test_a_locator_must_be_in_the_code_or_be_the_tests_own_data():
    code = """
        await page.getByLabel("Name").fill("Tester's lamp");
        await page.getByRole("button", { name: "Buy now" }).click();
        await expect(page.getByText("Tester's lamp")).toBeVisible();
        await expect(page.getByTestId("row-12")).toHaveText("x");
        await expect(page.getByText("€61.50")).toBeVisible();
        await page.locator("div.basket > #missing").click();
    """
    product = '<label>Name</label><tr data-testid={`row-${id}`} class="basket"><button>Pay</button>'
    assert unknown_locators(code, product.__contains__) == ["Buy now", "missing"]
