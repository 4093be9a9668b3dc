import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.engine.setup.writing import parse_config
from reviews.features.tests import trial_working, trials
from reviews.jobs.kinds import TRIAL
from reviews.jobs.scheduling import claim_next
from reviews.jobs.sweeper import sweep
from reviews.jobs.trials import queue_first_trial
from reviews.jobs.working import work_on
from reviews.models import OutboxMessage, Run, Subject, TestJob
from tests.support.api import api_as
from tests.support.browser import phone_of, scrolls_sideways  # noqa: F401
from tests.support.model_servers import ModelServer
from tests.support.setups import NEEDS_A_FOLDER, commit_project, mends
from tests.support.testruns import HARMLESS_EDIT
from watches.models import Watch


def test_a_new_watch_is_tried_with_no_run_and_tells_nobody(repo, owner, tester, work, client):
    repo.commit({"README.md": "No tests\n"})
    watch = api_as(owner).post("/api/v1/watches/", {"location": str(repo.path)}, format="json").json()["id"]
    address, as_tester = f"/api/v1/watches/{watch}/tests/trial/", api_as(tester)
    assert as_tester.get(address).json()["state"] == "queued"
    work("tests")
    assert as_tester.get(address).json()["status"] == "No tests were found"
    assert as_tester.get(f"{address}result/").json()["config"] == ""
    assert "suites" in api_as(owner).get(f"{address}result/").json()["config"]
    assert not any(model.objects.exists() for model in (Run, Subject, OutboxMessage))
    client.force_login(tester)
    page = client.get(f"/watches/{watch}/").text
    assert "No tests were found" in page
    assert "Try again" not in page


def test_a_watch_that_runs_no_tests_is_not_tried(shop):
    shop.run_tests = False
    queue_first_trial(shop)
    assert not shop.own_jobs.exists()


def test_a_faulty_review_yml_shows_on_the_watchs_page(shop, repo, push, work, client, owner):
    repo.commit({".localdost/review.yml": "suits: []\n"})
    push(HARMLESS_EDIT)
    trials.request(shop, "owner")
    work("tests")
    client.force_login(owner)
    assert "review.yml line 1: unknown key" in client.get(shop.get_absolute_url()).text


def test_it_gives_way_to_a_reviews_tests(shop, push, monkeypatch):
    trial, run = trials.request(shop, "owner"), push(HARMLESS_EDIT)

    def until_tests_wait(job, monitor):
        TestJob.objects.create(run=run, created_at=timezone.now() - timedelta(minutes=1))
        assert monitor.ended.wait(30)

    monkeypatch.setattr(trial_working, "run", until_tests_wait)
    work_on(*claim_next("tests"))
    assert [claim_next("tests")[1].run_id for _ in range(2)] == [run.pk, None]
    assert TRIAL.running().get() == trial


def test_it_is_asked_once_outlives_a_worker_and_can_be_cancelled(shop):
    job = trials.request(shop, "owner")
    assert trials.request(shop, "owner") == job
    claim_next("tests")
    shop.own_jobs.update(heartbeat_at=timezone.now() - timedelta(minutes=5))
    sweep()
    assert shop.own_jobs.get().state == "queued"
    trials.cancel(shop, "owner")
    assert shop.own_jobs.get().state == "cancelled"


def test_a_repair_needs_a_model_and_a_broken_trial(shop, owner):
    def refusal():
        address = f"/api/v1/watches/{shop.pk}/tests/trial/"
        return api_as(owner).post(address, {"repair": True}, format="json").json()["detail"]

    assert "needs a model" in refusal()
    Watch.objects.update(backend="ollama")
    assert "no suite that a model could repair" in refusal()


@pytest.mark.slow
def test_a_broken_setup_is_seen_repaired_and_committed_on_a_phone(
    repo,
    owner,
    tester,
    work,
    phone_of,  # noqa: F811
    monkeypatch,
    tmp_path,
):
    commit_project(repo, NEEDS_A_FOLDER | {"Procfile": "web: python -m http.server $PORT --bind 127.0.0.1\n"})

    def look(page, text):
        page.get_by_text(text).first.wait_for()
        page.screenshot(path=tmp_path / f"{len(list(tmp_path.glob('*.png')))}.png", full_page=True)
        assert not scrolls_sideways(page)
        assert not page.errors

    page = phone_of(owner, "/watches/add/")
    page.locator("[name=location]").fill(str(repo.path))
    page.get_by_role("button", name="Watch this repository").click()
    look(page, "Waiting for a test worker")
    # Its tests fail if a model's commands and the variables ever meet.
    variables = json.dumps({"SHOP_KEY": "hunter2"})
    Watch.objects.update(backend="ollama", model="tiny", trusted=True, test_variables=variables)
    work("tests")
    look(page, "FileNotFoundError")
    watch = Watch.objects.get()
    seen = phone_of(tester, watch.get_absolute_url())
    look(seen, "An admin can read the log")
    assert not seen.locator("#setup button, #setup details").count()

    page.get_by_role("button", name="Repair with the model").click()
    look(page, "Waiting for a test worker")
    with ModelServer() as model:
        monkeypatch.setenv("OLLAMA_HOST", model.url)
        monkeypatch.setenv("LOCALDOST_MODEL_PRICE", "1/1")
        model.play(mends(build=["mkdir -p data"]))
        with ThreadPoolExecutor(1) as worker:  # Playwright holds this thread's event loop
            worker.submit(work, "tests").result()
    look(page, "With this change 2 tests pass")
    assert watch.own_jobs.last().cost_usd > 0
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    text = download.value.path().read_text()
    assert parse_config(text).app

    repo.commit({".localdost/review.yml": text})
    Watch.objects.update(test_variables="")
    page.get_by_role("button", name="Try again").click()
    look(page, "Waiting for a test worker")
    work("tests")
    look(page, "The setup works")
    page.get_by_role("link", name="Edit and try").click()
    look(page, "Run this setup")
