import pytest
from axe_playwright_python.sync_playwright import Axe
from django_q.models import OrmQ
from playwright.sync_api import expect

from reviews import tasks
from reviews.engine.evidence import PagesCompared
from reviews.engine.schema import ComparedPage, PageComparison
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.tests import service as testruns
from reviews.render.comment import render_comment
from tests.support.api import api_as
from tests.support.browser import create_owner, scrolls_sideways
from tests.support.runner import CONFIG
from tests.support.testruns import HARMLESS_EDIT, fresh


def states(run):
    return dict(run.test_jobs.values_list("kind", "state"))


def test_a_watch_starts_what_it_is_set_to_and_a_forks_jobs_wait(shop, repo, push, work, client, tester):
    repo.commit({CONFIG: "app: {command: python serve.py}"})
    shop.probe = True
    shop.save()
    run = push(HARMLESS_EDIT, fork=True)
    work()
    assert states(run) == dict.fromkeys(("selection", "pages", "probe"), "waiting")
    refused = api_as(tester).post(f"/api/v1/runs/{run.pk}/pages/")
    assert (refused.status_code, "fork" in refused.json()["detail"]) == (400, True)

    testruns.approve(run, "owner")
    assert set(states(run).values()) == {"queued"}
    client.force_login(tester)
    client.post(f"/runs/{run.pk}/tests/{run.test_jobs.get(kind='pages').pk}/cancel/")
    assert api_as(tester).delete(f"/api/v1/runs/{run.pk}/probe/").status_code == 204
    assert states(run) == {"selection": "queued", "pages": "cancelled", "probe": "cancelled"}
    run.test_jobs.filter(kind="selection").update(state="done")
    testruns.cancel_job(testruns.request_probe(run, "tester"))
    assert fresh(run).verdict_reason == "The page comparison was cancelled by tester."


def test_cancelling_the_tests_leaves_the_probe_and_the_pages(shop, repo, push, work, client, tester):
    repo.commit({CONFIG: "app: {command: python serve.py}"})
    shop.probe = True
    shop.save()
    run = push(HARMLESS_EDIT)
    work()
    client.force_login(tester)
    client.post(f"/runs/{run.pk}/tests/cancel/")
    assert states(run) == {"selection": "cancelled", "pages": "queued", "probe": "queued"}


def test_with_no_app_the_button_says_what_to_add_and_the_verdict_stands(push, work, client, tester):
    run = push(HARMLESS_EDIT)
    work()
    assert list(states(run)) == ["selection"]
    work("tests")
    client.force_login(tester)
    assert client.post(f"/runs/{run.pk}/pages/").url.endswith("#pages")
    work("tests")
    assert "Nothing says how to start the app" in client.get(run.get_absolute_url()).text
    assert fresh(run).verdict == "passed"
    assert api_as(tester).get(f"/api/v1/runs/{run.pk}/pages/").status_code == 404


def test_a_probe_from_the_api_shows_on_the_page_and_in_the_comment(push, work, client, tester):
    run, api = push(HARMLESS_EDIT), api_as(tester)
    work()
    testruns.cancel_tests(run)
    assert api.post(f"/api/v1/runs/{run.pk}/probe/").status_code == 202
    work("tests")
    [hunk] = api.get(f"/api/v1/runs/{run.pk}/probe/").json()["hunks"]
    assert (hunk["outcome"], hunk["place"]) == ("unnoticed", {"file": "cart.py", "line": 3})
    comment = render_comment(assessed(run))
    assert (
        "- **Probe:** 1 hunk unnoticed by any test. The tests still pass with `cart.py:3` undone." in comment
    )
    client.force_login(tester)
    shown = client.get(run.get_absolute_url()).text
    assert "With it undone, 2 tests still pass." in shown
    assert "Draft test" in shown.partition('id="probe"')[2].partition("</section>")[0]


