"""A tester's jobs on a phone. Playwright blocks the database in this thread, so the data comes first."""

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

from reviews.features.checklist.service import add_item
from tests.support.browser import DESKTOP, PHONE, open_page, scrolls_sideways

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(live_server, run, owner, tester, request):
    """Opens a path as somebody. The run has a risk, its must-test t1, and a tester's item t2."""
    add_item(run, "Pay twice", tester)
    cookies = {}
    for user in (owner, tester):
        client = Client()
        client.force_login(user)
        cookies[user.username] = client.cookies[settings.SESSION_COOKIE_NAME].value
    browser = request.getfixturevalue("browser")

    def open_as(name, path=f"/runs/{run.pk}/", device=PHONE):
        page = open_page(browser, **device)
        cookie = {"name": settings.SESSION_COOKIE_NAME, "value": cookies[name], "url": live_server.url}
        page.context.add_cookies([cookie])
        page.goto(live_server.url + path)
        return page

    return open_as


def is_sound(page):
    return page.errors == [] and not scrolls_sideways(page)


def test_browsing_from_the_inbox_to_a_risks_lines(visit):
    page = visit("tester", "/")
    search = page.get_by_label("Search runs")
    search.fill("nowhere")
    expect(page.get_by_role("heading", name="No run matches")).to_be_visible()
    search.fill("limit")
    page.wait_for_url("**/?q=limit*")
    assert is_sound(page)

    page.get_by_role("link", name="Sell without limit").click()
    expect(page.locator("#verdict .figures")).to_be_in_viewport(ratio=1)
    link = page.get_by_role("navigation", name="Sections").get_by_role("link", name="Risks")
    link.click()
    expect(link).to_have_attribute("aria-current", "location")
    expect(link).to_be_in_viewport()
    expect(page.locator("#r1 .removed").first).to_contain_text("product.stock")
    assert is_sound(page)


def test_a_long_title_leaves_the_verdict_in_view_and_an_added_item_can_go(run, request):
    type(run).objects.update(title="WIDE WORDS " * 23)
    page = request.getfixturevalue("visit")("tester", "/")
    expect(page.locator(".run-row .word")).to_be_in_viewport(ratio=1)
    page.locator(".run-row").click()
    expect(page.locator("#verdict .figures")).to_be_in_viewport(ratio=1)

    page.locator("#t2 .title").click()
    page.get_by_role("button", name="Remove this item").click()
    expect(page.locator("#verdict")).to_contain_text("0 of 1")
    assert is_sound(page)


def test_setting_up_a_watch(visit, watch):
    page = visit("owner", f"/watches/{watch.pk}/")
    page.get_by_role("link", name="Settings", exact=True).click()
    page.get_by_label("Must not").fill("Charge a card twice")
    page.get_by_label("Lowest confidence").fill("70")
    page.get_by_role("button", name="Save settings").click()
    expect(page.locator("#id_min_confidence_error")).to_be_in_viewport()
    assert is_sound(page)

    page.get_by_label("Lowest confidence").fill("0.7")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("link", name="Settings", exact=True).click()
    expect(page.get_by_label("Must not")).to_have_value("Charge a card twice")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert is_sound(page)


def test_two_people_mark_items_and_nobody_loses_their_typing(visit):
    mine, theirs = visit("tester"), visit("owner")
    first, second = mine.locator("#t1"), mine.locator("#t2")
    second.locator(".title").click()
    second.get_by_label("Note").fill("Half typed")
    first.locator(".title").click()

    theirs.locator("#t1 .title").click()
    theirs.locator("#t1").get_by_label("Note").fill("Sold 4 of 3")
    theirs.locator("#t1").get_by_role("button", name="Failed").click()
    expect(theirs.locator("#t1").get_by_label("Note")).to_have_value("")
    expect(mine.locator("#verdict h2")).to_have_text("Failed")
    expect(first).to_contain_text("Sold 4 of 3")
    expect(second.get_by_label("Note")).to_be_visible()
    expect(second.get_by_label("Note")).to_have_value("Half typed")
    assert is_sound(mine)

    mine.context.set_offline(True)
    second.get_by_role("button", name="Mark tested").click()
    expect(mine.locator("#toast")).to_contain_text("Not saved.")
    mine.context.set_offline(False)
    second.get_by_role("button", name="Mark tested").click()
    expect(theirs.locator("#t2")).to_contain_text("Half typed")

    second.get_by_label("Note").fill("In Safari too")
    second.get_by_role("button", name="Save note").click()
    expect(second.locator(".outcome")).to_contain_text("In Safari too")
    second.get_by_role("button", name="Undo").click()
    expect(mine.locator("#verdict")).to_contain_text("1 of 2")
    assert is_sound(theirs)


def test_the_run_page_works_by_keyboard(visit):
    page = visit("tester", device=DESKTOP)

    def press(control):
        for _ in range(150):
            if control.evaluate("control => control === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    press(page.get_by_role("link", name="Skip to the content"))
    press(page.locator("#t1").get_by_role("button", name="Mark tested"))
    expect(page.locator("#t1").get_by_role("button", name="Undo")).to_be_focused()

    press(page.locator("#add-item summary"))
    page.keyboard.press("Tab")
    page.keyboard.type("Pay with a gift card\n")
    expect(page.locator("#t3")).to_contain_text("Pay with a gift card")
    expect(page.locator("#item-scenario")).to_have_value("")
    expect(page.locator("#add-item summary")).to_be_focused()

    press(page.locator("#r1-dismiss summary"))
    page.keyboard.press("Tab")
    page.keyboard.type("The warehouse checks this")
    press(page.get_by_role("button", name="Dismiss the risk"))
    expect(page.locator("#verdict")).to_contain_text("1 dismissed")
    expect(page.locator("#r1 :focus")).to_have_count(1)
    press(page.locator("#r1").get_by_role("button", name="Undo"))
    expect(page.locator("#verdict")).to_contain_text("1 serious")
    assert page.errors == []
