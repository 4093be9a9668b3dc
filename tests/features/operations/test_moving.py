"""Through the commands, as an operator moves a server from SQLite to PostgreSQL on another machine."""

import json
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from tests.support.postgres import running_postgres

pytestmark = pytest.mark.slow


def rows(backup):
    with ZipFile(backup) as archive:
        names = (name for name in archive.namelist() if name.startswith("tables/"))
        return {name: [json.loads(line) for line in archive.open(name)] for name in names}


def test_a_live_sqlite_server_moves_into_postgres(serve, localdost, home, tmp_path):
    server = serve("--demo", "--no-worker")
    saved = localdost("backup", tmp_path)
    assert saved.returncode == 0, saved.stderr
    backup = saved.stdout.strip()
    assert "Stop it first" in localdost("restore", backup, "--replace").stderr
    assert json.load(urlopen(f"{server.url}/health")) == {"status": "ok"}
    server.stop()
    shutil.rmtree(home)

    with running_postgres() as url:
        there = {"DATABASE_URL": url, "LOCALDOST_HOME": str(tmp_path / "there")}
        restored = localdost("restore", backup, env=there)
        assert "Restored 3 runs" in restored.stdout, restored.stderr
        localdost("backup", tmp_path / "again.zip", env=there, check=True)
        reviewed = localdost("demo", env=there)

    expected = rows(backup)
    expected["tables/watches_watch.jsonl"][0]["location"] = str(tmp_path / "there/demo-shop")
    assert rows(tmp_path / "again.zip") == expected
    assert (tmp_path / "there/demo-shop/.venv").resolve().samefile(sys.prefix)
    assert reviewed.stdout.count("failed") >= 2, reviewed.stdout + reviewed.stderr
    assert "incomplete" not in reviewed.stdout


def test_a_folder_with_no_data_is_not_backed_up(localdost, tmp_path):
    done = localdost("backup", tmp_path / "nothing.zip")
    assert (done.returncode, "There is no data" in done.stderr) == (2, True)
    assert not (tmp_path / "nothing.zip").exists()


def test_a_machine_that_is_set_up_unlike_the_others_is_kept_out(
    serve, localdost, home, tmp_path, monkeypatch
):
    with running_postgres() as url:
        monkeypatch.setenv("DATABASE_URL", url)
        server, there = serve("--no-worker"), {"LOCALDOST_HOME": str(tmp_path / "there")}
        assert {"django", "encryption", "vapid"} <= {path.name for path in (home / "keys").iterdir()}
        assert "Copy the keys folder" in localdost("worker", env=there, timeout=120).stderr
        assert "differ in their keys" in localdost("doctor", env=there | {"COLUMNS": "999"}).stdout

        shutil.copytree(home / "keys", tmp_path / "there/keys", dirs_exist_ok=True)
        own_store = there | {"LOCALDOST_ARTIFACTS": str(tmp_path / "store")}
        assert "differ in LOCALDOST_ARTIFACTS" in localdost("worker", env=own_store, timeout=120).stderr

        backup = Path(localdost("backup", tmp_path / "new/folder").stdout.strip())
        assert backup.parent == tmp_path / "new/folder"
        assert "on another machine" in localdost("restore", backup, "--replace", env=there).stderr
        monkeypatch.setenv("LOCALDOST_HOME", there["LOCALDOST_HOME"])
        serve("--no-worker").stop()
        server.stop()
