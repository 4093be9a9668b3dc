"""One component, one line of a test: does the matcher still accept the new markup?"""

import pytest

from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

PAGE = "app/cart/page.tsx"
OLD = '<button id="pay" className="pay-button big" data-testid="pay-now" data-cy="submit">Pay now</button>'
CASE = OLD.replace("Pay now", "Pay Now")
LONGER = OLD.replace("Pay now", "Pay now, safely")
OTHER = OLD.replace("Pay now", "Check out")
BARE = "<button>Pay now</button>"


def in_playwright(line):
    return "e2e/cart.spec.ts", playwright(line)


def in_cypress(line):
    return (
        "cypress/e2e/cart.cy.js",
        f'\n// Paying\nit("pays", () => {{\n  cy.visit("/cart");\n  {line}\n}});\n',
    )


def in_library(line):
    imports = 'import { screen } from "@testing-library/react";\nimport Cart from "./page";'
    return "app/cart/page.test.tsx", f'{imports}\nit("pays", () => {{\n  {line}\n}});\n'


def in_python(line):
    start = 'from playwright.sync_api import expect\ndef test_pays(page):\n    page.goto("/cart")'
    return "e2e/test_cart.py", f"{start}\n    {line}\n"


BREAKS = [
    (in_playwright, 'await page.getByText("Pay now").click();', OTHER),
    (in_playwright, 'await page.getByText("Pay now", { exact: true }).click();', CASE),
    (in_playwright, 'await page.getByRole("button", { name: /^Pay now$/ }).click();', LONGER),
    (
        in_playwright,
        'await page.getByRole("button", { name: "Pay now" }).click();',
        f"<p>Pay now {OTHER}</p>",
    ),
    (in_playwright, "await page.click(\"text='Pay now'\");", LONGER),
    (in_playwright, 'await expect(page.locator("button")).toContainText("Pay now");', CASE),
    (in_playwright, 'await expect(page.getByTestId("pay-now")).not.toBeDisabled();', BARE),
    (in_playwright, 'await page.locator("form > .pay-button").click();', BARE),
    (in_playwright, 'const label = "Pay now"; await page.getByText(label).click();', OTHER),
    (in_playwright, 'await expectToast(page, "Pay now");', OTHER),
    (in_cypress, 'cy.contains("button", "Pay now").click();', CASE),
    (in_cypress, 'cy.get("#pay").click();', BARE),
    (in_cypress, 'cy.get("[data-cy=submit]").click();', OLD.replace("data-cy", "data-test")),
    (in_cypress, 'cy.getBySel("pay-now").click();', BARE),
    (in_cypress, 'cy.get("button").should("have.text", "Pay now");', LONGER),
    (in_library, 'screen.getByText("Pay now");', LONGER),
    (in_library, 'expect(screen.queryByText("Pay now")).not.toBeNull();', CASE),
    (in_library, 'expect(screen.getByRole("button")).toHaveClass("big");', BARE),
    (in_python, 'page.get_by_role("button", name="Pay now", exact=True).click()', CASE),
    (in_python, 'page.get_by_text(re.compile("pay now", re.I)).click()', OTHER),
]
HOLDS = [
    (in_playwright, 'await page.getByText("Pay now").click();', CASE),
    (in_playwright, 'await page.getByRole("button", { name: "Pay now" }).click();', LONGER),
    (in_playwright, "await page.getByText(/pay now|check out/i).click();", OTHER),
    (in_playwright, 'await expect(page.getByText("Pay now")).toBeHidden();', OTHER),
    (in_playwright, 'await expect(page.locator("button")).not.toHaveText("Pay now");', OTHER),
    (in_playwright, 'if (await page.getByText("Pay now").isVisible()) return;', OTHER),
    (in_playwright, 'await page.locator(".pay-button, button").click();', BARE),
    (in_playwright, '// await page.getByText("Pay now").click();', OTHER),
    (in_playwright, 'await page.getByText("Pay now").click();', "<button>Pay <b>now</b></button>"),
    (in_playwright, 'await page.getByText("Pay now").click();', "<button>Pay {when}</button>"),
    (in_playwright, 'await page.fill("input", "Pay now"); await page.getByText("Pay now").click();', OTHER),
    (in_playwright, 'await page.getByTestId("pay-now").click();', '<Pay testId="pay-now" />'),
    (in_playwright, "await page.getByText(/(a+)+$|pay (/).click();", OTHER),
    (in_cypress, 'cy.contains("Pay now").click();', LONGER),
    (in_cypress, 'cy.contains("Pay now", { matchCase: false }).click();', CASE),
    (in_cypress, 'cy.get("#pay").should("not.exist");', BARE),
    (in_library, 'screen.getByText("Pay now", { exact: false });', LONGER),
    (in_library, 'const old = screen.queryByText("Pay now");\n  expect(old).toBeNull();', OTHER),
    (in_library, 'render(<p>Pay now</p>); screen.getByText("Pay now");', OTHER),
    (in_library, 'it.skip("later", () => screen.getByText("Pay now"));', OTHER),
    (in_python, 'expect(page.get_by_text("Pay now")).not_to_be_visible()', OTHER),
]


def check(repo, facts, framework, line, markup):
    path, test = framework(line)
    return path, at_risk(
        repo, facts, {**NEXT_APP, PAGE: component(OLD), path: test}, {PAGE: component(markup)}
    )


@pytest.mark.parametrize(("framework", "line", "markup"), BREAKS)
def test_a_line_that_will_fail_is_named(repo, facts, framework, line, markup):
    path, found = check(repo, facts, framework, line, markup)
    assert places(found) == [(path, 4)]
    assert (found[0].title, str(found[0].evidence)) in {("pays", f"{PAGE}:4"), ("test_pays", f"{PAGE}:4")}


@pytest.mark.parametrize(("framework", "line", "markup"), HOLDS)
def test_a_line_that_still_holds_is_not(repo, facts, framework, line, markup):
    assert check(repo, facts, framework, line, markup)[1] == []


def test_the_reason_says_why_a_near_miss_fails(repo, facts):
    _, [found] = check(repo, facts, in_library, 'screen.getByRole("button", { name: "Pay now" });', CASE)
    assert found.old_value == "Pay now"
    assert found.reason == (
        'The test looks for the button "Pay now", but page.tsx now says "Pay Now". '
        "Only the letter case differs, and this match is case-sensitive."
    )
