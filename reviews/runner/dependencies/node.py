"""Installs with npm, pnpm, yarn or bun, and tells whether a working tree's node_modules can stand in."""

import os
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from reviews.engine.change import Snapshot, decode
from reviews.engine.globs import glob_regex
from reviews.runner.dependencies.recipe import TOOLS, Recipe
from reviews.runner.manifests import (
    folders_up,
    is_within,
    join,
    node_dependencies,
    parse_manifest,
    read_manifest,
    table,
)

LOCKFILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
INPUT = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|\.npmrc"
    r"|\.yarnrc(?:\.yml)?|\.pnpmfile\.cjs|bun\.lockb?|bunfig\.toml)$|\.(?:patch|tgz)$"
)
COPYING_FILES = ("package.json", "pnpm-workspace.yaml", ".npmrc")
PNPM_FOR_LOCKFILE = {"5": "7", "6": "8"}
NEWEST_PNPM = "10"


def node_recipes(snapshot: Snapshot, folder: str) -> list[Recipe]:
    """The package manager, if it is not npm, and then the packages."""
    root = install_root(snapshot, folder)
    if root is None:
        return []
    manifest = read_manifest(snapshot, join(root, "package.json"))
    named, _, version = str(manifest.get("packageManager", "")).partition("+")[0].partition("@")
    version = version if re.fullmatch(r"[\w.-]+", version) else ""
    lockfiles = {
        tool: join(root, name) for name, tool in LOCKFILES.items() if join(root, name) in snapshot.files
    }
    manager = named if named in LOCKFILES.values() else next(iter(lockfiles), "npm")
    version = version if named == manager else ""
    locked = manager in lockfiles
    lockfile = (snapshot.text(lockfiles[manager]) or "")[:500] if locked and manager != "npm" else ""
    if manager == "npm":
        tool, step = "", f"npm {'ci' if locked else 'install --no-package-lock'} --no-audit --no-fund"
    elif manager == "pnpm":
        written_by = re.search(r"lockfileVersion: '?(\d+)", lockfile)
        tool = f"pnpm@{version or PNPM_FOR_LOCKFILE.get(written_by[1] if written_by else '', NEWEST_PNPM)}"
        step = f"pnpm install --{'' if locked else 'no-'}frozen-lockfile"
    elif manager == "bun":
        tool, step = f"bun@{version or '1'}", "bun install" + " --frozen-lockfile" * locked
    elif "__metadata:" in lockfile or (version and not version.startswith("1.")):
        tool, step = (
            f"@yarnpkg/cli-dist@{version or '4'}",
            f"yarn install --{'' if locked else 'no-'}immutable",
        )
    else:
        tool, step = f"yarn@{version or '1'}", "yarn install" + " --frozen-lockfile" * locked
    note = (
        "" if locked else f"{join(root, 'package.json')} has no lockfile, so versions may differ from yours."
    )
    packages = Recipe("node", root, (step,), node_inputs(snapshot, root), note, manager=manager)
    install_tool = f"cd {TOOLS} && npm install --prefix . --no-audit --no-fund {tool}"
    return [Recipe("tool", "", (install_tool,)), packages] if tool else [packages]


def node_inputs(snapshot: Snapshot, root: str) -> tuple[tuple[str, str], ...]:
    every = snapshot.once("node inputs", lambda: [*filter(INPUT.search, snapshot.files)])
    paths = {path for path in every if is_within(path, root)}
    # Some of the project's own packages are copied into node_modules rather than linked.
    copied = set()
    for path, text in snapshot.texts(p for p in paths if p.endswith(COPYING_FILES)).items():
        named = re.findall(r'"file:([^"\n]+)"', text)
        copied |= {posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in named}
        copied |= {root} if re.search(r'"injected"|inject-?[wW]orkspace', text) else set()
    return tuple(
        (path, blob)
        for path, blob in snapshot.files.items()
        if path in paths or any(is_within(path, folder) for folder in copied)
    )


def install_root(snapshot: Snapshot, folder: str) -> str | None:
    """The nearest folder with a lockfile, or else the workspace's root, or else the nearest package."""
    packages = [above for above in folders_up(folder) if join(above, "package.json") in snapshot.files]
    for above in packages:
        if any(join(above, name) in snapshot.files for name in LOCKFILES) or _workspaces(snapshot, above):
            return above
    return packages[0] if packages else None


