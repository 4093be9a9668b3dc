import json
import stat
import threading
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.db import connection

from localdost.accounts.models import User
from localdost.backup import tables
from localdost.backup.archive import MANIFEST
from localdost.backup.restoring import STAGING, restore_backup
from localdost.backup.saving import save_backup
from reviews.engine.errors import InputError
from reviews.features.checklist.service import mark_tested
from reviews.features.runs.artifacts import keep
from reviews.features.runs.evidence import assessed
from reviews.models import Run
from watches.models import Watch


def every_row():
    models = tables.saved_models(tables.applied_migrations())
    return {model._meta.db_table: list(tables.dump(model)) for model in models}


def altered(backup, entries):
    """A copy with these entries in place of its own."""
    copy = backup.with_name("altered.zip")
    with ZipFile(backup) as source, ZipFile(copy, "w") as target:
        for name, data in ({name: source.read(name) for name in source.namelist()} | entries).items():
            target.writestr(name, data)
    return copy


@pytest.fixture
def backup(run, tester, tmp_path):
    run.watch.credentials = "reader:a-made-up-password"
    run.watch.save()
    mark_tested(run, assessed(run).what_to_test[0].key, "failed", tester, "Sold 9 of 3 – größer")
    keep(run, "cart.png", ContentFile(b"pixels"))
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def empty_backup(owner, tmp_path):
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_every_row_key_and_artifact_comes_back_in_another_folder(backup, run, tmp_path, monkeypatch):
    before = every_row()
    Watch.objects.all().delete()
    User.objects.all().delete()
    monkeypatch.setenv("LOCALDOST_HOME", str(elsewhere := tmp_path / "elsewhere"))

    assert restore_backup(backup, replace=False) is None

    assert every_row() == before
    assert Watch.objects.get().credentials == "reader:a-made-up-password"
    assert "größer" in Run.objects.get().evidence.get(kind="tick").entry.note
    assert (elsewhere / "artifacts" / f"{run.pk}-cart.png").read_bytes() == b"pixels"
    assert stat.S_IMODE((elsewhere / "keys/encryption").stat().st_mode) == 0o600
    assert User.objects.create_user("newcomer").pk > json.loads(before["accounts_user"][-1])["id"]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert b"a-made-up-password" not in ZipFile(backup).read("tables/watches_watch.jsonl")


def test_data_is_replaced_only_when_asked_and_is_saved_first(empty_backup):
    User.objects.create_user("later")
    with pytest.raises(InputError, match="--replace"):
        restore_backup(empty_backup, replace=False)
    assert User.objects.count() == 2

    earlier = restore_backup(empty_backup, replace=True)

    assert User.objects.get().username == "owner"
    assert b'"later"' in ZipFile(earlier).read("tables/accounts_user.jsonl")


def test_a_key_alone_is_data_too(empty_backup, home):
    User.objects.all().delete()
    (home / "keys").mkdir(exist_ok=True)
    (home / "keys/encryption").write_text("ours")
    with pytest.raises(InputError, match="--replace"):
        restore_backup(altered(empty_backup, {"files/keys/encryption": "theirs"}), replace=False)
    assert (home / "keys/encryption").read_text() == "ours"


def test_a_backup_that_fails_halfway_leaves_the_data_as_it_was(empty_backup):
    before = every_row()
    with pytest.raises(InputError, match="damaged"):
        restore_backup(altered(empty_backup, {"tables/reviews_run.jsonl": '{"id": 1'}), replace=True)
    assert every_row() == before


def test_what_is_no_backup_of_ours_is_refused(empty_backup, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(empty_backup.read_bytes()[:-200])
    newer = altered(empty_backup, {MANIFEST: json.dumps({"migrations": [["reviews", "9999_later"]]})})
    for path, cause in ((cut, "damaged"), (tmp_path / "absent", "No such file"), (newer, "newer localdost")):
        with pytest.raises(InputError, match=cause):
            restore_backup(path, replace=True)
    assert User.objects.count() == 1


def test_links_are_not_followed_and_an_archive_writes_nowhere_else(owner, home, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "kept").write_text("untouched")
    (home / "demo-shop").mkdir(parents=True)
    (home / "demo-shop/.venv").symlink_to(outside)
    (home / "demo-shop/link").symlink_to(outside / "kept")
    save_backup(backup := tmp_path / "backup.zip")
    assert not [name for name in ZipFile(backup).namelist() if "demo-shop" in name]

    names = ("../outside/kept", "keys/../../outside/kept", f"{outside}/kept", "localdost.sqlite3", "keys")
    for name in (
        *names,
        "demo-shop/.venv/kept",
        "demo-shop/link",
        "artifacts/../keys/django",
        "artifacts/..\\kept",
    ):
        with pytest.raises(InputError, match="never saves"):
            restore_backup(altered(backup, {f"files/{name}": "changed"}), replace=True)
    assert [path.read_text() for path in outside.iterdir()] == ["untouched"]


def test_an_earlier_file_is_never_overwritten(empty_backup):
    with pytest.raises(InputError, match="exists already"):
        save_backup(empty_backup)


def test_the_server_writes_during_a_backup_which_sees_one_moment(owner):
    def write():
        User.objects.create_user("meanwhile")
        connection.close()

    with tables.snapshot():
        before = list(tables.dump(User))
        (writer := threading.Thread(target=write)).start()
        writer.join()
        assert list(tables.dump(User)) == before
    assert User.objects.count() == 2


def test_an_earlier_release_s_backup_is_migrated(owner, tmp_path):
    with tables.replacing_tables([("accounts", "0001_initial")]):
        User.objects.bulk_create([User(username="early")])
    save_backup(tmp_path / "early.zip")
    assert "tables/reviews_run.jsonl" not in ZipFile(tmp_path / "early.zip").namelist()

    restore_backup(tmp_path / "early.zip", replace=True)

    assert (User.objects.get().username, User.objects.get().tokens.count()) == ("early", 0)
    assert Run.objects.count() == 0


def test_what_a_killed_restore_unpacked_is_removed_by_the_next(empty_backup, home):
    (home / f"{STAGING}killed").mkdir()
    (home / f"{STAGING}killed/0").write_text("a key")
    restore_backup(empty_backup, replace=True)
    assert not list(home.glob(f"{STAGING}*"))
