"""The programs and the room that reviews and test runs need."""

import shutil
import tempfile
from collections.abc import Iterator

from localdost.base.paths import home
from localdost.doctor import Diagnosis
from reviews.engine.limits import MB
from reviews.repos.git import Git, GitError
from reviews.runner.downloads import PACKAGES, channel, downloaded
from reviews.runner.errors import Stopped
from reviews.runner.frameworks.browsers import system_program
from reviews.runner.sandbox.choose import choose_sandbox

TITLE = "This machine"
MIN_FREE_BYTES = 1000 * MB


def checks() -> Iterator[Diagnosis]:
    yield _git()
    yield _browser()
    yield _disk("temporary folder", tempfile.gettempdir())
    try:
        yield _disk("data folder", home())
    except OSError as error:
        yield Diagnosis("data folder", "broken", f"{error.filename}: {error.strerror}. Check LOCALDOST_HOME.")
    else:
        yield _sandbox()
        yield _downloads()


def _git() -> Diagnosis:
    try:
        return Diagnosis("git", "ready", Git("/").line("--version"))
    except GitError as error:
        return Diagnosis("git", "broken", str(error))


def _sandbox() -> Diagnosis:
    try:
        return Diagnosis("sandbox", "ready", choose_sandbox().name)
    except Stopped as error:
        return Diagnosis("sandbox", "off", error.detail)


def _downloads() -> Diagnosis:
    kept = ", ".join(f"{name} {one.version}" for name in PACKAGES for one in downloaded(name)) or "none"
    if not channel():
        return Diagnosis("downloads", "off", f"LOCALDOST_DOWNLOADS turns them off. Downloaded: {kept}.")
    return Diagnosis("downloads", "ready", f"Runtimes and services are fetched if missing. So far: {kept}.")


def _browser() -> Diagnosis:
    if program := system_program("chromium"):
        return Diagnosis("browser", "ready", program)
    return Diagnosis("browser", "off", "To compare pages, install Chromium or Chrome. A snap does not work.")


def _disk(name: str, folder: str) -> Diagnosis:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Diagnosis(name, "broken", f"{folder} cannot be written: {error.strerror}.")
    free = shutil.disk_usage(folder).free
    found = f"{folder} has {free // MB:,} MB free."
    if free < MIN_FREE_BYTES:
        return Diagnosis(name, "broken", f"{found} Make room for at least {MIN_FREE_BYTES // MB:,} MB.")
    return Diagnosis(name, "ready", found)
