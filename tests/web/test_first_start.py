"""From the link that `make run` prints to the demo's reviews, with a real server, worker and browser."""

import psutil
from playwright.sync_api import expect

from tests.support.browser import create_owner, scrolls_sideways


def test_the_printed_link_leads_to_the_demos_reviews(serve, page):
    server = serve("--demo")
    create_owner(page, server)
    expect(page.get_by_role("link", name="explain-rounding")).to_contain_text("Passed")
    expect(page.get_by_role("link", name="basket-wording")).to_contain_text("This change breaks")

    page.get_by_role("link", name="spring-sale").click()
    expect(page.locator("#risks .removed").first).to_contain_text("if wanted > product.stock:")
    assert not scrolls_sideways(page)

    first = page.locator("#t1")
    first.get_by_role("button", name="Mark tested").click()
    expect(first).to_contain_text("Passed by hand")
    assert page.errors == []

    page.get_by_role("button", name="Review again").click()
    expect(page.get_by_text("attempt 2")).to_be_visible()
    expect(first).to_contain_text("Passed by hand")

    page.get_by_role("link", name="Diff").click()
    expect(page.locator(".added", has_text="float(amount)")).to_be_visible()

    page.goto(server.url)
    page.get_by_role("button", name="Remove the demo").click()
    expect(page.get_by_role("heading", name="No runs yet")).to_be_visible()

    processes = psutil.Process(server.process.pid).children(recursive=True)
    assert server.stop() == 0
    assert not [process for process in processes if process.is_running() and process.status() != "zombie"]
    assert "Traceback" not in server.output
