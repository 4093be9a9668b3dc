"""Installs the tools that localdost is measured against, and lays a commit out as they expect it."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_dir

from reviews.engine.change import Snapshot

PROCESSOR = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
REV_DEP = f"@rev-dep/{sys.platform}-{PROCESSOR}"
NODE_PACKAGES = [f"{REV_DEP}@2.19.1", "jest@30", "dependency-cruiser@16", "typescript@5"]
PYTHON_PACKAGES = ["ruff", "grimp"]
FOLDER = Path(os.environ.get("LOCALDOST_PEERS") or user_cache_dir("localdost-peers"))


def node_tool(name: str) -> str:
    modules = FOLDER / "node/node_modules"
    if not (modules / ".bin/jest").exists():
        print(f"Installing {', '.join(NODE_PACKAGES)} into {FOLDER}", file=sys.stderr)
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", FOLDER / "node", *NODE_PACKAGES], check=True
        )
    # rev-dep's npm launcher would add the start of Node to its time.
    return str(modules / (f"{REV_DEP}/bin/rev-dep" if name == "rev-dep" else f".bin/{name}"))


def python_tool(name: str) -> str:
    programs = FOLDER / "py/bin"
    if not (programs / "ruff").exists():
        print(f"Installing {', '.join(PYTHON_PACKAGES)} into {FOLDER}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", FOLDER / "py"], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", *PYTHON_PACKAGES], check=True)
    return str(programs / name)


def lay_out(snapshot: Snapshot, folder: Path) -> None:
    """Writes the files that differ from what is there, and links workspaces as an install would."""
    paths: dict[str, list[str]] = {}
    for path, blob in snapshot.files.items():
        if not {"..", ".git", "node_modules"}.intersection(path.split("/")):
            paths.setdefault(blob, []).append(path)
    for blob, data in snapshot.repository.blobs(paths):
        for file in (folder / path for path in paths[blob]):
            if not file.is_file() or file.read_bytes() != data:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
    manifests = snapshot.texts(path for path in snapshot.files if path.endswith("/package.json"))
    for path, text in manifests.items():
        try:
            name = json.loads(text)["name"]
        except (ValueError, KeyError):
            continue
        link = folder / "node_modules" / name.lstrip("/")
        if ".." not in name and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to((folder / path).parent)
