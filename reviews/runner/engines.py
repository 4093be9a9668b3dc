"""The Node that a project's package manager and its own dependencies need, as its lockfile records it."""

import re
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.runner.manifests import folders_up, join, node_dependencies, read_manifest, table
from reviews.runner.toolchain import Wanted, satisfies

MAX_RANGES = 40
FAR_FUTURE = "999.0.0"
NODE_FOR_PNPM = {11: ">=22.13", 9: ">=18.12"}  # from that major version on
PNPM_PACKAGE = (
    r"(?m)^  '?/?(@?[\w./-]{1,214})@(\d[\w.+-]{0,60})\S{0,500}:\r?\n    resolution: .*\n"
    r"    engines: \{node: '?([^',}\n]{1,100})"
)
PNPM_DIRECT = r"(?m)^ {2,6}'?(@?[\w./-]{1,214})'?:\r?\n {4,8}specifier: .*\n {4,8}version: (\d[\w.+-]{0,60})"


def needed_node(snapshot: Snapshot, folder: str) -> list[Wanted]:
    """Only lower bounds: an old package that names no new Node usually runs on one."""

    def find() -> list[Wanted]:
        ranges = {wish.versions: wish for wish in _recorded(snapshot, folder)}
        open_ended = (wish for wish in ranges.values() if satisfies(FAR_FUTURE, wish.versions))
        return sorted(open_ended, key=_oldest_major, reverse=True)[:MAX_RANGES]

    return snapshot.once(f"needed node in {folder}", find)


def _oldest_major(wish: Wanted) -> int:
    return min(map(int, re.findall(r"(?<![\d.])\d{1,3}", wish.versions)), default=0)


def _recorded(snapshot: Snapshot, folder: str) -> Iterator[Wanted]:
    direct: dict[str, object] = {}
    for above in folders_up(folder):
        manifest = read_manifest(snapshot, join(above, "package.json"))
        direct |= node_dependencies(manifest)
        if pnpm := re.match(r"pnpm@(\d{1,3})\b", str(manifest.get("packageManager"))):
            yield from (
                Wanted(node, f"pnpm {pnpm[1]}") for n, node in NODE_FOR_PNPM.items() if int(pnpm[1]) >= n
            )
        for path in (join(above, name) for name in ("package-lock.json", "npm-shrinkwrap.json")):
            packages = table(read_manifest(snapshot, path), "packages")
            for name in direct:
                node = table(packages, f"node_modules/{name}", "engines").get("node")
                if isinstance(node, str) and re.fullmatch(r"[@\w./-]{1,214}", name):
                    yield Wanted(node, f"{name} in {path}")
        path = join(above, "pnpm-lock.yaml")
        lock = snapshot.text(path) or ""
        chosen = set(re.findall(PNPM_DIRECT, lock))
        for name, version, node in re.findall(PNPM_PACKAGE, lock):
            if name in direct and (name, version) in chosen:
                yield Wanted(node, f"{name} in {path}")
