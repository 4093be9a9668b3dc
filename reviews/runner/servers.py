"""Finds the programs of a built-in service on this machine, or downloads them."""

import os
import re
import shutil
import subprocess
from functools import cache
from glob import glob

from reviews.engine.config.suites import Service
from reviews.runner.downloads import PACKAGES, NotDownloaded, download, downloaded, keep
from reviews.runner.errors import Stopped
from reviews.runner.sandbox.plan import SYSTEM_PATH
from reviews.runner.toolchain import installation_folders, nearest_first
from reviews.runner.workspace import Workspace

POSTGRES_FOLDERS = "/usr/lib/postgresql/*/bin /usr/pgsql-*/bin /opt/homebrew/opt/postgresql*/bin"
# A service's name among the downloads, and the names of its server.
SERVERS = {
    "postgres": ("PostgreSQL", ("postgres",)),
    "mysql": ("MySQL", ("mysqld", "mariadbd")),
    "mongodb": ("MongoDB", ("mongod",)),
    "redis": ("Redis", ("redis-server",)),
}
MARIADB_VERSION = r"1[0-2]\b"  # these say nothing of which MySQL is nearest


def provide_server(service: Service, workspace: Workspace) -> None:
    """Puts its folder, where its clients are too, on the workspace's PATH."""
    name, programs = SERVERS[service.name]
    path = SYSTEM_PATH if workspace.context.sandbox.isolates else os.environ.get("PATH", SYSTEM_PATH)
    folders = [*path.split(os.pathsep), *(f for pattern in POSTGRES_FOLDERS.split() for f in glob(pattern))]
    found = (shutil.which(program, path=folder) for folder in folders for program in programs)
    servers = {one.version: f"{one.prefix}/bin/{programs[0]}" for one in downloaded(name)}
    installed = {_version(server): server for server in reversed([*filter(None, found)])}
    asked = re.match(r"\d{1,3}(?:\.\d{1,3})?", service.version)  # an image's tag may be 16-alpine or latest
    near = asked[0] if asked else ""
    if name == "MySQL" and re.match(MARIADB_VERSION, near):
        near = ""
    servers = servers | installed if near else installed
    usual = near or PACKAGES[name].usual
    version = next(iter(nearest_first(name, servers, usual)), "")
    if not version or (near and version.split(".")[0] != near.split(".")[0]):
        try:
            prefix, version = download(workspace.context, name, near=usual)
            servers[version] = f"{prefix}/bin/{programs[0]}"
        except NotDownloaded as error:
            servers |= {one.version: f"{one.prefix}/bin/{programs[0]}" for one in downloaded(name)}
            if not servers:
                detail = f"The service {service.name} could not start: its program is missing. {error}"
                raise Stopped("could_not_run", f"{detail} Install {name} on this machine.") from None
            version = nearest_first(name, servers, usual)[0]
    if near and version.split(".")[0] != near.split(".")[0]:
        workspace.context.note(f"The tests ask for {name} {near}, but ran on {version}.")
    keep(servers[version])
    if (folder := os.path.dirname(servers[version])) not in path.split(os.pathsep):
        workspace.readable += installation_folders(servers[version])
        workspace.path.append(folder)


@cache
def _version(server: str) -> str:
    printed = subprocess.run([server, "--version"], capture_output=True, text=True, cwd="/").stdout
    found = re.search(r"[ v=](\d+\.\d+(?:\.\d+)?)", printed)
    return found[1] if found else "0"