def test_a_file_that_the_probe_finds_unreached_is_a_gap_that_can_be_drafted(push, work, client, tester):
    run = push({"fees.py": "def fee():\n    return 5\n"})
    work()
    testruns.cancel_tests(run)
    assert assessed(run).test_gaps == []
    testruns.request_probe(run, "tester")
    work("tests")
    [gap] = assessed(run).test_gaps
    client.force_login(tester)
    shown = client.get(run.get_absolute_url()).text
    for section in ("test-gaps", "probe"):
        assert f'value="{gap.key}"' in shown.partition(f'id="{section}"')[2].partition("</section>")[0]
    client.post(f"/runs/{run.pk}/drafts/", {"key": gap.key})
    work()
    assert "from fees import fee" in run.drafts.get().draft.code


def test_the_apps_words_stay_off_the_comment_and_a_new_comparison_replaces_the_last(
    push, work, client, tester
):
    run = push(HARMLESS_EDIT)
    work()
    work("tests")
    broken = ComparedPage(
        address="/a", outcome="broken", summary="now answers 500", details=["<b>private</b>"]
    )
    add_evidence(run, PagesCompared(comparison=PageComparison(pages=[broken], missing=["It stopped."])))
    comment = render_comment(assessed(run))
    assert "- **Pages before and after:** 1 broken. `/a` now answers 500." in comment
    assert "private" not in comment
    client.force_login(tester)
    assert "&lt;b&gt;private" in client.get(run.get_absolute_url()).text
    assert fresh(run).verdict == "incomplete"

    add_evidence(
        run, PagesCompared(comparison=PageComparison(pages=[ComparedPage(address="/a", outcome="same")]))
    )
    assert "1 unchanged." in render_comment(assessed(run))
    assert fresh(run).verdict == "passed"


@pytest.mark.slow
def test_the_demo_shows_both_broken_pages_with_a_slider(serve, page):
    server = serve("--demo")
    create_owner(page, server)
    page.get_by_role("link", name="Start the spring sale").first.click()
    pages = page.locator("#pages")
    expect(pages).to_contain_text("2 broken, 2 unchanged, 2 not visited", timeout=500_000)
    expect(pages).to_contain_text("/delivery/ now answers 500")
    expect(pages).to_contain_text("scrolls sideways by 378 px on a phone")
    expect(page.locator("#risks")).to_contain_text("/delivery/ now answers 500")

    risk = page.locator("#risks li.claim", has_text="scrolls sideways")
    risk.locator("summary").first.tap()
    risk.get_by_role("link", name="Before and after").tap()
    slider = pages.locator(".slider.phone").first
    slider.locator(".sheets").tap(position={"x": 20, "y": 20})
    assert int(slider.get_by_role("slider").input_value()) < 15
    expect(slider.locator("img.before")).to_have_js_property("naturalWidth", 390)
    assert [found["id"] for found in Axe().run(page, "#pages").response["violations"]] == []
    assert not scrolls_sideways(page)
    assert page.errors == []


def test_a_watch_s_tests_go_before_its_pages(shop, repo, push, work, client, tester):
    repo.commit({CONFIG: "app: {command: 'false'}"})
    runs = [push(HARMLESS_EDIT, "one"), push(HARMLESS_EDIT | {"notes.md": "Two"}, "two")]
    work()
    while shop.runs.filter(test_jobs__kind="selection", test_jobs__state="queued").exists():
        row = OrmQ.objects.filter(key="tests").earliest("id")
        tasks.work(*row.task["args"])
        row.delete()
    assert [states(run) for run in runs] == [{"selection": "done", "pages": "queued"}] * 2
    assert (fresh(runs[0]).verdict, fresh(runs[0]).is_testing) == ("incomplete", True)
    client.force_login(tester)
    shown = client.get(runs[0].get_absolute_url()).text
    assert "<b>2 passed</b>" in shown
    assert "Run again" in shown

    work("tests")
    assert [states(run)["pages"] for run in runs] == ["done"] * 2
    assert fresh(runs[0]).verdict == "incomplete"  # the app did not start
