"""Temporary folders that do not outlive their maker, even if it is killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape, glob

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
def scratch_folder() -> Iterator[str]:
    folder = os.path.realpath(tempfile.mkdtemp(prefix=PREFIX))
    claim = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(claim, fcntl.LOCK_EX)
        with removed_if_killed(folder):
            try:
                yield folder
            finally:
                remove_tree(folder)
    finally:
        os.close(claim)


@contextmanager
def removed_if_killed(folder: str) -> Iterator[None]:
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", JANITOR, "localdost-janitor", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
        cwd="/",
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
