"""The packages of a Node workspace, and which must be built before another's tests."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_fixture
from reviews.runner.manifests import folders_up, is_within, join, node_dependencies, read_manifest, table
from reviews.runner.project.files import exists, read_yaml, resolve, strings, text

MAX_PACKAGES = 500
LOCKFILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}


def packages(snapshot: Snapshot) -> dict[str, dict[str, Any]]:
    """Each folder's package.json, the shallowest first."""

    def read() -> dict[str, dict[str, Any]]:
        paths = [p for p in snapshot.files if f"/{p}".endswith("/package.json") and "node_modules/" not in p]
        paths = sorted((p for p in paths if not is_fixture(p)), key=lambda p: p.count("/"))[:MAX_PACKAGES]
        return {posixpath.dirname(path): read_manifest(snapshot, path) for path in snapshot.texts(paths)}

    return snapshot.once("node packages", read)


def package_of(snapshot: Snapshot, folder: str) -> str | None:
    ups = folders_up(folder.lstrip("/"))
    return next((up for up in ups if up in packages(snapshot)), None)


def members(snapshot: Snapshot, folder: str) -> dict[str, str]:
    """The folder and name of each package in the workspace around this folder."""

    def find() -> dict[str, str]:
        for root in folders_up(folder.lstrip("/")):
            given = packages(snapshot).get(root, {}).get("workspaces")
            patterns = strings(table(given).get("packages", given))
            for name in ("pnpm-workspace.yaml", "lerna.json"):
                patterns += strings(read_yaml(snapshot, join(root, name)).get("packages"))
            if patterns:
                globs = [resolve(root, pattern) for pattern in patterns]
                return {
                    path: text(manifest.get("name"))
                    for path, manifest in packages(snapshot).items()
                    if path != root and any(_is_member(path, glob) for glob in globs)
                }
        return {}

    return snapshot.once(f"workspace {folder}", find)


def _is_member(path: str, glob: str) -> bool:
    return fnmatchcase(path, glob) and ("**" in glob or path.count("/") == glob.count("/"))


def selected(snapshot: Snapshot, folder: str, filters: Iterable[str]) -> list[str]:
    """By name or path, as npm, pnpm, Yarn, Turborepo and Lerna take them. No filter selects all."""
    patterns = [re.sub(r"^\.\.\.\^?|\^?\.\.\.$|\[.*|[{}]", "", each) or "*" for each in filters]

    def matches(path: str, name: str, pattern: str) -> bool:
        names = (name, name.rpartition("/")[2])
        return fnmatchcase(path, resolve(folder, pattern)) or any(fnmatchcase(n, pattern) for n in names)

    wanted = [pattern for pattern in patterns if pattern[0] != "!"] or ["*"]
    return [
        path
        for path, name in members(snapshot, folder).items()
        if any(matches(path, name, pattern) for pattern in wanted)
        and not any(matches(path, name, pattern[1:]) for pattern in patterns if pattern[0] == "!")
    ]


def manager(snapshot: Snapshot, folder: str) -> str:
    locks = ((join(up, name), tool) for up in folders_up(folder) for name, tool in LOCKFILES.items())
    return next((tool for path, tool in locks if path in snapshot.files), "npm")


def built_first(snapshot: Snapshot, folder: str, with_members: bool) -> list[str]:
    """The folders whose `build` script must run, each after those that it depends on."""
    own, manifests = package_of(snapshot, folder), packages(snapshot)
    by_name = {name: path for path, name in members(snapshot, folder).items()}
    if own is None or not by_name:
        return []
    inside = [path for path in by_name.values() if with_members and is_within(path, folder)]
    ordered: dict[str, None] = {}
    seen = set()

    def visit(path: str) -> None:
        needed = node_dependencies(manifests[path]) | table(manifests[path], "peerDependencies")
        for other in (by_name[name] for name in needed if name in by_name):
            if other not in seen:
                seen.add(other)
                visit(other)
                ordered[other] = None

    for path in (own, *inside):
        visit(path)
    is_asked = _tests_depend_on_builds(snapshot, folder)
    return [
        path
        for path in ordered
        if "build" in table(manifests[path], "scripts") and (is_asked or _lacks_its_entry(snapshot, path))
    ]


def _tests_depend_on_builds(snapshot: Snapshot, folder: str) -> bool:
    places = (("turbo.json", "tasks"), ("turbo.json", "pipeline"), ("nx.json", "targetDefaults"))
    tasks = (
        table(read_manifest(snapshot, join(up, name)), key, "test")
        for up in folders_up(folder)
        for name, key in places
    )
    return any({"^build", "build"} & {*strings(task.get("dependsOn"))} for task in tasks)


def _lacks_its_entry(snapshot: Snapshot, folder: str) -> bool:
    manifest = packages(snapshot)[folder]
    entries = _leaves([manifest.get("exports") or manifest.get("main")])
    return any(
        not exists(snapshot, posixpath.dirname(resolve(folder, e.split("*")[0] + "x"))) for e in entries
    )


def _leaves(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < 5:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner, depth + 1)
