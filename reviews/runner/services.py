"""Starts a suite's services fresh, inside its sandbox, and waits until each is ready."""

import os
import re
import shlex
import socket
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from reviews.engine.config.suites import Service
from reviews.repos.scratch import scratch_folder
from reviews.runner.diagnosis import error_line
from reviews.runner.errors import Stopped
from reviews.runner.files import give_to_nobody
from reviews.runner.sandbox.session import Session
from reviews.runner.servers import POSTGRES_FOLDERS, SERVERS, provide_server
from reviews.runner.workspace import Workspace

USUAL_PORTS = {"postgres": 5432, "mysql": 3306, "mongodb": 27017, "redis": 6379, "mail": 1025}
MONGODB_LOGIN = r"mongodb://([^:@/\s]+):([^@/\s]+)@[^/\s]*/?([^?\s]*)(?:\S*authSource=([^&\s]+))?"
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
        if service.name == "mongodb":
            return {"MONGODB_URL": f"mongodb://127.0.0.1:{port}/{service.database}", "MONGODB_PORT": port}
        if service.name == "mysql":
            user = "root" if service.user == "postgres" else service.user
            return {
                "MYSQL_URL": f"mysql://{user}@127.0.0.1:{port}/{service.database}",
                "MYSQL_HOST": "127.0.0.1",
                "MYSQL_PORT": port,
                "MYSQL_USER": user,
                "MYSQL_DATABASE": service.database,
                # MySQL's own clients read these.
                "MYSQL_TCP_PORT": port,
                "MYSQL_UNIX_PORT": f"{workspace.scratch}/mysql.sock",
            }
        return {
            "DATABASE_URL": f"postgresql://{service.user}@127.0.0.1:{port}/{service.database}",
            "PGHOST": "127.0.0.1",
            "PGPORT": port,
            "PGUSER": service.user,
            "PGDATABASE": service.database,
        }


def place(service: Service, workspace: Workspace) -> Placed:
    """On the host's network the usual port may be someone's real database, so a free one is taken."""
    if not service.command and service.name in SERVERS and workspace.context.sandbox.uses_host_tools:
        provide_server(service, workspace)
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
    elif service.name == "mysql":
        command = _mysql(placed, workspace)
    elif service.name == "mongodb":
        command = (
            f"{_fresh_data(workspace)}; command -v mongod >/dev/null || exit {NOT_FOUND}; "
            f"mongod --bind_ip 127.0.0.1 --port {placed.port} --nounixsocket --wiredTigerCacheSizeGB 0.5 "
            '--dbpath . >log 2>&1 || { grep -E \'"s":"[EF]"| [EF] |^[^{0-9]\' log; exit 1; }'
        )
        logins = [word for login in dict.fromkeys(_mongodb_logins(env)) for word in login]
        wait += f"; {PYTHON} {support}/mongodb_users.py {placed.port} {shlex.join(logins)}"
    elif service.name == "redis":
        command = (
            f"{_fresh_data(workspace)}; {PYTHON} {support}/relay.py redis {placed.port} socket & "
            "exec redis-server --port 0 --unixsocket socket --save '' --dir ."
        )
    else:
        command = (
            'rm -rf "$MAIL_FOLDER"; mkdir "$MAIL_FOLDER"; '
            f'exec {PYTHON} {support}/mail_catcher.py {placed.port} "$MAIL_FOLDER"'
        )
    if service.ready:
        wait = f"until ({service.ready}\n) >/dev/null 2>&1; do sleep 0.1; done"
    env = env if service.command else env | placed.variables(workspace)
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
        detail = f"{label} was not ready within {service.timeout:g} seconds."
        line = error_line(str(server.output))
        raise Stopped("could_not_run", f"{detail} It printed: {line}" if line else detail) from None
    if server.status == NOT_FOUND:
        where = "on this machine" if session.sandbox.uses_host_tools else "in the suite's `image`"
        raise Stopped(
            "could_not_run", f"{label} could not start: its program is missing. Install it {where}."
        )
    if server.status or check.status:
        line = error_line(str((server if server.status else check).output)) or "It printed nothing."
        raise Stopped("could_not_run", f"{label} ended before it was ready: {line}")


