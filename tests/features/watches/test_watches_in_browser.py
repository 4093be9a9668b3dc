"""An admin's jobs on a phone, while another tab, a worker or the repository moves on."""

import shutil

import pytest
from playwright.sync_api import expect

from localdost.accounts.models import ApiToken, Invite
from reviews import tasks
from reviews.features.watches.memory import remember
from reviews.features.watches.service import add_watch, remove_watch, review_branch
from reviews.models import Run
from tests.support.browser import phone_of, scrolls_sideways  # noqa: F401
from tests.support.many_runs import add_runs
from tests.support.web import CART, CART_WITHOUT_GUARD
from watches.models import Watch

pytestmark = pytest.mark.slow


@pytest.fixture
def tab(phone_of, owner):  # noqa: F811
    return lambda path: phone_of(owner, path)


def tap(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def is_sound(page):
    return page.errors == [] and not scrolls_sideways(page)


def test_two_tabs_of_the_settings(tab, watch):
    Watch.objects.update(backend="anthropic", must_not="Charge twice\nLose a basket")
    first, second = (tab(f"/watches/{watch.pk}/settings/") for _ in range(2))
    first.get_by_label("Backend").select_option("rules")
    first.get_by_label("Most for one review").fill("0.5")
    first.get_by_label("Must not").fill("Oversell")
    first.get_by_label("Mission").fill("Sell tea")
    tap(first, "Save settings")

    second.get_by_label("Name").fill("Tea shop")
    second.get_by_label("Mission").fill("Sell coffee")
    tap(second, "Save settings")
    expect(second.get_by_text("this was changed to “Sell tea”")).to_be_in_viewport()
    expect(second.get_by_label("Backend")).to_have_value("rules")
    assert is_sound(second)
    tap(second, "Save settings")
    saved = Watch.objects.values_list("name", "mission", "backend", "max_run_cost_usd", "must_not").get()
    assert saved == ("Tea shop", "Sell coffee", "rules", 0.5, "Oversell")


def test_two_tabs_of_the_test_settings_and_the_memory(tab, watch):
    first, second = (tab(f"/watches/{watch.pk}/tests/") for _ in range(2))
    first.get_by_label("Run tests").uncheck()
    tap(first, "Save")
    second.get_by_label("Probe for lines").check()
    tap(second, "Save")
    assert Watch.objects.values_list("run_tests", "probe").get() == (False, True)

    remember(watch, "convention", "Prices are cents")
    for page in (first, second):
        page.goto(page.url.replace("/tests/", "/memory/"))
    for page, text in ((first, "Prices are whole cents"), (second, "Prices are pence")):
        page.locator("summary").click()
        page.get_by_label("Wording").fill(text)
        tap(page, "Save")
    expect(second.get_by_text("this was changed to “Prices are whole cents”")).to_be_visible()
    assert is_sound(second)
    tap(second, "Save")
    assert watch.memories.get().text == "Prices are pence"


def test_a_saved_edit_is_undone_after_going_back(tab, watch):
    page = tab(f"/watches/{watch.pk}/settings/")
    page.get_by_label("Verify each claim").uncheck()
    tap(page, "Save settings")
    page.go_back()
    page.wait_for_function("document.querySelector('[name=shown]')?.value.includes('\"verify\": false')")
    page.get_by_label("Verify each claim").check()
    tap(page, "Save settings")
    assert Watch.objects.get().verify


def test_a_folder_with_another_base_is_watched_paused_and_moved(tab, repo, tmp_path):
    repo.commit({"cart.py": CART})
    repo.git("branch", "-m", "development")
    repo.branch("change")
    repo.commit({"cart.py": CART_WITHOUT_GUARD})
    page = tab("/watches/add/")
    page.get_by_label("Folder or git URL").fill(str(repo.path))
    tap(page, "Watch this repository")
    expect(page.locator("#id_base_branch_error")).to_contain_text("development")
    assert is_sound(page)
    page.get_by_label("Base branch").fill("development")
    tap(page, "Watch this repository")
    watch_url = page.url

    tap(page, "Pause")
    repo.branch("meanwhile")
    repo.commit({"a.py": "a = 1\n"})
    tap(page, "Review change")
    page.goto(watch_url)
    tap(page, "Resume")
    tasks.poll(Watch.objects.get().pk)
    expect(page.locator("#listing")).to_contain_text("meanwhile")

    shutil.move(repo.path, tmp_path / "moved")
    tasks.poll(Watch.objects.get().pk)
    expect(page.get_by_role("alert").first).to_contain_text("There is no folder")
    assert is_sound(page)
    page.get_by_role("link", name="Change the address").click()
    page.get_by_label("Folder or git URL").fill(str(tmp_path / "moved"))
    tap(page, "Test and save")
    expect(page.locator(".page-title")).to_contain_text("Watching")
    assert Run.objects.count() == 2


def test_a_new_watch_shows_its_state_and_gets_a_new_token(tab, repo, git_server):
    repo.commit({"cart.py": CART})
    server = git_server(repo, "owner:first", 401)
    watch = add_watch(server.url, token="owner:first")
    page, listed = tab(watch.get_absolute_url()), tab("/watches/")
    expect(page.locator(".page-title")).to_contain_text("Fetching")
    tasks.poll(watch.pk)
    expect(page.locator(".page-title")).to_contain_text("Watching")
    expect(listed.locator("#watches")).to_contain_text("Watching")

    server.credentials = "owner:second"
    tasks.poll(watch.pk)
    expect(page.get_by_text("refused the token")).to_be_visible()
    page.get_by_role("link", name="Change the address").click()
    page.get_by_label("Access token").fill("wrong")
    tap(page, "Test and save")
    assert is_sound(page)
    page.get_by_label("Access token").fill("second")
    tap(page, "Test and save")
    tasks.poll(watch.pk)
    assert Watch.objects.get().health == "watching"


def test_the_branch_list_keeps_up_without_disturbing_the_reader(tab, watch, repo):
    add_runs(watch, 20)
    page = tab(watch.get_absolute_url())
    page.get_by_label("Head").fill("nonesuch")
    tap(page, "Review this range")
    page.locator("#listing").scroll_into_view_if_needed()
    page.mouse.wheel(0, 200)
    page.wait_for_timeout(300)
    top = page.locator("#listing").bounding_box()["y"]

    repo.branch("fresh")
    repo.commit({"a.py": "a = 1\n"})
    Watch.objects.update(review_enabled=False)
    tasks.poll(watch.pk)
    expect(page.get_by_role("button", name="Review fresh")).to_be_attached()
    assert page.locator("#listing").bounding_box()["y"] == pytest.approx(top, abs=2)
    expect(page.get_by_label("Head")).to_have_value("nonesuch")
    expect(page.get_by_text("is not a branch, tag or commit")).to_be_visible()
    assert is_sound(page)


def test_open_pages_say_that_their_watch_is_removed(tab, run, watch):
    pages = [tab(run.get_absolute_url()), tab(watch.get_absolute_url())]
    remove_watch(watch)
    for page in pages:
        expect(page.get_by_text("its watch may have been removed")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "label", "button", "model"),
    [("people", "Who is it for?", "Make a link", Invite), ("tokens", "Name", "Make token", ApiToken)],
)
def test_a_reload_makes_no_second_secret(tab, path, label, button, model):
    page = tab(f"/account/{path}/")
    page.get_by_label(label).fill("Releases")
    tap(page, button)
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    expect(page.get_by_text("is made already")).to_be_visible()
    assert (model.objects.count(), is_sound(page)) == (1, True)


def test_a_search_finds_an_earlier_push(tab, watch, repo):
    repo.branch("change")
    for number, title in enumerate(("Überprüfung der Preise", "Tidy up")):
        repo.commit({"a.py": f"a = {number}\n"}, title)
        review_branch(watch, "change")
    page = tab("/?q=nowhere")
    page.get_by_label("Search runs").fill("überprüfung")
    expect(page.get_by_role("link", name="Tidy up")).to_be_visible()


def test_a_late_answer_for_a_part_that_was_replaced_takes_nothing_from_the_page(tab, run):
    page, held = tab(run.get_absolute_url()), []
    kept = page.locator("#run [hx-preserve]")
    before = kept.count()
    page.route("**/*late=1", lambda route: held.append(route))
    refresh = """([query, source]) => window[source] = htmx.ajax(
        "GET", location.pathname + query, {source, target: "#run", select: "#run", swap: "outerHTML"})"""
    page.evaluate(f"(given) => void ({refresh})(given)", ["?late=1", "h1"])
    page.evaluate(refresh, ["", ".back"])
    held[0].continue_()
    page.evaluate("window.h1")
    assert kept.count() == before > 0
