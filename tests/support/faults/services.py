"""PostgreSQL and Redis, as children that a test may kill and start again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.faults.processes import Program, free_port, until
from tests.support.postgres import postgres_programs

HELD = 7  # an advisory lock


@contextmanager
def redis_server(program, logs):
    """It saves nothing, so a kill loses every message."""
    port = free_port()
    command = [program, "--bind", "127.0.0.1", "--port", port, "--save", ""]
    server = Program(command, logs / "redis.log", lambda said: "Ready to accept" in said, cwd=logs)
    server.url = f"redis://127.0.0.1:{port}"
    try:
        server.start()
        yield server
    finally:
        server.kill()


@contextmanager
def postgres_server(logs):
    programs, port = postgres_programs(), free_port()
    user = "nobody" if os.getuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="localdost-faults-", dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)
        setup = ["--no-sync", "--auth=trust", "--username=localdost", "--encoding=UTF8", "--no-locale"]
        subprocess.run(
            [f"{programs}/initdb", "-D", folder, *setup],
            user=user,
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        server = Postgres(
            [f"{programs}/postgres", "-D", folder, "-p", port, "-h", "127.0.0.1", "-k", "", "--fsync=off"],
            logs / "postgres.log",
            lambda said: "ready to accept connections" in said,
            user=user,
            cwd=folder,
        )
        server.url = f"postgres://localdost@127.0.0.1:{port}/postgres"
        try:
            server.start()
            yield server
        finally:
            if server.is_running:  # so that it frees its shared memory
                server.process.send_signal(signal.SIGQUIT)
                server.process.wait()


class Postgres(Program):
    def start(self):
        if not self.is_running:  # the killed one's id may be a zombie's still
            Path(self.options["cwd"], "postmaster.pid").unlink(missing_ok=True)
        super().start()

    @contextmanager
    def holding(self, write, model, condition="true"):
        """Stops whoever makes this write, such as "INSERT", just before it. Yields a function that waits for
        that, and gives the client's port. The write never happens."""
        table = model._meta.db_table
        with psycopg.connect(self.url, autocommit=True) as database:
            database.execute("DROP FUNCTION IF EXISTS hold CASCADE")  # with an earlier test's trigger
            database.execute(f"SELECT pg_advisory_lock({HELD})")
            database.execute(
                "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"PERFORM pg_advisory_xact_lock_shared({HELD}); RETURN coalesce(NEW, OLD); END $$"
            )
            database.execute(
                f"CREATE TRIGGER hold BEFORE {write} ON {table} "
                f"FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION hold()"
            )
            waiting = (
                "FROM pg_locks JOIN pg_stat_activity USING (pid) "
                f"WHERE locktype = 'advisory' AND objid = {HELD} AND NOT granted"
            )
            ports = []

            def port_of_writer():
                ports.extend(until(lambda: database.execute(f"SELECT client_port {waiting}").fetchone()))
                return ports[-1]

            try:
                yield port_of_writer
            finally:
                if self.is_running:
                    ended = f"SELECT pg_terminate_backend(pid, 60000) {waiting} AND client_port = ANY(%s)"
                    database.execute(ended, [ports])
