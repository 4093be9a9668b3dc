"""A note that is typed in the Guide is kept, wherever the person goes next."""

import pytest
from playwright.sync_api import expect

from reviews.models import Note
from tests.support.browser import scrolls_sideways

pytestmark = pytest.mark.slow


@pytest.fixture
def phone(run, launch, owner, phone_of):
    """In the first chapter, with a note typed and not saved."""
    guide = launch(run)
    page = phone_of(owner, guide.get_absolute_url())
    page.get_by_role("link", name="Start reading").tap()
    page.wait_for_url("**/chapters/1/")
    page.locator(".ln.new > code").first.tap()
    page.get_by_label("Note on these lines").fill("Try half a penny")
    return page


def go_on(page):
    page.get_by_role("link", name="Next", exact=True).tap()
    page.wait_for_url("**/chapters/2/")


def test_next_saves_it_and_back_shows_it_and_the_checklist_follows_an_edit(phone, run):
    go_on(phone)
    phone.go_back()
    expect(phone.locator(".note .said")).to_have_text("Try half a penny")
    expect(phone.locator(".composer")).to_have_count(0)

    phone.get_by_role("button", name="Add to checklist").tap()
    expect(phone.get_by_text("On the checklist")).to_be_visible()
    phone.locator(".note summary").tap()
    phone.get_by_label("Text of the note").fill("Try a whole penny")
    phone.get_by_role("link", name="Back to the review").tap()
    expect(phone.locator("li.item .title", has_text="penny")).to_have_text("Try a whole penny")

    phone.locator("#walkthroughs").get_by_role("link", name="Notes").tap()
    phone.get_by_role("link", name=str(Note.objects.get())).tap()
    expect(phone.locator(".ln .note .said")).to_be_in_viewport()
    assert (phone.errors, scrolls_sideways(phone)) == ([], False)


def test_it_comes_back_after_back_or_a_reload_but_not_after_cancel(phone):
    text = phone.get_by_label("Note on these lines")
    phone.reload()
    expect(text).to_have_value("Try half a penny")
    phone.go_back()
    phone.go_forward()
    expect(text).to_have_value("Try half a penny")
    phone.get_by_role("button", name="Cancel").tap()
    phone.reload()
    assert (text.count(), Note.objects.count(), phone.errors) == (0, 0, [])


def test_next_stays_on_the_page_while_the_note_cannot_be_saved(phone):
    phone.context.set_offline(True)
    phone.get_by_role("link", name="Next", exact=True).tap()
    expect(phone.locator("#toast")).to_contain_text("Not saved.")
    expect(phone.get_by_label("Note on these lines")).to_have_value("Try half a penny")
    phone.context.set_offline(False)
    phone.locator("#toast").tap()
    go_on(phone)
    assert [note.text for note in Note.objects.all()] == ["Try half a penny"]