def package_folders(snapshot: Snapshot, root: str) -> list[str]:
    patterns = [pattern for pattern in _workspaces(snapshot, root) if not pattern.startswith("!")]
    member = "|".join(glob_regex(f"/{join(root, pattern.removeprefix('./'))}", False) for pattern in patterns)
    folders = (posixpath.dirname(path) for path in snapshot.files if path.endswith("/package.json"))
    return [*(folder for folder in folders if folder != root and re.fullmatch(member, folder)), root]


def lifecycle_steps(snapshot: Snapshot, root: str, left_out: Iterable[str] = ()) -> list[tuple[str, str]]:
    """A package's own install scripts read its source, so they run again over cached dependencies."""
    # One that calls a package whose own script failed, as `prisma generate` does, may fail with it.
    broken = {package.lstrip("@").partition("/")[0] for package in left_out}
    return [
        (folder, f"npm run {name} --ignore-scripts" + " || true" * bool(broken & set(str(script).split())))
        for folder in package_folders(snapshot, root)
        for name, script in table(read_manifest(snapshot, join(folder, "package.json")), "scripts").items()
        if name in ("postinstall", "prepare")
        and not re.match(r"(?:npx )?(?:husky|\S*hooks?\b)[^&;]*$", str(script))
    ]


def local_node_modules(snapshot: Snapshot, recipe: Recipe, local: str) -> list[str] | None:
    """The working tree's node_modules folders, if they hold what this commit's lockfile names."""
    texts = snapshot.texts(path for path, _ in recipe.inputs)
    for path, text in texts.items():
        file = Path(local, path)
        if not file.is_file() or decode(file.read_bytes()).splitlines() != text.splitlines():
            return None
    packages = package_folders(snapshot, recipe.folder)
    for package in packages:
        for name in node_dependencies(read_manifest(snapshot, join(package, "package.json"))):
            if not any(Path(local, above, "node_modules", name).is_dir() for above in folders_up(package)):
                return None
    top = Path(local, recipe.folder, "node_modules")
    if not _is_current(top, texts, recipe.folder):
        return None
    folders = [join(package, "node_modules") for package in packages]
    present = [folder for folder in folders if Path(local, folder).is_dir()]
    is_genuine = all(os.path.realpath(Path(local, folder)).endswith("/node_modules") for folder in present)
    # An absolute link would lead the base's tests back into the working tree.
    links = (p for folder in present for name in ("*", "@*/*") for p in Path(local, folder).glob(name))
    is_movable = not any(link.is_symlink() and link.readlink().is_absolute() for link in links)
    return present if is_genuine and is_movable else None


def _is_current(modules: Path, texts: dict[str, str], root: str) -> bool:
    """Someone may have pulled a new lockfile and not installed it. Each manager records what it installed."""
    if lock := texts.get(join(root, "pnpm-lock.yaml")):
        return _text(modules / ".pnpm/lock.yaml").splitlines() == lock.splitlines()
    if lock := texts.get(join(root, "yarn.lock")):
        integrity = table(parse_manifest(_text(modules / ".yarn-integrity")), "lockfileEntries")
        berry = set(re.findall(r'(?m)^"([^"]+@npm:[^"]+)":', _text(modules / ".yarn-state.yml")))
        installed, wanted = berry or set(map(str, integrity.values())), set(lock.split('"'))
        return bool(installed) and installed - {""} <= wanted
    lock = texts.get(join(root, "package-lock.json")) or texts.get(join(root, "npm-shrinkwrap.json"))
    if not lock and {join(root, "bun.lock"), join(root, "bun.lockb")} & texts.keys():
        return False  # bun keeps no such record
    present = table(parse_manifest(_text(modules / ".package-lock.json")), "packages")
    return all(
        table(present, name).get("version") == table(entry).get("version")
        for name, entry in table(parse_manifest(lock), "packages").items()
        if "node_modules/" in name and (name in present or not table(entry).get("optional"))
    )


def _text(file: Path) -> str:
    return decode(file.read_bytes()) if file.is_file() else ""


def _workspaces(snapshot: Snapshot, root: str) -> list[str]:
    listed = read_manifest(snapshot, join(root, "package.json")).get("workspaces")
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    in_yaml = re.findall(
        r"""(?m)^[ \t]*-[ \t]*["']?([^"'\s#]+)""", snapshot.text(join(root, "pnpm-workspace.yaml")) or ""
    )
    return [*map(str, listed if isinstance(listed, list) else []), *in_yaml]
