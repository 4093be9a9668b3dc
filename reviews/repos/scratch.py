"""Temporary folders that do not outlive their maker, even if it is killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from glob import escape, glob

from localdost.base.paths import home

USUAL_PATHS = 4
PREFIX = "localdost-run-"
UNCLAIMED_SECONDS = 60  # a new folder is not yet locked
# Its input ends without a line only if we die. What we started may still be writing for a moment.
JANITOR = """
read -r line && exit
for try in 1 2 3 4 5 6 7 8 9 10; do
  sleep 0.2
  [ -e "$1" ] || exit
  rm -rf "$1" || chmod -R u+rwx "$1"
done
"""


@contextmanager
def scratch_folder(purpose: str = "") -> Iterator[str]:
    """Always new and empty. Those for one `purpose` take the same few paths, as tools key caches by path."""
    with ExitStack() as stack:
        folder, locks = (purpose and _usual_folder(purpose, stack)) or (tempfile.mkdtemp(prefix=PREFIX), ())
        folder = os.path.realpath(folder)
        claim = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, claim)
        fcntl.flock(claim, fcntl.LOCK_EX)
        stack.enter_context(removed_if_killed(folder, locks))
        stack.callback(remove_tree, folder)
        yield folder


def _usual_folder(purpose: str, stack: ExitStack) -> tuple[str, tuple[int, ...]] | None:
    """Its janitor holds the name's lock too, so that it never removes the next folder of that name."""
    for number in range(USUAL_PATHS):
        with suppress(OSError), ExitStack() as attempt:
            name = f"{zlib.crc32(os.fsencode(home('paths') + purpose)):08x}{number}"
            os.makedirs(home("paths"), 0o700, exist_ok=True)
            lock = attempt.enter_context(open(home("paths", name), "w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            folder = os.path.join(tempfile.gettempdir(), PREFIX + name)
            os.mkdir(folder, 0o700)  # refuses whatever someone else has put there
            stack.enter_context(attempt.pop_all())
            return folder, (lock.fileno(),)
    return None


@contextmanager
def removed_if_killed(folder: str, locks: tuple[int, ...] = ()) -> Iterator[None]:
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", JANITOR, "localdost-janitor", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
        cwd="/",
        pass_fds=locks,
        start_new_session=True,  # a signal to our whole group must spare it
    )
    try:
        yield
    finally:
        janitor.communicate(b"\n")


def sweep_scratch() -> None:
    """Removes what is left when the janitor died too, as in a power cut. A folder in use is locked."""
    for folder in glob(f"{escape(tempfile.gettempdir())}/{PREFIX}*"):
        with suppress(OSError):
            claim = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(claim)
                if os.getuid() in (0, status.st_uid) and time.time() - status.st_mtime > UNCLAIMED_SECONDS:
                    fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove_tree(folder)
            finally:
                os.close(claim)


def remove_tree(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    # Tests leave read-only folders behind, or ones nested too deeply for Python. Neither tool follows links.
    if os.path.isdir(folder) and not os.path.islink(folder):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, os.path.abspath(folder)], capture_output=True)
