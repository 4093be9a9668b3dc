from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from reviews.features.walkthroughs import jobs
from reviews.jobs.kinds import WALKTHROUGH
from reviews.jobs.sweeper import sweep
from reviews.jobs.working import work_now
from reviews.models import Walkthrough
from tests.support.model_servers import HANG
from tests.support.walkthroughs import GOOD_GUIDE


def test_a_finished_job_opens_once_for_the_person_who_asked(run, launch, client, owner, tester):
    job = launch(run)
    url = f"/walkthroughs/{job.pk}/job/"
    client.force_login(tester)
    assert client.get(url).status_code == 200
    client.force_login(owner)
    assert client.get(url, headers={"HX-Request": "true"})["HX-Redirect"] == job.get_absolute_url()
    assert "Sorting the lines" in client.get(url).text


def test_bad_orders_are_refused(run, client):
    for fields, reason in [
        ({"command": "rm"}, "There is no field"),
        ({"backend": "anthropic"}, "is not ready"),
        ({"backend": "magic"}, "There is no backend named"),
        ({"model": "--settings=x"}, "That is no model name"),
        ({"effort": "lots"}, "There is no effort level"),
    ]:
        response = client.post(f"/runs/{run.pk}/guide/", fields)
        assert (response.status_code, reason in response.text) == (400, True)
    assert not Walkthrough.objects.exists()


def test_only_an_admin_sends_code_to_a_backend_that_the_watch_does_not_use(
    run, ollama, owner, tester, client
):
    assert jobs.offered_backends(run.watch, owner) == ["rules", "ollama"]
    assert jobs.offered_backends(run.watch, tester) == ["rules"]
    client.force_login(tester)
    assert client.post(f"/runs/{run.pk}/tour/", {"backend": "ollama"}).status_code == 400
    run.watch.backend = "ollama"
    assert jobs.offered_backends(run.watch, tester) == ["rules", "ollama"]


def test_no_backend_is_contacted_or_started_until_it_is_chosen(run, client, ollama, programs, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama.url}/v1")
    connected = []
    ollama.verify_request = lambda *request: not connected.append(request)
    for name in ("claude", "codex"):
        (programs / name).write_text(f"#!/bin/sh\n: > {programs}/{name}.started\nexit 1\n")
        (programs / name).chmod(0o755)

    page = client.get(f"/runs/{run.pk}/tour/")
    assert len(page.context["backends"]) == 5
    assert (connected, list(programs.glob("*.started"))) == ([], [])

    refused = client.post(f"/runs/{run.pk}/tour/", {"backend": "codex-cli"})
    assert "codex login" in refused.context["error"]
    assert (connected, list(programs.glob("*.started"))) == ([], [programs / "codex.started"])


@pytest.mark.parametrize("answer", ["", {}])
def test_an_empty_answer_is_a_failed_job_that_says_why(run, launch, ollama, client, answer):
    ollama.play(answer)
    job = launch(run, backend="ollama")
    assert (job.state, job.document) == ("failed", "")
    assert "model" in job.error.lower()
    assert "No guide was written" in client.get(job.get_absolute_url(), follow=True).text


@pytest.mark.parametrize("reply", [GOOD_GUIDE, HANG], ids=["as it answers", "while it is silent"])
def test_cancelling_breaks_off_the_models_call(run, launch, ollama, reply):
    def answer(prompt):
        jobs.cancel(Walkthrough.objects.get())
        connections.close_all()
        return reply

    ollama.play(answer)
    job = launch(run, backend="ollama")
    assert (job.state, job.document, job.chapters.count()) == ("cancelled", "", 0)


def test_asking_twice_and_delivering_twice_make_one_guide(run, owner):
    job = jobs.start(run, owner, jobs.Order("guide"))
    assert jobs.start(run, owner, jobs.Order("guide")) == job
    work_now(WALKTHROUGH, job.pk)
    chapters = job.chapters.count()
    work_now(WALKTHROUGH, job.pk)
    assert job.chapters.count() == chapters > 0


def test_a_job_whose_worker_died_twice_fails(run, owner):
    jobs.start(run, owner, jobs.Order("tour"))
    Walkthrough.objects.update(state="running", claims=2, heartbeat_at=timezone.now() - timedelta(minutes=5))
    sweep()
    assert "The worker stopped" in Walkthrough.objects.get(state="failed").error
