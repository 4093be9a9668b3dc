"""Artifacts in a bucket, through the real SDK."""

import os
import random
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from localdost.accounts.models import User
from localdost.backup.restoring import restore_backup
from localdost.backup.saving import save_backup
from localdost.base import storage
from localdost.base.errors import SetupError
from reviews.engine.errors import InputError
from reviews.features.operations import retention
from reviews.features.runs import artifacts
from reviews.features.watches.service import remove_watch
from tests.isolation import nowhere
from tests.support.bucket import bucket, keys_in  # noqa: F401
from watches.models import Watch

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bucket")]
VIDEO = random.Random(0).randbytes(9_000_000)  # large enough to be uploaded in parts


@pytest.fixture
def store(request):
    return request.getfixturevalue("bucket")


def keep(run, name, content=b"pixels"):
    return artifacts.keep(run, name, ContentFile(content))


def forget_rows():
    """As on a new machine: no signal tells the store."""
    for model in (Watch, User):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("reviews.features.runs.receivers._delete", lambda name: None)
            model.objects.all().delete()


def test_a_file_is_served_whole_and_in_ranges_and_goes_with_its_watch(run, store, tester, client, home):
    address = keep(run, "video.webm", VIDEO).get_absolute_url()
    assert keys_in(store) == [f"qa/{run.pk}-video.webm"]
    client.force_login(tester)
    whole = client.get(address)
    assert (whole.getvalue() == VIDEO, whole["Content-Length"]) == (True, "9000000")

    asked = []
    store.meta.client.meta.events.register(
        "before-send.s3.GetObject", lambda request, **_: asked.append(request.headers["Range"])
    )
    for header, expected in (("8000000-8000009", VIDEO[8_000_000:][:10]), ("-5", VIDEO[-5:])):
        part = client.get(address, headers={"Range": f"bytes={header}"})
        assert (part.status_code, part.content) == (206, expected)
    assert asked == [b"bytes=8000000-", b"bytes=8999995-"]
    assert client.get(keep(run, "empty.txt", b"").get_absolute_url()).getvalue() == b""

    store.Object(f"qa/{run.pk}-video.webm").delete()
    assert client.get(address).status_code == 404
    remove_watch(run.watch)
    assert (keys_in(store), (home / "artifacts").exists()) == ([], False)


def test_the_size_limit_retention_and_metrics_hold(run, store, client, settings, monkeypatch):
    monkeypatch.setattr(artifacts, "MAX_STORE_BYTES", 12)
    for name in "abc":
        keep(run, f"{name}.png")
    assert keys_in(store) == [f"qa/{run.pk}-{name}.png" for name in "bc"]
    settings.LOCALDOST_METRICS_TOKEN = "word"
    assert "artifact_bytes 12.0" in client.get("/metrics", headers={"Authorization": "Bearer word"}).text

    now = timezone.now()
    type(run).objects.update(created_at=now - timedelta(days=91))
    run.watch.subjects.update(closed_at=now)
    store.Object(f"qa/{run.pk}-b.png").delete()
    retention.trim()
    assert [artifact.name for artifact in run.artifacts.all()] == ["c.png"]
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=91))
    retention.trim()
    assert (run.artifacts.count(), keys_in(store)) == (0, [])


def test_a_backup_moves_artifacts_from_a_bucket_to_a_folder_and_back(run, store, settings, tmp_path):
    name = keep(run, "video.webm", VIDEO).location
    store.put_object(Key="qa/2024-budget.pdf", Body=b"somebody else's")
    backup = tmp_path / "backup.zip"
    assert save_backup(backup) == 0
    assert [entry for entry in ZipFile(backup).namelist() if "artifacts/" in entry] == [
        f"files/artifacts/{name}"
    ]

    keep(run, "later.png")
    store.Object(f"qa/{name}").delete()
    restore_backup(backup, replace=True)
    assert keys_in(store) == sorted(["qa/2024-budget.pdf", f"qa/{name}"])
    assert store.Object(f"qa/{name}").get()["Body"].read() == VIDEO

    forget_rows()
    settings.LOCALDOST_ARTIFACTS = str(tmp_path / "shared")
    restore_backup(backup, replace=False)
    assert (tmp_path / "shared" / name).read_bytes() == VIDEO


def test_a_restore_takes_over_its_own_bucket_and_overwrites_no_other(run, store, tmp_path):
    key = f"qa/{keep(run, 'cart.png').location}"
    save_backup(backup := tmp_path / "backup.zip")
    forget_rows()
    store.put_object(Key=key, Body=b"theirs")
    with pytest.raises(InputError, match="not this server's"):
        restore_backup(backup, replace=True)
    store.put_object(Key=key, Body=b"pixels")
    assert restore_backup(backup, replace=False) is None


def test_a_store_that_is_down_is_said_to_be_and_loses_no_row(run, tester, client, tmp_path, monkeypatch):
    kept = keep(run, "cart.png")
    save_backup(backup := tmp_path / "backup.zip")
    type(run).objects.update(created_at=timezone.now() - timedelta(days=91))
    run.watch.subjects.update(closed_at=timezone.now())
    monkeypatch.setenv("AWS_ENDPOINT_URL", nowhere)
    storage._storage_at.cache_clear()
    client.force_login(tester)

    assert client.get(kept.get_absolute_url()).status_code == 503
    for attempt in (lambda: keep(run, "new.png"), retention.trim):
        with pytest.raises(OSError, match="Could not connect"):
            attempt()
    for attempt in (lambda: save_backup(tmp_path / "next.zip"), lambda: restore_backup(backup, True)):
        with pytest.raises((InputError, SetupError), match="Could not connect"):
            attempt()
    assert (list(run.artifacts.all()), os.path.exists(tmp_path / "next.zip")) == ([kept], False)


def test_a_bucket_that_is_not_there_is_noticed(run, settings, tmp_path):
    keep(run, "cart.png")
    settings.LOCALDOST_ARTIFACTS = "s3://misspelt"
    with pytest.raises(SetupError, match="NoSuchBucket"):
        storage.check_store()
    assert save_backup(tmp_path / "backup.zip") == 1


def test_the_sdk_is_never_left_to_find_its_own_keys_or_region(store, monkeypatch):
    from botocore.configprovider import SmartDefaultsConfigStoreFactory as Defaults

    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
    monkeypatch.setattr(Defaults, "resolve_auto_mode", lambda *args: pytest.fail("It looked for a region"))
    monkeypatch.setattr(
        "botocore.credentials.create_credential_resolver", lambda *a, **k: pytest.fail("Keys")
    )
    storage._storage_at.cache_clear()
    storage.check_store()

    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    storage._storage_at.cache_clear()
    with pytest.raises(SetupError, match="AWS_SECRET_ACCESS_KEY"):
        storage.storage()


def test_the_commands_take_the_bucket_from_the_environment(store, localdost, home, tmp_path, pytestconfig):
    release, there = (
        pytestconfig.rootpath / "tests/releases/0.1.0",
        {"LOCALDOST_ARTIFACTS": "s3://team-files"},
    )
    localdost("restore", release / "backup.zip", env=there, check=True)
    assert (keys_in(store), (home / "artifacts").exists()) == (
        sorted(os.listdir(release / "artifacts")),
        False,
    )
    assert localdost("backup", tmp_path / "whole.zip", env=there).stderr == ""
    assert "Set LOCALDOST_ARTIFACTS as for serve" in localdost("backup", tmp_path / "forgot.zip").stderr
