"""Drafting with a model that fails, hangs or was never chosen."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from reviews.features.drafts import asking
from reviews.jobs.scheduling import claim_next
from reviews.jobs.sweeper import sweep
from reviews.jobs.working import work_on
from reviews.models import DraftJob, StoredDraft
from tests.features.drafts.test_dashboard import item, settings
from tests.support.drafts import CATCHING, GUARDING, wrote
from tests.support.jobs import go_silent
from tests.support.model_servers import HANG, Fail

SKELETON = "a draft is a skeleton"


def finished(job):
    job.refresh_from_db()
    return job.state, job.cause


@pytest.mark.parametrize(("answer", "cause"), [(Fail(401), "401"), (HANG, "no answer within 1 second")])
def test_a_model_that_fails_fails_the_job_and_is_not_asked_for_the_rest(
    run, work, backend, client, tester, monkeypatch, answer, cause
):
    monkeypatch.setenv("LOCALDOST_MODEL_TIMEOUT", "1")
    item(run, type="unit")
    backend.server.play(answer)
    job = asking.request_drafts(run, "tester").job
    work("reviews")
    state, told = finished(job)
    assert (state, cause in told, len(backend.server.requests)) == ("failed", True, 1), told
    assert [stored.draft.result for stored in StoredDraft.objects.all()] == ["failed"]
    client.force_login(tester)
    for url in (run.get_absolute_url(), reverse("run-drafts", args=[run.pk])):
        shown = client.get(url).text
        assert ("Drafting failed" in shown, cause in shown) == (True, True)

    settings(run, run_tests=False)
    backend.server.play(wrote(CATCHING), wrote(GUARDING, "tests/test_more.py"))
    again = asking.request_drafts(run, "tester").job
    work("reviews")
    assert finished(again) == ("done", "")
    assert [stored.draft.code for stored in StoredDraft.objects.all()] == [GUARDING, CATCHING]


def test_a_failure_to_draft_again_keeps_the_earlier_draft_and_is_still_a_failure(run, work, backend):
    settings(run, run_tests=False)
    asking.request_drafts(run, "tester")
    work("reviews")
    backend.server.play(Fail(401))
    job = asking.request_drafts(run, "tester", StoredDraft.objects.get().key).job
    work("reviews")
    state, cause = finished(job)
    assert (state, "401" in cause, cause.endswith("The earlier draft stays.")) == ("failed", True, True)
    assert StoredDraft.objects.get().draft.code == CATCHING


def test_writing_takes_no_test_worker_and_one_other_worker_for_a_watch(run, work, backend, client, tester):
    item(run, type="unit")
    first, second = (asking.request_drafts(run, "tester", key).job for key in ("own", ""))
    assert claim_next("tests") is None
    writing = claim_next("reviews")
    work("reviews")
    assert (writing[1], finished(second)[0]) == (first, "queued")

    backend.drafts = [wrote(CATCHING), wrote(GUARDING, "tests/test_more.py")]
    work_on(*writing)
    work("reviews")
    assert [(job.state, job.needs_sandbox) for job in DraftJob.objects.all()] == [("queued", True)] * 2
    assert len(backend.server.requests) == 2
    client.force_login(tester)
    shown = client.get(reverse("run-drafts", args=[run.pk])).text
    assert ("Not run yet" in shown, "Cannot run" in shown) == (True, False)


def test_changing_queues_costs_no_try(run, work, backend):
    job = asking.request_drafts(run, "tester").job
    work("reviews")
    for state in ("queued", "failed"):
        assert claim_next("tests")[1] == job
        go_silent(job)
        sweep()
        assert finished(job)[0] == state
    assert StoredDraft.objects.get().draft.code == CATCHING


@pytest.mark.slow
def test_a_repair_goes_back_to_the_other_queue(run, work, backend):
    backend.drafts = [wrote(CATCHING.replace("shop.cart", "shop.basket")), wrote(CATCHING)]
    job, calls = asking.request_drafts(run, "tester").job, []
    for queue in ("reviews", "tests", "reviews", "tests"):
        assert finished(job)[0] == "queued"
        work(queue)
        calls.append(len(backend.server.requests))
    draft = StoredDraft.objects.get().draft
    assert (calls, finished(job), draft.result, draft.repairs) == ([1, 1, 2, 2], ("done", ""), "catches", 1)


@pytest.mark.slow
def test_what_was_written_before_the_model_failed_is_run(run, work, backend):
    item(run, type="unit")
    backend.server.play(wrote(CATCHING), Fail(401))
    job = asking.request_drafts(run, "tester").job
    work("reviews", "tests")
    assert [stored.draft.result for stored in StoredDraft.objects.all()] == ["catches", "failed"]
    assert finished(job)[0] == "failed"


def test_the_pages_say_before_the_tap_what_a_draft_will_be(run, client, tester, admin, request):
    def shown(user):
        client.force_login(user)
        return [
            client.get(url).text for url in (run.get_absolute_url(), reverse("run-drafts", args=[run.pk]))
        ]

    item(run, type="unit")
    assert shown(tester)[0].count("No model: a skeleton") == 1
    for text in shown(tester):
        assert (SKELETON in text, "Ask an admin" in text, "then run" in text) == (True, True, False)
    assert all("Choose a model</a>" in text for text in shown(admin))
    request.getfixturevalue("backend")
    assert not any(SKELETON in text or "but not run" in text for text in shown(tester))
    assert "then run" in shown(tester)[1]
    settings(run, run_tests=False)
    assert all("written, but not run" in text for text in shown(tester))


def test_jobs_that_waited_during_the_upgrade_go_on_in_the_right_queue(run, work, backend):
    settings(run, run_tests=False)
    asking.request_drafts(run, "tester")
    work("reviews")
    key = StoredDraft.objects.get().key
    writing, running = (run.draft_jobs.create(key=key, only_runs=only) for only in (False, True))
    import_module("reviews.migrations.0013_draft_steps").place_unfinished_jobs(apps, None)
    assert (claim_next("reviews")[1], claim_next("tests")[1]) == (writing, running)
    assert DraftJob.objects.get(pk=running.pk).steps == {key: "run"}
