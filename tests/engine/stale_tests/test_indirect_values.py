"""Values that do not stand whole in the source, or not at the place where the test uses them."""

import pytest

from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse
from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

PAGE, SPEC = "app/cart/page.tsx", "e2e/cart.spec.ts"
PAY = "<button>Pay now</button>"


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ('page.getByTitle("Pay now");', '<b title="Pay now">Pay now</b>', '<b title="Pay">Pay now</b>'),
        (
            'page.getByText("Sorry, your card has expired");',
            '<p>{sorry + "your card has expired"}</p>',
            '<p>{sorry + "your card is too old"}</p>',
        ),
        ('page.locator("[data-testid=pay]");', '<Pay testId="pay" />', '<Pay testId="buy" />'),
        ('page.locator("#coupon");', '<Field inputId="coupon" />', '<Field inputId="code" />'),
        ('page.locator(".drop");', '<b {...zone({ className: "drop" })} />', "<b {...zone()} />"),
        ('for (const label of ["Pay now", "Cancel"]) page.getByText(label);', PAY, "<b />"),
        ('const labels = ["Pay now"]; labels.forEach((label) => page.getByText(label));', PAY, "<b />"),
        ('it.each([[1, "Pay now"]])("%s", (count, label) => page.getByText(label));', PAY, "<b />"),
        ('it.each([{ label: "Pay now" }])("%s", ({ label }) => page.getByText(label));', PAY, "<b />"),
        ("""page.locator("//button[contains(text(), 'Pay now')]");""", PAY, "<b />"),
        ("expect(html).toMatchInlineSnapshot(`<button>Pay now</button>`);", PAY, "<b />"),
        ("page.getByText(/pay{1} now|{e}/i);", PAY, "<b />"),
        (
            'const ids = { pay: "pay-now" }; page.getByTestId(ids.pay);',
            '<b data-testid="pay-now" />',
            "<b />",
        ),
    ],
)
def test_the_line_is_named(repo, facts, line, old, new):
    before = {**NEXT_APP, PAGE: component(old), SPEC: playwright(line)}
    assert places(at_risk(repo, facts, before, {PAGE: component(new)})) == [(SPEC, 4)]


def test_a_fluent_message(repo, facts):
    test = 'import { screen } from "@testing-library/react";\nimport Cart from "./page";\n'
    before = {
        "locales/en/shop.ftl": "# The cart\ncart-pay =\n    Pay { $amount } today\n",
        PAGE: component('<b>{l10n.getString("cart-pay")}</b>'),
        "app/cart/page.test.tsx": test + 'it("pays", () => screen.getByText("Pay 3 today"));\n',
    }
    after = {"locales/en/shop.ftl": "# The cart\ncart-pay =\n    Settle { $amount }\n"}
    assert places(at_risk(repo, facts, before, after)) == [("app/cart/page.test.tsx", 3)]


@pytest.mark.parametrize(
    "rest", ["declare const brand: unique symbol;\n", "export function odd() {\n  const a = 1 +;\n}\n"]
)
def test_a_spy_on_a_removed_export(repo, facts, rest):
    before = {
        "sum.ts": f"export const sum = 1;\n{rest}export const kept = 2;\n",
        "sum.test.ts": 'import * as sums from "./sum";\nit("adds", () => {\n  vi.spyOn(sums, "sum");\n});\n',
    }
    after = {"sum.ts": f"{rest}export const kept = 2;\n"}
    assert places(at_risk(repo, facts, before, after)) == [("sum.test.ts", 3)]


def test_a_field_of_a_schema_that_inherits(repo, facts):
    before = {
        "kites.py": "class Kite(Base):\n    wing_span: int\n",
        "test_kites.py": 'import kites\ndef test_one():\n    assert dump(kites.Kite)["wing_span"] == 2\n',
    }
    after = {"kites.py": "class Kite(Base):\n    width: int\n"}
    assert places(at_risk(repo, facts, before, after)) == [("test_kites.py", 3)]


@pytest.mark.parametrize(
    "body",
    [
        'assert say() == "Made or changed"',
        'assert say().startswith("Made or")',
        'expected = {"event": "Made or changed"}; check(expected)',
    ],
)
def test_an_expected_sentence(repo, facts, body):
    before = {
        "jobs.py": 'def say():\n    return "Made or changed"\n',
        "test_jobs.py": f"from jobs import say\ndef test_one():\n    {body}\n",
    }
    after = {"jobs.py": 'def say():\n    return "Saved"\n'}
    assert places(at_risk(repo, facts, before, after)) == [("test_jobs.py", 3)]


def test_a_page_object_reaches_the_pages_of_all_its_specs(repo, facts):
    uses = 'import { cardTitle } from "./pages";\n'
    specs = {f"e2e/a{number}.spec.ts": uses + playwright(address="/") for number in range(20)}
    helper = {"e2e/pages.ts": 'export const cardTitle = (page) => expect(page.title()).toBe("Card");\n'}
    before = {**NEXT_APP, **specs, **helper, PAGE: component("<b>Card</b>"), SPEC: uses + playwright()}
    assert places(at_risk(repo, facts, before, {PAGE: component("<b>Wallet</b>")})) == [("e2e/pages.ts", 1)]


def test_a_mock_of_a_deleted_module(repo, facts):
    before = {"bank.ts": "export const pay = 1;\n", "cart.test.ts": 'jest.mock("./bank", () => ({}));\n'}
    assert places(at_risk(repo, facts, before, {"bank.ts": None})) == [("cart.test.ts", 1)]


def test_what_an_earlier_review_read_gives_the_same_answer(repo, facts):
    spec = playwright('page.getByText("Pay now");', 'page.getByText("Go back");')
    base = repo.commit({**NEXT_APP, PAGE: component(f"<p>{PAY}\n<a>Go back</a></p>"), SPEC: spec})
    for markup, lines in [("<a>Go back</a>", [4]), ("<a />", [4, 5]), ("<b />", [4, 5])]:
        change = repo.between(base, repo.commit({PAGE: component(markup)}))
        assert [test.test_line for test in analyse(change, facts, ReviewOptions()).tests_at_risk] == lines
