import pytest
from playwright.sync_api import expect

from tests.support.browser import create_owner, scrolls_sideways


@pytest.mark.slow
def test_the_demo_shows_a_failing_test_tied_to_its_risk(serve, page):
    create_owner(page, serve("--demo"))
    page.get_by_role("link", name="Start the spring sale").click()
    expect(page.locator("#verdict h2")).to_have_text("Failed")
    failure = page.locator("#case-1")
    expect(failure).to_contain_text("test_refuses_more_than_is_in_stock")
    risk = failure.get_by_role("link").first.get_attribute("href")
    expect(page.locator(risk)).to_contain_text("test_refuses_more_than_is_in_stock")

    failure.get_by_role("button", name="Run this test").click()
    expect(failure).to_contain_text("owner asked")
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    assert not scrolls_sideways(page)
    assert page.errors == []
