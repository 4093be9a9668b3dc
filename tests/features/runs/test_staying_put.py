"""A live page refreshes itself under a person's thumb, and nothing moves or is lost."""

import pytest
from playwright.sync_api import expect

from reviews.features.checklist.service import add_item, remove_item
from tests.support.browser import phone_of  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.fixture
def keys(run, owner):
    return [add_item(run, f"Pay with card number {number}", owner) for number in range(12)]


@pytest.fixture
def phone(phone_of, run, keys, tester):  # noqa: F811
    return phone_of(tester, run.get_absolute_url())


def row(page, number):
    return page.locator("li.item").filter(has=page.get_by_text(f"Pay with card number {number}", exact=True))


def top_of(element):
    element.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
    return element.evaluate("element => element.getBoundingClientRect().top")


def centre(element):
    element.evaluate("element => element.scrollIntoView({block: 'center'})")
    return top_of(element)


def refresh(page, run, owner, scenario="Pay in cash"):
    """Somebody else adds an item at the end of the list, and the page's next poll brings it."""
    add_item(run, scenario, owner)
    expect(page.locator("li.item", has_text=scenario)).to_have_count(1)


def test_after_a_mark(phone, run, owner):
    item = row(phone, 3)
    before = centre(item)
    item.get_by_role("button", name="Failed").tap()
    expect(item).to_contain_text("Failed by hand")
    assert top_of(item) == pytest.approx(before, abs=2)
    refresh(phone, run, owner)
    assert top_of(item) == pytest.approx(before, abs=2)
    expect(item.get_by_role("button", name="Undo")).to_be_focused()


def test_after_adding_an_item(phone, run, owner):
    phone.locator("#add-item summary").tap()
    phone.get_by_label("What needs testing?").fill("Pay with a gift card")
    centre(phone.locator("#add-item summary"))
    before = top_of(row(phone, 11))
    phone.get_by_label("What needs testing?").press("Enter")
    added = phone.locator("li.item", has_text="Pay with a gift card")
    expect(added).to_be_in_viewport()
    assert top_of(row(phone, 11)) == pytest.approx(before, abs=2)
    refresh(phone, run, owner)
    assert top_of(row(phone, 11)) == pytest.approx(before, abs=2)


def test_an_added_item_comes_into_sight_when_its_form_filled_the_screen(phone):
    phone.locator("#add-item summary").tap()
    phone.get_by_label("What needs testing?").fill("Pay with a gift card")
    phone.locator("#item-steps").evaluate("element => element.scrollIntoView({block: 'start'})")
    phone.get_by_role("button", name="Add to the checklist").tap()
    expect(phone.locator("li.item", has_text="Pay with a gift card")).to_be_in_viewport(
        ratio=1, timeout=10_000
    )


def test_after_a_dismissal(phone, run, owner):
    phone.locator("#r1-dismiss summary").tap()
    phone.get_by_label("Why is it not a risk?").fill("The warehouse checks this")
    phone.get_by_role("button", name="Dismiss the risk").tap()
    outcome = phone.locator("#r1 .outcome")
    expect(outcome).to_be_in_viewport()
    before = top_of(row(phone, 11))
    refresh(phone, run, owner)
    assert top_of(row(phone, 11)) == pytest.approx(before, abs=2)
    expect(outcome).to_be_in_viewport()


def test_when_a_row_above_goes_the_place_the_text_and_the_fold_stay_with_their_item(phone, run, keys, owner):
    item = row(phone, 8)
    item.locator("summary").first.tap()
    item.get_by_label("Note").fill("Half typed")
    item.locator("summary").first.focus()
    before = centre(item)
    remove_item(run, keys[0], owner)
    expect(row(phone, 0)).to_have_count(0)
    assert top_of(item) == pytest.approx(before, abs=2)
    expect(item.get_by_label("Note")).to_be_visible()
    expect(item.locator("summary").first).to_be_focused()
    assert [row(phone, n).get_by_label("Note").input_value() for n in (7, 8, 9)] == ["", "Half typed", ""]
    assert (phone.locator("li.item > details[open]").count(), phone.errors) == (1, [])
