"""Checks that LOCALDOST_HOME and its database hold all of a frozen release. Django must be loaded first."""

import json
import re
import sqlite3
from collections import Counter
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.test import Client
from django.utils.dateparse import parse_datetime

from localdost.accounts.models import User
from localdost.backup import tables
from localdost.base.encrypted import EncryptedTextField
from reviews import models
from reviews.features.runs.evidence import assessed
from tests.access.test_every_url import every_url
from watches.models import GitHubConnection, Watch

# A release that drops or rewrites a stored column says so here, with where its values went.
MOVED = dict.fromkeys(
    (
        "reviews_announcement",
        "reviews_pendingpush",
        "watches_delivery",
        "reviews_draftjob.owes_answer",
        "reviews_outwardaction.owes_answer",
        "reviews_publication.attempts",
        "reviews_publication.due_at",
        "reviews_publication.error",
    ),
    "the outbox",
)
RENAMED = {"reviews_pulse": "reviews_workerheartbeat", "reviews_turn": "reviews_lastserved"}
# What was waiting before there was an outbox: each message's kind, key, payload, attempts and error.
WAITING = """
    SELECT 'signal', NULL, signal, 1, '' FROM reviews_announcement
    UNION ALL SELECT 'push', NULL, notification_id || ' ' || device_id, attempts, '' FROM reviews_pendingpush
    UNION ALL SELECT 'drafts_answer', NULL, id || '', 0, '' FROM reviews_draftjob
        WHERE replies AND owes_answer
    UNION ALL SELECT 'action_answer', id || '', id || '', 0, '' FROM reviews_outwardaction
        WHERE replies AND owes_answer
    UNION ALL SELECT 'event', link_id || ':' || nullif(key, ''), event, attempts, error FROM watches_delivery
    UNION ALL SELECT 'publication', run_id || '', '', attempts, error FROM reviews_publication
        WHERE due_at IS NOT NULL OR error != ''
"""
DOCUMENTS = {
    models.StoredReview: "review",
    models.Evidence: "entry",
    models.StoredDraft: "draft",
    models.EvalCandidate: "risk",
    models.TestJob: "trial_result",
    models.Walkthrough: "result",
}
ASK_GITHUB = ("github-connection", "api-repositories")


def our_models():
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.app_label not in tables.APPS_LEFT_OUT]


def empty_tables():
    return [model._meta.db_table for model in our_models() if not model._base_manager.exists()]


def addresses_that_open():
    """Each route with the ids of each row that it can name."""
    walkthroughs = list(models.StoredChapter.objects.values_list("walkthrough", "number"))
    pairs = {
        "file_id": list(models.StoredFile.objects.values_list("run", "pk")),
        "job_id": list(models.TestJob.objects.exclude(run=None).values_list("run", "pk")),
        "name": list(models.StoredArtifact.objects.values_list("run", "name")),
        "number": walkthroughs,
    }
    client, found = Client(headers={"Host": "localhost"}), []
    client.force_login(User.objects.get(username="owner"))
    for name, route in every_url():
        parts = re.findall(r"<\w+:(\w+)>", route)
        if name in ASK_GITHUB or route.startswith("^") or parts[:1] not in ([], ["pk"]):
            continue
        ids = [(pk,) for pk in range(1, 10)] if parts else [()]
        for values in pairs.get(parts[1], []) if parts[1:] else ids:
            address = "/" + re.sub(r"<.*?>", "{}", route).format(*values)
            if client.get(address).status_code == 200:
                found.append(address)
    return sorted(found)


def check_release(folder):
    known = json.loads(Path(folder, "known.json").read_text())
    check_values(Path(folder, "database.sql"))
    check_documents()
    check_secrets(known)
    check_addresses(known, Path(folder, "artifacts"))


def check_values(dump):
    frozen = sqlite3.connect(":memory:")
    frozen.executescript(dump.read_text())
    names = [name for (name,) in frozen.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    for table in names:
        if table.startswith(("auth_", "django_", "sqlite_")) or table in MOVED:
            continue
        for _, column, *_ in frozen.execute(f"PRAGMA table_info({table})").fetchall():
            if f"{table}.{column}" in MOVED:
                continue
            [key] = [row[1] for row in frozen.execute(f"PRAGMA table_info({table})") if row[5]]
            query = f'SELECT t."{key}", t."{column}" FROM {table} t'
            with connection.cursor() as cursor:
                cursor.execute(query.replace(f"FROM {table}", f"FROM {RENAMED.get(table, table)}"))
                now = dict(cursor.fetchall())
            for pk, value in frozen.execute(query):
                assert is_same(value, now[pk]), (table, column, pk, value, now[pk])
    if "reviews_announcement" in names:
        carried = models.OutboxMessage.objects.values_list("kind", "key", "payload", "attempts", "error")
        added = Counter(carried)
        added.subtract(frozen.execute(WAITING))
        # Migration 0015 asks for verdicts to be worked out again.
        assert {row[2] for row, number in added.items() if number} <= {"summary_outdated"}, added


def is_same(stored, read):
    """SQLite holds as text what a driver returns as an object."""
    if stored == read:
        return True
    if hasattr(read, "tzinfo"):
        return parse_datetime(stored) == read.replace(tzinfo=None)
    if hasattr(read, "isoformat") or hasattr(read, "hex"):
        return stored in (str(read), getattr(read, "hex", None))
    return str(stored).startswith(("[", "{")) and json.loads(stored) == json.loads(read)


def check_documents():
    """A parser that ignores a field which it no longer knows would lose it without a word."""
    for model, name in DOCUMENTS.items():
        for row in model.objects.exclude(document=""):
            parsed = getattr(row, name).model_dump(mode="json")
            check_within(json.loads(row.document), parsed, f"{model.__name__} {row.pk}")
    for run in models.Run.objects.all():
        assert assessed(run).verdict.state == run.verdict, run


def check_within(stored, parsed, place):
    if isinstance(stored, dict):
        for name, value in stored.items():
            check_within(value, parsed.get(name), f"{place}.{name}")
    elif isinstance(stored, list) and parsed is not None:
        for number, pair in enumerate(zip(stored, parsed, strict=True)):
            check_within(*pair, f"{place}[{number}]")
    else:
        assert stored == parsed, place


def check_secrets(known):
    for model in our_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, EncryptedTextField):
                assert all(model.objects.exclude(**{field.name: ""}).values_list(field.name, flat=True)), (
                    field
                )
    assert Watch.objects.get(name="Shop").variables == {"SHOP_PASSWORD": known["variable"]}
    assert GitHubConnection.objects.get().token
    assert User.objects.get(username="tester").check_password(known["password"])


def check_addresses(known, artifacts):
    pages = Client(headers={"Host": "localhost"})
    api = Client(headers={"Host": "localhost", "Authorization": f"Bearer {known['token']}"})
    assert pages.login(username="owner", password=known["password"])
    for address in known["addresses"]:
        is_api = address.startswith("/api/") and not address.endswith("/docs/")
        assert (api if is_api else pages).get(address).status_code == 200, address
    for file in artifacts.iterdir():
        run, _, name = file.name.partition("-")
        assert pages.get(f"/runs/{run}/artifacts/{name}").getvalue() == file.read_bytes()
