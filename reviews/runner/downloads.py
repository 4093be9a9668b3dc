"""Runtimes and services that this machine lacks, downloaded once. A finished one never changes."""

import fcntl
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from localdost.base.paths import home
from reviews.repos.scratch import remove_tree, removed_if_killed

if TYPE_CHECKING:
    from reviews.runner.context import RunContext

POLL_SECONDS = 0.1
RETRY_SECONDS = 30 * 60
MAX_IDLE_SECONDS = 30 * 86_400


class Package(NamedTuple):
    names: tuple[str, ...]  # in the channel; all are taken at one version
    usual: str  # where any version will do, the nearest to this is taken


# Nothing else is ever downloaded: a repository chooses only among their versions.
PACKAGES = {
    "Python": Package(("python",), "3.13"),
    "Node": Package(("nodejs",), "24"),
    "Go": Package(("go-nocgo",), "2"),  # the newest; go-cgo would bring a compiler of its own
    "PostgreSQL": Package(("postgresql",), "17"),
    "MySQL": Package(("mysql-server", "mysql-client"), "8.0"),
    "MongoDB": Package(("mongodb",), "7.0"),
    "Redis": Package(("redis-server",), "7.4"),
}


class Download(NamedTuple):
    prefix: str
    version: str


class NotDownloaded(Exception):
    """Its message is a sentence that is safe to publish."""


def channel() -> str:
    """Empty when downloads are off."""
    if os.environ.get("LOCALDOST_DOWNLOADS", "").strip().lower() in ("off", "0", "false", "no"):
        return ""
    return os.environ.get("LOCALDOST_CONDA_CHANNEL", "").strip() or "conda-forge"


def downloaded(name: str) -> list[Download]:
    """The newest first."""
    found = [Download(str(path), path.name.partition("-")[2]) for path in _root().glob(f"{name}-*")]
    whole = [one for one in found if re.fullmatch(r"\d+(?:\.\d+)*", one.version)]
    return sorted(whole, key=lambda one: Version(one.version), reverse=True)


def prefix_of(path: str) -> str | None:
    """The download that holds this file, if one does."""
    root = _root()
    return next((str(folder) for folder in Path(path).parents if folder.parent == root), None)


def keep(path: str) -> None:
    """Marks the download that holds this file as used."""
    if prefix := prefix_of(path):
        os.utime(prefix)


def download(context: "RunContext", name: str, versions: str = "", near: str = "") -> Download:
    """Of the versions in that range, the one nearest to `near`. Raises NotDownloaded."""
    request = (name, versions, near or PACKAGES[name].usual)
    record = _root() / "requests" / hashlib.sha256(repr((channel(), request)).encode()).hexdigest()[:24]
    if known := _recall(name, record):
        return known
    if not channel():
        raise NotDownloaded("Downloads are turned off.")
    seconds = context.options.limits.install_seconds
    deadline = time.monotonic() + seconds

    def pause() -> None:
        context.check_cancelled()
        if time.monotonic() > deadline:
            raise NotDownloaded(f"The download of {name} did not finish within {seconds:g} seconds.")
        time.sleep(POLL_SECONDS)

    with _lock(pause):
        if known := _recall(name, record):  # another run has just asked for the same
            return known
        _prune()
        record.parent.mkdir(exist_ok=True)
        try:
            version = _run(context, request, pause)
        except NotDownloaded as error:
            with suppress(OSError):  # the disk may be full
                record.write_text(str(error))
            raise
        record.write_text(version)
    return Download(str(_root() / f"{name}-{version}"), version)


def _root() -> Path:
    return Path(os.path.realpath(home("runtimes")))


def _recall(name: str, record: Path) -> Download | None:
    """A record holds the version that answered the request, or why none did."""
    try:
        answer, age = record.read_text(), time.time() - record.stat().st_mtime
    except OSError:
        return None
    if answer.endswith(".") and age < RETRY_SECONDS:
        raise NotDownloaded(answer)
    return next((one for one in downloaded(name) if one.version == answer), None)


@contextmanager
def _lock(pause: Callable[[], None]) -> Iterator[None]:
    _root().mkdir(mode=0o700, exist_ok=True)
    with open(_root() / "lock", "w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                pause()
        yield


def _run(context: "RunContext", request: tuple[str, str, str], pause: Callable[[], None]) -> str:
    """In a process of its own, which can be ended at any moment."""
    name = request[0]
    staging = Path(tempfile.mkdtemp(prefix="partial-", dir=_root()))
    chosen, version = staging / "version", ""
    command = [sys.executable, "-m", "reviews.runner.conda", str(staging), *request]
    with removed_if_killed(str(staging)), tempfile.TemporaryFile("w+", errors="replace") as output:
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, cwd="/", umask=0o022
        )
        try:
            has_ended = False
            while not has_ended:
                pause()
                has_ended = child.poll() is not None
                if not version and chosen.exists() and (version := chosen.read_text()):
                    context.say(f"Downloading {name} {version}")
        finally:
            child.kill()
            child.communicate()
            remove_tree(str(staging))
        output.seek(0)
        # A mirror's address may hold a password.
        words = re.sub(r"\w+://\S+(?<![)'])", "the channel", " ".join(output.read().split()))
    if child.returncode:
        context.log(words)
        cause = words.rpartition("Caused by: ")[2][-200:].rstrip(".") or "it was ended"
        raise NotDownloaded(f"The download of {name} failed: {cause}.")
    return version


def _prune() -> None:
    """Runs under the lock, so any partial download is a dead run's."""
    for path in (one.prefix for name in PACKAGES for one in downloaded(name)):
        if time.time() - os.stat(path).st_mtime > MAX_IDLE_SECONDS:
            os.rename(path, tempfile.mkdtemp(prefix="partial-", dir=_root()))
    for folder in _root().glob("partial-*"):
        remove_tree(str(folder))
    for record in _root().glob("requests/*"):
        if time.time() - record.stat().st_mtime > MAX_IDLE_SECONDS:
            record.unlink()
