import logging
import os
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from localdost.base.logs import RedactingFormatter
from localdost.server.startup import prepare_queues
from reviews.engine.redact import redact
from reviews.models import Run, WorkerHeartbeat


def test_health_tells_a_stopped_worker_from_a_stopped_database(client, work):
    prepare_queues()
    work("reviews", "chores")
    assert client.get("/health/worker").status_code == 503
    work("tests")
    assert [client.get(url).status_code for url in ("/health", "/health/worker")] == [200, 200]
    WorkerHeartbeat.objects.filter(queue="reviews").update(at=timezone.now() - timedelta(minutes=4))
    assert [client.get(url).status_code for url in ("/health", "/health/worker")] == [200, 503]

    def gone(*query):
        raise OperationalError("no route to the database's host")

    with connection.execute_wrapper(gone):
        answer = client.get("/health")
    assert (answer.status_code, answer.json()) == (503, {"status": "no database"})


@pytest.mark.parametrize(("blocks", "inodes", "status"), [(9999, 5, 200), (3, 5, 503), (9999, 0, 503)])
def test_health_fails_on_a_full_disk(client, db, monkeypatch, blocks, inodes, status):
    disk = os.statvfs_result((4096, 4096, 10**6, blocks, blocks, 100, inodes, inodes, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda path: disk)
    answer = client.get("/health")
    assert (answer.status_code, answer.json()["status"]) == (status, "ok" if status == 200 else "disk full")


def test_metrics_need_their_own_token(client, owner, queued, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.LOCALDOST_METRICS_TOKEN = "right"
    client.force_login(owner)
    for header in ("", "Bearer wrong", "Bearer ", "Basic right", "Bearer räd"):
        assert client.get("/metrics", headers={"Authorization": header}).status_code == 401

    Run.objects.update(created_at=timezone.now() - timedelta(hours=1))
    text = client.get("/metrics", headers={"Authorization": "Bearer right"}).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert (values["localdost_runs", "queued"], values["localdost_runs", "failed"]) == (1, 0)
    assert values["localdost_longest_wait_seconds", "reviews"] >= 3600
    assert values["localdost_longest_wait_seconds", "tests"] == values["localdost_worker_up", "tests"] == 0


def test_a_worker_s_log_names_the_run(queued, repo, work, caplog):
    caplog.handler.setFormatter(RedactingFormatter(redact))
    shutil.rmtree(repo.path)
    work()
    logging.getLogger("reviews").warning("Afterwards.")
    assert f" run={queued.pk}: Run {queued.pk} failed: " in caplog.text
    assert "WARNING reviews: Afterwards." in caplog.text


def test_the_deployment_check_is_clean_behind_https(monkeypatch, pytestconfig):
    monkeypatch.setenv("LOCALDOST_URL", "https://qa.example.com")
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert "no issues" in done.stdout, done.stderr
