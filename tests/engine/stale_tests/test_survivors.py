"""The old value is still somewhere in the changed file. Can the test get at it there?"""

import pytest

from tests.support.at_risk import NEXT_APP, at_risk, component, places, playwright

PAGE, SPEC = "app/cart/page.tsx", "e2e/cart.spec.ts"
LINK = 'page.getByRole("link", { name: "Pay now" });'


@pytest.mark.parametrize(
    ("line", "old", "new", "is_stale"),
    [
        ('page.locator("a.pay");', '<a className="pay" />', '<button className="pay" />', True),
        ('page.locator("a .pay");', '<a className="pay" />', '<button className="pay" />', False),
        ('page.locator("a.pay");', '<a className="pay" />', '<Link className="pay" />', False),
        (LINK, "<Link>Pay now</Link>", "<button>Pay now</button>", True),
        (LINK, "<a>Pay now</a>", '<button role="link">Pay now</button>', False),
        ('page.getByTitle("Pay for it");', '<b title="Pay for it" />', '<b aria-label="Pay for it" />', True),
        ('page.getByText("Pay now");', "<b>Pay now</b>", '<b>{console.log("Pay now")}</b>', True),
    ],
)
def test_the_value_stands_in_another_place(repo, facts, line, old, new, is_stale):
    before = {**NEXT_APP, PAGE: component(old), SPEC: playwright(line)}
    assert places(at_risk(repo, facts, before, {PAGE: component(new)})) == [(SPEC, 4)] * is_stale


def test_a_changed_tag_is_put_into_words(repo, facts):
    before = {
        **NEXT_APP,
        PAGE: component('<a className="pay" />'),
        SPEC: playwright('page.locator("a.pay");'),
    }
    [found] = at_risk(repo, facts, before, {PAGE: component('<b className="pay" />')})
    assert found.reason == 'The test looks for <a> with the class "pay", but page.tsx now has it in <b>.'


@pytest.mark.parametrize(("now", "is_stale"), [('"paid"', True), ("stateOf(order)", False)])
def test_a_plain_word_counts_when_another_takes_its_place(repo, facts, now, is_stale):
    test = 'import { state } from "./state";\nit("is new", () => expect(state()).toBe("open"));\n'
    before = {"state.ts": 'export const state = () => "open";\n', "state.test.ts": test}
    found = at_risk(repo, facts, before, {"state.ts": f"export const state = () => {now};\n"})
    assert places(found) == [("state.test.ts", 2)] * is_stale
