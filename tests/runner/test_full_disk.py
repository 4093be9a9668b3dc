import errno
import os
import shutil

import pytest

from reviews.engine.limits import MB
from tests.support.runner import logs, run_tests, verdicts

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bwrap")]

FILES = {"shop.py": "def save(): pass\n", "test_a.py": "import shop\ndef test_a(): shop.save()\n"}
NO_SPACE = {"shop.py": "def save(): raise OSError(28, 'No space left on device')\n"}


def with_free(monkeypatch, size):
    disk = os.statvfs_result((1, 1, 10**12, size, size, 0, 0, 0, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda path: disk)


def test_a_test_that_runs_out_of_space_is_not_blamed(repo, monkeypatch):
    with_free(monkeypatch, 100 * MB)
    run = run_tests(repo.change(FILES, NO_SPACE), "test_a.py")
    assert (verdicts(run), run.status) == ({"test_a.py": "not_run"}, "incomplete")
    assert "is full" in run.missing[0]


def test_the_same_words_on_a_roomy_disk_are_a_failure(repo, monkeypatch):
    with_free(monkeypatch, 100_000 * MB)
    assert verdicts(run := run_tests(repo.change(FILES, NO_SPACE), "test_a.py")) == {"test_a": "change"}, (
        logs(run)
    )


def test_a_checkout_that_does_not_fit_names_the_disk(repo, monkeypatch):
    def copytree(*args, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "copytree", copytree)
    assert "is full" in run_tests(repo.change(FILES, NO_SPACE), "test_a.py").missing[0]
