"""The data of every earlier release opens whole. freeze.py makes each folder here."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.postgres import running_postgres

HERE = Path(__file__).parent
OPEN = """
import sys
from localdost.server.startup import prepare_database
prepare_database()
from tests.releases.opening import check_release
check_release(sys.argv[1])
"""

pytestmark = pytest.mark.parametrize(
    "release", sorted(path.parent for path in HERE.glob("*/known.json")), ids=lambda path: path.name
)


def check_it_opens(release, **variables):
    """In a process of its own, which starts as a server does."""
    done = subprocess.run(
        [sys.executable, "-c", OPEN, release],
        cwd=HERE.parents[1],
        env=os.environ | {"LOCALDOST_API_READS": "10000"} | variables,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


def test_its_data_folder_opens(release, home):
    for name in ("keys", "artifacts"):
        shutil.copytree(release / name, home / name)
    with closing(sqlite3.connect(home / "localdost.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text())
    check_it_opens(release)


@pytest.mark.slow
def test_its_backup_opens(release, localdost):
    localdost("restore", release / "backup.zip", check=True)
    check_it_opens(release)


@pytest.mark.slow
def test_its_backup_opens_in_postgres(release, localdost):
    with running_postgres() as url:
        localdost("restore", release / "backup.zip", env={"DATABASE_URL": url}, check=True)
        check_it_opens(release, DATABASE_URL=url)
