"""The programs and the room that reviews and test runs need."""

import shutil
import tempfile
from collections.abc import Iterator

from localdost.base.paths import home
from localdost.doctor import Check
from reviews.engine.limits import MB
from reviews.repos.git import Git, GitError
from reviews.runner.errors import Stopped
from reviews.runner.frameworks.browsers import system_program
from reviews.runner.sandbox.choose import choose_sandbox

TITLE = "This machine"
MIN_FREE_BYTES = 1000 * MB


def checks() -> Iterator[Check]:
    yield _git()
    yield _browser()
    yield _disk("temporary folder", tempfile.gettempdir())
    try:
        yield _disk("data folder", home())
    except OSError as error:
        yield Check("data folder", "broken", f"{error.filename}: {error.strerror}. Check LOCALDOST_HOME.")
    else:
        yield _sandbox()


def _git() -> Check:
    try:
        return Check("git", "ready", Git("/").line("--version"))
    except GitError as error:
        return Check("git", "broken", str(error))


def _sandbox() -> Check:
    try:
        return Check("sandbox", "ready", choose_sandbox().name)
    except Stopped as error:
        return Check("sandbox", "off", error.detail)


def _browser() -> Check:
    if program := system_program("chromium"):
        return Check("browser", "ready", program)
    return Check("browser", "off", "To compare pages, install Chromium or Chrome. A snap does not work.")


def _disk(name: str, folder: str) -> Check:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Check(name, "broken", f"{folder} cannot be written: {error.strerror}.")
    free = shutil.disk_usage(folder).free
    found = f"{folder} has {free // MB:,} MB free."
    if free < MIN_FREE_BYTES:
        return Check(name, "broken", f"{found} Make room for at least {MIN_FREE_BYTES // MB:,} MB.")
    return Check(name, "ready", found)
