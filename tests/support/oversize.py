"""Huge repositories, and a cap on what a command may spend on them."""

import os
import resource
import subprocess

from reviews.engine.limits import MB
from tests.support.repos import IDENTITY


def capped(megabytes=1024, seconds=30):
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def commit(repo, files):
    """Without a working tree. A file's content is bytes, or a piece and how many times it is repeated."""
    command = ["git", "-C", repo.path, "-c", "core.compression=1", "-c", "core.bigFileThreshold=1m"]
    has_parent = repo.git("branch")
    with subprocess.Popen(
        [*command, "fast-import", "--quiet"], stdin=subprocess.PIPE, env=os.environ | IDENTITY
    ) as git:
        git.stdin.write(b"commit refs/heads/main\ncommitter tester <tests@localhost> 0 +0000\ndata 0\n")
        git.stdin.write(b"from refs/heads/main^0\n" if has_parent else b"")
        for path, content in files.items():
            piece, times = content if isinstance(content, tuple) else (content, 1)
            git.stdin.write(f"M 100644 inline {path}\ndata {len(piece) * times}\n".encode())
            git.stdin.writelines([piece] * times)
    assert git.returncode == 0
