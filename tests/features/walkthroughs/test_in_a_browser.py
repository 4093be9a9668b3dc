import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, create_owner, open_page, scrolls_sideways

pytestmark = pytest.mark.slow


def leave_note(page, first, last, text):
    first.click()
    if last:
        last.click()
    page.get_by_label("Note on these lines").fill(text)
    page.locator(".composer").get_by_role("button", name="Save note").click()
    expect(page.locator(".note .said", has_text=text)).to_be_visible()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_tour_and_a_guide_are_read_ticked_noted_and_kept(serve, browser, device):
    server, page = serve("--demo"), open_page(browser, **device)
    create_owner(page, server)
    page.get_by_role("link", name="spring sale").first.click()
    ways = page.locator("#walkthroughs")
    run = page.url.removeprefix(server.url)

    ways.get_by_role("link", name="Guide").click()
    page.get_by_role("button", name="Write the guide").click()
    page.get_by_role("link", name="Start reading").click()
    expect(page.locator("#progress")).to_contain_text("Chapter 1 of")
    page.keyboard.press("r")
    page.get_by_role("link", name="Next", exact=True).click()
    expect(page.locator("#progress")).to_contain_text("Chapter 2 of")
    expect(page.locator("#progress .read")).to_have_count(1)
    page.wait_for_load_state()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("checkbox", name="Reviewed")).to_be_checked()
    page.wait_for_load_state()

    figure = page.locator(".two-sided").first
    assert figure.locator(".twin").first.is_visible() == (device is DESKTOP)
    lines = figure.locator(".ln.new > code")
    shown = lines.count()
    figure.locator(".gap button").first.click()
    expect(lines).not_to_have_count(shown)
    leave_note(page, lines.nth(0), lines.nth(1), "Try half a penny")
    page.get_by_role("button", name="Add to checklist").click()
    expect(page.get_by_text("On the checklist")).to_be_visible()
    assert not scrolls_sideways(page)

    page.get_by_role("link", name="Back to the review").click()
    ways.get_by_role("link", name="Tour").click()
    page.get_by_role("button", name="Write the tour").click()
    expect(page.get_by_text("Key takeaways")).to_be_visible()
    page.get_by_role("link", name="Walkthrough").click()
    page.wait_for_url("**/stops/")
    leave_note(page, page.locator(".ln.removed > code").first, None, "Why did this go?")
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Checklist", exact=True).click()
    item = page.locator("li.item", has_text="Try half a penny")
    item.get_by_role("button", name="Mark tested").click()
    expect(item).to_contain_text("Passed by hand")
    assert page.errors == []

    server.stop()
    server = serve()
    page.goto(server.url + run)
    expect(item).to_contain_text("Passed by hand")
    expect(ways).to_contain_text("2 notes")
    ways.get_by_role("link", name="Guide").click()
    expect(page.locator("#progress .read")).to_have_count(1)
    page.locator(".chapters a").first.click()
    expect(page.locator(".note", has_text="Try half a penny")).to_be_visible()
    if device is PHONE:
        touch = page.context.new_cdp_session(page)
        for kind, x in (("touchStart", 300), ("touchMove", 200), ("touchMove", 100), ("touchEnd", None)):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 120}] if x else []}
            )
        expect(page.locator("#progress")).to_contain_text("Chapter 2 of")
    page.goto(server.url + run)
    ways.get_by_role("link", name="Tour").click()
    page.get_by_role("link", name="Walkthrough").click()
    expect(page.locator(".note", has_text="Why did this go?")).to_be_visible()
