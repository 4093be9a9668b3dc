"""Two testers, several pushes, and a real browser."""

import pytest
from playwright.sync_api import expect

from reviews.features.runs.evidence import add_evidence
from reviews.features.runs.service import rerun
from reviews.features.runs.test_jobs import open_job
from tests.support.browser import scrolls_sideways
from tests.support.changes import AMOUNT, BROKEN, CLOSED, compared, merged, refunds, reviewed, run_of
from watches.models import Watch

pytestmark = pytest.mark.slow


@pytest.fixture
def first(folder):
    return reviewed(folder, "refunds", {"cards.py": refunds(AMOUNT)})


@pytest.fixture
def open_run(phone_of):
    return lambda user, run: phone_of(user, run.get_absolute_url())


def tap(page, button, note="", row="#t1"):
    if note:
        page.locator(f"{row} .title").tap()
        page.locator(row).get_by_label("Note").fill(note)
    with page.expect_response("**/tick/"):
        page.locator(row).get_by_role("button", name=button).tap()


def is_sound(page):
    return page.errors == [] and not scrolls_sideways(page)


def test_a_failure_stays_through_a_push_and_a_squash(folder, first, open_run, tester, owner):
    tap(open_run(tester, first), "Failed", "Refunded -5")
    second = reviewed(folder, "refunds", {"cards.py": refunds(AMOUNT, cleans=True)})
    page = open_run(owner, second)
    expect(page.locator("#verdict h2")).to_have_text("Failed")
    expect(page.locator("#pushes summary .meta")).to_have_text("1 still open Nothing new")
    item = page.locator("li.item").first
    for words in ("Failed by hand, retest", "tester", "Refunded -5"):
        expect(item.locator(".outcome")).to_contain_text(words)
    assert is_sound(page)

    merged(folder, "refunds", "squash")
    page.get_by_role("link", name="Open the merge").tap()
    expect(page.get_by_role("heading", name="Merge refunds")).to_be_visible()
    expect(item.locator(".outcome")).to_contain_text("Refunded -5")
    item.get_by_role("button", name="Mark tested").tap()
    expect(page.locator("#verdict")).to_contain_text("1 of 1 checklist item passed by hand")
    assert is_sound(page)


def test_a_failure_on_an_old_open_page_reaches_the_latest(folder, first, open_run, tester, owner):
    old = open_run(owner, first)
    new = open_run(tester, reviewed(folder, "refunds", {"README.md": "A fine shop\n"}))
    tap(new, "Mark tested")
    expect(new.locator("#verdict h2")).to_have_text("Passed")
    tap(old, "Failed")
    expect(new.locator("#verdict h2")).to_have_text("Failed")
    expect(new.locator("#t1 .outcome")).to_contain_text("owner")


def test_a_note_on_a_colleague_s_mark(first, open_run, tester, owner):
    tap(open_run(owner, first), "Failed", "Refunded -5")
    page = open_run(tester, first)
    tap(page, "Save note", "Also with 0")
    outcome = page.locator("#t1 .outcome")
    expect(outcome.locator("q")).to_have_text(["Refunded -5", "Also with 0"])
    expect(outcome.locator(".meta")).to_contain_text(["owner", "Note by tester"])
    expect(page.locator("#t1").get_by_label("Note")).to_have_value("")
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").tap()
    text = download.value.path().read_text()
    assert all(words in text for words in ("By: owner", "Refunded -5", "Note by tester", "Also with 0"))
    assert is_sound(page)


def test_a_second_check_is_a_second_risk(folder, first, open_run, tester):
    page = open_run(tester, reviewed(folder, "refunds", {"cards.py": refunds(AMOUNT, CLOSED)}))
    expect(page.locator("#pushes summary .meta")).to_have_text("1 new 1 still open")
    page.locator("#r1").get_by_text("Not a risk", exact=True).tap()
    page.locator("#r1").get_by_label("Why is it not a risk?").fill("The form checks it")
    page.locator("#r1").get_by_role("button", name="Dismiss the risk").tap()
    expect(page.locator("#verdict")).to_contain_text("1 dismissed")

    page = open_run(tester, reviewed(folder, "refunds", {"README.md": "A fine shop\n"}))
    expect(page.locator("#risks li.claim:not(.settled) .title")).to_contain_text([CLOSED])
    expect(page.locator("#risks li.settled .title")).to_contain_text([AMOUNT])
    assert is_sound(page)


def test_a_page_s_risk_and_mark_across_review_again_a_push_and_a_branch(folder, open_run, tester, owner):
    rounding = {"cards.py": refunds(rounds=True)}
    first = reviewed(folder, "sale", rounding)
    add_evidence(first, compared())
    rerun(first.subject)
    folder.settle()
    page = open_run(tester, run_of(first.head_commit))
    expect(page.locator("#risks")).to_contain_text(BROKEN.replace("`", ""))
    look = page.locator("#pages li.difference", has_text="As intended")
    tap(page, "As intended", row=f"#{look.get_attribute('id')}")

    second = reviewed(folder, "sale", {"README.md": "A fine shop\n"})
    open_job(second, "pages")
    later = open_run(tester, second)
    expect(later.locator("#pushes summary .meta")).to_have_text("1 not checked Nothing new")
    expect(later.locator("li.item", has_text="Look at")).to_contain_text("Passed by hand")

    page.locator("#r1").get_by_text("Not a risk", exact=True).tap()
    page.locator("#r1").get_by_label("Why is it not a risk?").fill("The page is retired")
    page.locator("#r1").get_by_role("button", name="Dismiss the risk").tap()
    expect(page.locator("#verdict")).to_contain_text("1 dismissed")
    other = reviewed(folder, "other", rounding)
    add_evidence(other, compared())
    expect(open_run(owner, other).locator("#r1 .outcome")).to_contain_text("Not a risk tester, just now")


def test_with_critical_risks_only_the_card_and_the_list_agree(folder, open_run, tester):
    Watch.objects.update(show_from="critical")
    page = open_run(tester, reviewed(folder, "refunds", {"cards.py": refunds(AMOUNT)}))
    for words in ("Guard removed", "Risks 1 serious"):
        expect(page.locator("#verdict")).to_contain_text(words)
    expect(page.locator("#risks li.claim")).to_have_count(1)

    tap(page, "Mark tested")
    expect(page.locator("#verdict")).to_contain_text("Risks None")
    expect(page.locator("#risks li.claim")).to_have_count(0)
    expect(page.locator("#details #r1")).to_have_count(1)