def _fresh_data(workspace: Workspace) -> str:
    return f'cd "$(mktemp -d {shlex.quote(workspace.scratch)}/data.XXXXXX)"'


def _mysql(placed: Placed, workspace: Workspace) -> str:
    """Its first data folder takes seconds to make, so a later start in this workspace copies that."""
    empty = shlex.quote(f"{workspace.scratch}/mysql-empty")
    create = shlex.quote(
        "CREATE DATABASE IF NOT EXISTS `{}`;".format(placed.service.database.replace("`", "``"))
    )
    options = (
        '--no-defaults --datadir="$PWD/data" --user="$(id -un)" --innodb-flush-method=nosync '
        "--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --skip-log-bin --performance-schema=0 "
        # The newer way to sign in needs TLS or a key exchange, which some clients refuse.
        "--character-set-server=utf8mb4 --loose-default-authentication-plugin=mysql_native_password"
    )
    return f"""{_fresh_data(workspace)}
        server=$(command -v mysqld || command -v mariadbd) || exit {NOT_FOUND}
        if [ -d {empty} ]; then cp -R {empty} data; else
          case $("$server" --version) in
            *MariaDB*) "$(command -v mariadb-install-db || echo mysql_install_db)" --no-defaults \\
              --datadir="$PWD/data" --skip-test-db >/dev/null;;
            *) "$server" {options} --initialize-insecure --log-error-verbosity=1;;
          esac
          cp -R data copy; mv copy {empty}
        fi
        printf '%s\\n' {create} >init.sql; rm -f "$MYSQL_UNIX_PORT" "$MYSQL_UNIX_PORT.lock"
        {PYTHON} {shlex.quote(workspace.support)}/relay.py mysql {placed.port} "$MYSQL_UNIX_PORT" &
        exec "$server" {options} --skip-grant-tables --skip-networking --loose-mysqlx=0 \\
          --socket="$MYSQL_UNIX_PORT" --pid-file="$PWD/pid" --init-file="$PWD/init.sql"
    """


def _mongodb_logins(env: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """The database, user and password of each sign-in that the variables hold."""
    for name, value in env.items():
        for user, password, database, source in re.findall(MONGODB_LOGIN, value):
            yield source or database or "admin", unquote(user), unquote(password)
        stem = re.fullmatch(r"(\w*MONGO\w*_)USER(?:NAME)?", name)
        if stem and (password := env.get(f"{stem[1]}PASSWORD")):
            yield "admin", value, password


def _postgres(placed: Placed, workspace: Workspace) -> tuple[str, str]:
    """The commands that start it, and that wait for it and create the database."""
    data = f"$(mktemp -d {shlex.quote(workspace.scratch)}/postgres.XXXXXX)"
    run = ""
    if os.getuid() == 0 and not workspace.context.sandbox.isolates:
        folder = workspace.cleanup.enter_context(scratch_folder())
        give_to_nobody(folder)
        data, run = shlex.quote(folder), f"{PYTHON} {shlex.quote(workspace.support)}/as_nobody.py"
    # In a container, nothing has put them on the PATH.
    path = f'for bin in {POSTGRES_FOLDERS}; do [ -d "$bin" ] && PATH="$PATH:$bin"; done'
    start = (
        f"{path}; data={data}; command -v initdb >/dev/null || exit {NOT_FOUND}; {run} initdb --no-sync "
        '--auth=trust --encoding=UTF8 --no-locale --username="$PGUSER" "$data" >/dev/null; '
        f'exec {run} postgres -D "$data" -h 127.0.0.1 -p {placed.port} -k "" -F -c log_min_messages=fatal'
    )
    create = (
        '[ "$PGDATABASE" = postgres ] || createdb --maintenance-db=postgres "$PGDATABASE"; '
        '[ "$PGUSER" = postgres ] || createuser --superuser postgres'
    )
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
