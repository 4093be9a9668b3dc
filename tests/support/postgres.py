"""A real PostgreSQL in a temporary folder, which listens on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from glob import glob

import pytest


def postgres_programs():
    """Debian keeps the server's programs off PATH."""
    found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    return os.path.dirname(os.path.realpath(found))


@contextmanager
def running_postgres():
    """Yields the URL of an empty database."""
    programs = postgres_programs()
    user = "nobody" if os.getuid() == 0 else None  # PostgreSQL refuses to run as root
    # TemporaryDirectory would remove itself at exit, before the server is stopped.
    folder = tempfile.mkdtemp(prefix="localdost-postgres-", dir="/tmp")
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, folder)

        def run(program, *args):
            command = [f"{programs}/{program}", "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        run("initdb", "--no-sync", "--auth=trust", "--username=localdost", "--encoding=UTF8", "--no-locale")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c full_page_writes=off"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        cleanup.callback(run, "pg_ctl", "stop", "--mode=immediate")
        yield f"postgres://localdost@127.0.0.1:{port}/postgres"
