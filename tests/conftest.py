import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from reviews.repos.facts_cache import open_facts
from tests.support.repos import Repo

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "localdost-home"
    monkeypatch.setenv("LOCALDOST_HOME", str(folder))
    return folder


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def facts():
    with open_facts() as store:
        yield store


@pytest.fixture
def localdost():
    """Runs the installed command as its own process."""

    def run(*args, cwd=None, env=None, **kwargs):
        command = [Path(sys.executable).with_name("localdost"), *map(str, args)]
        environment = os.environ | (env or {})
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, **kwargs)

    return run


@pytest.fixture(scope="session")
def program():
    """The path of a program on PATH; skips the test when there is none."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr[-1]}"
    return report
