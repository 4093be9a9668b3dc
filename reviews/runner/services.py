"""Starts a suite's services fresh, inside its sandbox, and waits until each is ready."""

import os
import re
import shlex
import socket
from typing import NamedTuple

from reviews.engine.config.suites import Service
from reviews.repos.scratch import scratch_folder
from reviews.runner.errors import Stopped
from reviews.runner.files import give_to_nobody
from reviews.runner.sandbox.session import Session
from reviews.runner.workspace import Workspace

USUAL_PORTS = {"postgres": 5432, "redis": 6379, "mail": 1025}
POSTGRES_FOLDERS = "/usr/lib/postgresql/*/bin /usr/pgsql-*/bin /opt/homebrew/opt/postgresql*/bin"
PYTHON = '"$LOCALDOST_PYTHON" -I -S'
NOT_FOUND = 127


class Placed(NamedTuple):
    service: Service
    port: int | None

    def variables(self, workspace: Workspace) -> dict[str, str]:
        service, port = self.service, str(self.port)
        if service.command:
            return {re.sub(r"\W", "_", service.name).upper() + "_PORT": port} if self.port else {}
        if service.name == "redis":
            return {"REDIS_URL": f"redis://127.0.0.1:{port}/0", "REDIS_PORT": port}
        if service.name == "mail":
            return {"SMTP_HOST": "127.0.0.1", "SMTP_PORT": port, "MAIL_FOLDER": f"{workspace.scratch}/mail"}
        return {
            "DATABASE_URL": f"postgresql://{service.user}@127.0.0.1:{port}/{service.database}",
            "PGHOST": "127.0.0.1",
            "PGPORT": port,
            "PGUSER": service.user,
            "PGDATABASE": service.database,
        }


def place(service: Service, workspace: Workspace) -> Placed:
    """On the host's network the usual port may be someone's real database, so a free one is taken."""
    if not _shares_host_ports(workspace):
        return Placed(service, service.port or (None if service.command else USUAL_PORTS[service.name]))
    return Placed(service, service.port or (None if service.command else _claim(service, 0)))


def start_service(
    placed: Placed, workspace: Workspace, session: Session, folder: str, env: dict[str, str]
) -> None:
    service, support = placed.service, shlex.quote(workspace.support)
    if placed.port and _shares_host_ports(workspace):
        _claim(service, placed.port)
    wait = f"{PYTHON} {support}/wait_for_port.py {placed.port}"
    if service.command:
        command = service.command
    elif service.name == "postgres":
        command, wait = _postgres(placed, workspace)
        folder = "/"
    elif service.name == "redis":
        data = f'"$(mktemp -d {shlex.quote(workspace.scratch)}/redis.XXXXXX)"'
        command = f"exec redis-server --bind 127.0.0.1 --port {placed.port} --save '' --dir {data}"
    else:
        command = (
            'rm -rf "$MAIL_FOLDER"; mkdir "$MAIL_FOLDER"; '
            f'exec {PYTHON} {support}/mail_catcher.py {placed.port} "$MAIL_FOLDER"'
        )
    if service.ready:
        wait = f"until ({service.ready}\n) >/dev/null 2>&1; do sleep 0.1; done"
    label = f"The service {service.name}"
    workspace.context.say(f"Starting {service.name}")
    server = session.start(workspace.shell(command, folder, env), label)
    check = session.start(workspace.shell(wait, folder, env), label)
    try:
        # A service that puts itself in the background exits with 0.
        session.wait_until(lambda: check.status is not None or bool(server.status), service.timeout, label)
    except Stopped as stopped:
        if stopped.outcome != "timed_out":
            raise
        raise Stopped("could_not_run", f"{label} was not ready within {service.timeout:g} seconds.") from None
    if server.status == NOT_FOUND:
        where = "on this machine" if session.sandbox.uses_host_tools else "in the suite's `image`"
        raise Stopped(
            "could_not_run", f"{label} could not start: its program is missing. Install it {where}."
        )
    if server.status or check.status:
        raise Stopped("could_not_run", f"{label} ended before it was ready. Its log says why.")


def _postgres(placed: Placed, workspace: Workspace) -> tuple[str, str]:
    """The commands that start it, and that wait for it and create the database."""
    data = f"$(mktemp -d {shlex.quote(workspace.scratch)}/postgres.XXXXXX)"
    run = ""
    if os.getuid() == 0 and not workspace.context.sandbox.isolates:
        folder = workspace.cleanup.enter_context(scratch_folder())
        give_to_nobody(folder)
        data, run = shlex.quote(folder), f"{PYTHON} {shlex.quote(workspace.support)}/as_nobody.py"
    path = f'for bin in {POSTGRES_FOLDERS}; do [ -d "$bin" ] && PATH="$bin:$PATH"; done'
    start = (
        f"{path}; data={data}; command -v initdb >/dev/null || exit {NOT_FOUND}; {run} initdb --no-sync "
        '--auth=trust --encoding=UTF8 --no-locale --username="$PGUSER" "$data" >/dev/null; '
        f'exec {run} postgres -D "$data" -h 127.0.0.1 -p {placed.port} -k "" -F -c log_min_messages=fatal'
    )
    create = '[ "$PGDATABASE" = postgres ] || createdb --maintenance-db=postgres "$PGDATABASE"'
    return start, f"{path}; until pg_isready -q -d postgres; do sleep 0.05; done; {create}"


def _shares_host_ports(workspace: Workspace) -> bool:
    sandbox = workspace.context.sandbox
    return not sandbox.isolates or (workspace.context.options.network and sandbox.uses_host_tools)


def _claim(service: Service, port: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", port)) as trial:
            return int(trial.getsockname()[1])
    except OSError:
        raise Stopped("could_not_run", f"Port {port} is in use here. Give {service.name} another.") from None
