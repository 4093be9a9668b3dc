import pytest
from axe_playwright_python.sync_playwright import Axe
from django_q.models import OrmQ
from playwright.sync_api import expect

from reviews import tasks
from reviews.engine import evidence
from reviews.engine.schema import ChosenTests
from reviews.features.runs.evidence import assessed
from reviews.features.tests import service as testruns
from reviews.features.tests import working
from reviews.jobs.lifecycle import claim
from reviews.jobs.monitor import Monitor
from reviews.models import TestJob
from reviews.render.comment import render_comment
from tests.support import claims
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
    assert states(run) == dict.fromkeys(("selection", "probe"), "waiting")
    refused = api_as(tester).post(f"/api/v1/runs/{run.pk}/pages/")
    assert (refused.status_code, "fork" in refused.json()["detail"]) == (400, True)

    testruns.approve(run, "owner")
    assert set(states(run).values()) == {"queued"}
    finish_tests(run, sees_app=False)
    client.force_login(tester)
    client.post(f"/runs/{run.pk}/tests/{run.test_jobs.get(kind='pages').pk}/cancel/")
    assert api_as(tester).delete(f"/api/v1/runs/{run.pk}/probe/").status_code == 204
    assert states(run) == {"selection": "done", "pages": "cancelled", "probe": "cancelled"}
    testruns.cancel_job(testruns.request_probe(run, "tester"))
    assert fresh(run).verdict_reason == "The comparison was cancelled by tester."


def test_cancelling_the_tests_leaves_the_probe_and_the_pages(shop, repo, push, work, client, tester):
    repo.commit({CONFIG: "app: {command: python serve.py}"})
    shop.probe = True
    shop.save()
    run = push(HARMLESS_EDIT)
    work()
    client.force_login(tester)
    assert client.post(f"/runs/{run.pk}/pages/").url.endswith("#pages")
    client.post(f"/runs/{run.pk}/tests/cancel/")
    assert states(run) == {"selection": "cancelled", "pages": "queued", "probe": "queued"}


def finish_tests(run, sees_app=True):
    """Stores results as the worker of the run's queued tests does."""
    job = claim(TestJob, run.test_jobs.get(kind="selection", state="queued").pk)
    chosen = [ChosenTests(suite="pytest", path="test_cart.py")] if sees_app else []
    ran = claims.run(claims.case("passed"), extent="whole", to_compare=chosen)
    working._store(job, Monitor(job), evidence.TestResults(run=ran), "no artifacts")


def comparisons(run):
    return list(run.test_jobs.filter(kind="pages").values_list("state", "by"))


def test_with_nothing_to_compare_there_is_no_job_and_a_request_is_refused(push, work, client, tester):
    run, api = push(HARMLESS_EDIT), api_as(tester)
    work()
    assert "have not finished" in api.post(f"/api/v1/runs/{run.pk}/pages/").json()["detail"]
    finish_tests(run, sees_app=False)
    assert (states(run), fresh(run).verdict) == ({"selection": "done"}, "passed")
    assert "nothing to compare" in api.post(f"/api/v1/runs/{run.pk}/pages/").json()["detail"]
    assert api.get(f"/api/v1/runs/{run.pk}/pages/").status_code == 404
    client.force_login(tester)
    shown = client.get(run.get_absolute_url()).text
    assert ("nothing to compare" in shown, f"/runs/{run.pk}/pages/" in shown) == (True, False)


def test_a_comparison_follows_each_run_of_the_tests_and_holds_up_the_verdict(push, work):
    run = push(HARMLESS_EDIT)
    work()
    finish_tests(run)
    assert (comparisons(run), fresh(run).status) == ([("queued", "")], "testing")
    testruns.request_tests(run, "tester")
    finish_tests(run)
    assert comparisons(run) == [("superseded", ""), ("queued", "")]
    testruns.cancel_job(run.test_jobs.last(), "tester")
    assert (fresh(run).verdict, fresh(run).verdict_reason) == (
        "incomplete",
        "The comparison was cancelled by tester.",
    )


def test_with_the_switch_off_a_person_can_still_ask(shop, push, work):
    shop.compare_pages = False
    shop.save()
    run = push(HARMLESS_EDIT)
    work()
    finish_tests(run)
    assert (comparisons(run), fresh(run).verdict) == ([], "passed")
    testruns.request_pages(run, "tester")
    assert comparisons(run) == [("queued", "tester")]


def test_with_no_tests_the_app_is_compared_at_once(shop, repo, push, work):
    repo.git("rm", "-q", "test_cart.py", "requirements.txt")
    repo.commit({CONFIG: "app: {command: python serve.py}"})
    run = push(HARMLESS_EDIT)
    work()
    assert states(run) == {"pages": "queued"}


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


@pytest.mark.slow
def test_the_demo_s_tests_show_what_changed_with_a_slider(serve, page):
    server = serve("--demo")
    create_owner(page, server)
    page.get_by_role("link", name="Start the spring sale").first.click()
    pages = page.locator("#pages")
    expect(page.locator("#broken")).to_contain_text("/delivery/: now answers 500", timeout=500_000)
    expect(pages).to_contain_text("scrolls sideways by 378 px on a phone")
    expect(page.locator("#risks")).to_contain_text("/delivery/ now answers 500")

    risk = page.locator("#risks li.claim", has_text="scrolls sideways")
    risk.locator("summary").first.tap()
    risk.get_by_role("link", name="Before and after").tap()
    slider = pages.locator(".slider.phone").first
    slider.locator(".sheets").tap(position={"x": 310, "y": 20})
    assert int(slider.get_by_role("slider").input_value()) > 85
    expect(slider.locator("img.before")).to_have_js_property("naturalWidth", 390)

    pages.locator("li.claim", has_text="$7.60").get_by_role("button", name="Wrong").tap()
    expect(pages.locator("li.claim", has_text="$7.60").locator(".outcome")).to_contain_text("Wrong owner")
    assert [found["id"] for found in Axe().run(page, "#pages").response["violations"]] == []
    assert not scrolls_sideways(page)

    page.goto(server.url)
    page.get_by_role("link", name="basket-wording").click()
    expect(pages).to_contain_text("Add to basket")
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
