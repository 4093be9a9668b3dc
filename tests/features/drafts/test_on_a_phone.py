"""Drafting in a real browser. The test itself plays the workers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from reviews.features.drafts import asking
from reviews.features.tests import service as testruns
from reviews.features.watches.service import review_branch
from reviews.models import Run, StoredDraft
from tests.features.drafts.test_dashboard import item, settings
from tests.support.browser import scrolls_sideways
from tests.support.drafts import CATCHING, NO_GUARD
from tests.support.model_servers import Fail
from watches.models import Watch

pytestmark = pytest.mark.slow


def tap(scope, name, role="button"):
    scope.get_by_role(role, name=name, exact=True).first.tap()
    getattr(scope, "page", scope).wait_for_load_state()


def is_sound(page):
    return page.errors == [] and not scrolls_sideways(page)


def test_a_catch_its_draft_the_probe_and_the_edited_plan_outlive_review_again(run, work, phone_of, tester):
    settings(run, report_edit_rule="act_when_asked")
    item(run, type="unit")
    page = phone_of(tester, run.get_absolute_url())
    promise = page.locator(".under .promise")
    expect(promise).to_contain_text("a draft is a skeleton")
    assert is_sound(page)
    tap(page, "Draft all tests")
    page.wait_for_url("**/drafts/")
    work()
    draft = page.locator("article", has_text="Stock holds")
    expect(draft).to_contain_text("Edit it to fill in its steps")
    expect(page.locator("#drafts[hx-get]")).to_have_count(0)
    assert is_sound(page)
    tap(draft, "Edit", "link")
    page.get_by_label("Code").fill(CATCHING)
    tap(page, "Save and run")
    expect(draft).to_contain_text("Not run yet")
    testruns.request_probe(run, "tester")
    work("tests")
    expect(draft).to_contain_text("Catches a change in behaviour")
    page.get_by_role("link", name="scenario, saved").tap()
    tap(page, "Edit", "link")
    page.get_by_label("Text, in Markdown").fill("## Sell the last lamp twice")
    tap(page, "Save")
    expect(page.locator(".report")).to_have_text("Sell the last lamp twice")

    page.goto(page.url.partition("/pages/")[0] + run.get_absolute_url())
    tap(page, "Review again")
    page.wait_for_url(lambda url: not url.endswith(run.get_absolute_url()))
    work("reviews", "tests")
    page.reload()
    expect(page.locator("#verdict h2")).to_have_text("Needs testing")
    expect(page.locator("#risks")).to_contain_text("A drafted test fails since this change: Stock holds")
    expect(page.locator("#probe")).to_contain_text("Unnoticed by any test")
    expect(page.locator("#drafted")).to_contain_text("Catches a change in behaviour")
    assert is_sound(page)
    page.get_by_role("link", name="scenario, saved").tap()
    expect(page.locator(".report")).to_have_text("Sell the last lamp twice")
    tap(page, "Drafted tests", "link")
    page.wait_for_url(f"**/runs/{Run.objects.latest('id').pk}/drafts/")


def test_a_file_that_no_test_reaches_is_drafted_and_a_wrong_key_is_named(
    run, repo, work, phone_of, tester, request
):
    repo.commit({"shop/fees.py": "def fee():\n    return 5\n"})
    later = review_branch(run.watch, "change")
    work()
    testruns.cancel_tests(later)
    testruns.request_probe(later, "tester")
    work("tests")
    request.getfixturevalue("backend").server.play(Fail(401))
    page = phone_of(tester, later.get_absolute_url())
    gap = page.locator("#test-gaps li", has_text="No test was found that reaches")
    assert is_sound(page)
    tap(gap, "Draft test")
    page.wait_for_url("**/drafts/")
    with ThreadPoolExecutor() as pool:  # a model call needs a thread without the browser's event loop
        pool.submit(work).result()
    expect(page.locator(".test-job")).to_contain_text("Drafting failed.")
    expect(page.locator(".test-job")).to_contain_text("401")
    assert is_sound(page)


def test_a_draft_is_edited_while_its_pull_request_waits(world, shop, phone_of, tester, admin):
    world.connect().reviewed(NO_GUARD)
    Watch.objects.update(open_pr_rule="ask")
    asking.request_drafts(world.run, "tester")
    world.work()
    stored = StoredDraft.objects.get()
    page = phone_of(tester, reverse("run-drafts", args=[world.run.pk]))
    tap(page, "Open pull request")
    waiting = page.get_by_role("link", name="Open a pull request with").first
    deciding = phone_of(admin, waiting.get_attribute("href"))
    colleague = phone_of(admin, reverse("draft-edit", args=[stored.pk]))
    stale = phone_of(admin, reverse("run-drafts", args=[world.run.pk]))

    tap(page, "Edit", "link")
    page.get_by_label("Code").fill(f"{stored.draft.code}# Mine\n")
    tap(page, "Save and run")
    expect(waiting).to_contain_text("Open the pull request again")
    world.work("tests")
    tap(deciding, "Approve")
    expect(deciding.get_by_text("does not wait for a decision")).to_be_visible()
    tap(stale, "Open pull request")
    expect(stale.get_by_text("has changed since you saw it")).to_be_visible()
    colleague.get_by_label("Code").fill(f"{stored.draft.code}# Theirs\n")
    tap(colleague, "Save and run")
    expect(colleague.locator(".listing")).to_contain_text("# Mine")
    assert (is_sound(page), is_sound(colleague), len(shop.pulls)) == (True, True, 1)

    tap(page, "Open pull request")
    expect(waiting).to_contain_text("Waits for approval")
    deciding.goto(deciding.url.partition("/actions/")[0] + waiting.get_attribute("href"))
    expect(deciding.locator(".listing")).to_contain_text("# Mine")
    tap(deciding, "Approve")
    expect(deciding.locator("#action")).to_contain_text("Under way")
    world.work()
    assert shop.work.git("show", f"{shop.pulls[2].head}:{stored.draft.path}").endswith("# Mine")
