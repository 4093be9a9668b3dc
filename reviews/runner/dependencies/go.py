"""Downloads a Go module's dependencies, so that its tests need no network."""

import os
import re
import shutil
import subprocess
from urllib.parse import urlsplit

from reviews.engine.change import Snapshot
from reviews.runner.dependencies.recipe import TOOLS, Recipe
from reviews.runner.dependencies.registries import ASK_SECONDS, addresses
from reviews.runner.files import copy_into, write_within
from reviews.runner.manifests import folders_up, join
from reviews.runner.toolchain import Runtime
from reviews.runner.workspace import Workspace

MODULE_FILES = ("go.work", "go.mod", "go.sum", "go.work.sum")


def go_recipes(snapshot: Snapshot, folder: str) -> list[Recipe]:
    roots = (up for name in MODULE_FILES[:2] for up in folders_up(folder) if join(up, name) in snapshot.files)
    root = next(roots, None)
    if root is None:
        return []
    inputs = tuple(item for item in snapshot.files.items() if item[0].rpartition("/")[2] in MODULE_FILES)
    download = [] if join(root, "vendor/modules.txt") in snapshot.files else ["go mod download -modcacherw"]
    # Each run starts with a copy of this build cache, as compiling the standard library takes longest.
    warm = f"GOCACHE={TOOLS}/go-build go build testing/... || true"
    return [Recipe("go", root, (f"mkdir -p {TOOLS}/go-build {TOOLS}/go-modules", *download, warm), inputs)]


def allow_go_proxies(workspace: Workspace, runtime: Runtime | None, tools: str) -> dict[str, str]:
    """Lets installs reach the machine's module proxies. Returns the variables of the download."""
    variables = {"GOMODCACHE": f"{tools}/go-modules", "GOTOOLCHAIN": "local"}
    if program := runtime.executable if runtime else shutil.which("go"):
        command, env = [program, "env", "GOPROXY", "GOSUMDB"], os.environ | {"GOTOOLCHAIN": "local"}
        asked = subprocess.run(command, cwd="/", env=env, capture_output=True, text=True, timeout=ASK_SECONDS)
        listed, _, checksums = asked.stdout.strip().partition("\n")
        entries = re.split(r"[,|]", listed)
        folders = [entry for entry in entries if entry.startswith("file:///")]
        workspace.readable += filter(os.path.isdir, (urlsplit(url).path for url in folders))
        proxies = addresses(" ".join(entries))
        hosts = [urlsplit(url).netloc for url in proxies] + [checksums.partition("+")[0]] * ("." in checksums)
        registries = workspace.context.registries
        workspace.context.registries = registries._replace(hosts=(*registries.hosts, *hosts))
        variables |= {"GOPROXY": ",".join(folders + proxies) or "off", "GOSUMDB": checksums}
    return variables


def use_modules(workspace: Workspace, tools: str) -> None:
    """Go reads its settings file for what the environment leaves unset, so a suite's `env` still decides."""
    settings = {
        "GOMODCACHE": f"{tools}/go-modules",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "-buildvcs=false",
    }
    text = "".join(f"{name}={value}\n" for name, value in settings.items())
    write_within(workspace.home, ".config/go/env", text.encode())
    copy_into(f"{tools}/go-build", workspace.home, ".cache/go-build")
