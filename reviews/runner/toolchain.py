"""The Python, Node and Go that a repository asks for, and the installed ones that come closest."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from glob import glob
from typing import Literal, NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from reviews.engine.change import Snapshot
from reviews.runner.downloads import downloaded, prefix_of
from reviews.runner.manifests import folders_up, join

Language = Literal["Python", "Node", "Go"]
VERSION = r"\d+(?:\.\d+){0,2}"
MAX_RANGE_LENGTH = 100
NODE_VERSION = rf"{VERSION}|(?i:lts(?:/[\w*-]{{1,20}})?)"
LTS_NAMES = {"fermium": 14, "gallium": 16, "hydrogen": 18, "iron": 20, "jod": 22, "krypton": 24}
# A file, and the pattern whose group is the version that it asks for. An earlier one outweighs a later.
VERSION_FILES: dict[Language, tuple[tuple[str, str], ...]] = {
    "Python": (
        (".python-version", rf"^[ \t]*(?:c?python[-@]?)?({VERSION})"),
        (".tool-versions", rf"^python\s+({VERSION})"),
        ("mise.toml", rf"""^python\s*=\s*["']({VERSION})"""),
        ("runtime.txt", rf"^python-({VERSION})"),
        ("pyproject.toml", r"""^(?:requires-)?python\s*=\s*["']([^"'\n]{1,60})["']"""),
    ),
    "Node": (
        (".nvmrc", rf"^[ \t]*v?({NODE_VERSION})"),
        (".node-version", rf"^[ \t]*v?({NODE_VERSION})"),
        (".tool-versions", rf"^node(?:js)?\s+({NODE_VERSION})"),
        ("mise.toml", rf"""^node\s*=\s*["']({NODE_VERSION})"""),
        ("package.json", r'"(?:engines|volta)"\s*:\s*\{[^{}]{0,500}?"node"\s*:\s*"([^"\n]{1,60})"'),
    ),
    "Go": (("go.work", rf"^go[ \t]+({VERSION})"), ("go.mod", rf"^go[ \t]+({VERSION})")),
}
# Where version managers keep their installations. Each folder's name holds its version.
INSTALLATIONS: dict[Language, tuple[str, ...]] = {
    "Python": (
        *("$PYENV_ROOT/versions/3*/bin/python3", "~/.pyenv/versions/3*/bin/python3"),
        *("~/.local/share/uv/python/cpython-*/bin/python3", "~/.asdf/installs/python/3*/bin/python3"),
        *("~/.local/share/mise/installs/python/3*/bin/python3", "/opt/homebrew/bin/python3.*[0-9]"),
        *("/usr/bin/python3.*[0-9]", "/usr/local/bin/python3.*[0-9]"),
    ),
    "Node": (
        *("~/.nvm/versions/node/*/bin/node", "~/.local/share/fnm/node-versions/*/installation/bin/node"),
        *("~/.asdf/installs/nodejs/*/bin/node", "~/.local/share/mise/installs/node/*/bin/node"),
        "~/.volta/tools/image/node/*/bin/node",
    ),
    "Go": (
        *("/usr/lib/go-1.*/bin/go", "~/sdk/go1.*/bin/go", "~/.asdf/installs/golang/*/go/bin/go"),
        "~/.local/share/mise/installs/go/*/bin/go",
    ),
}
EXECUTABLES: dict[Language, str] = {"Python": "python3", "Node": "node", "Go": "go"}
DEFAULT_IMAGES: dict[Language, str] = {"Python": "python:3", "Node": "node:lts", "Go": "golang:1"}


class Runtime(NamedTuple):
    executable: str
    version: str


class Wanted(NamedTuple):
    versions: str  # "3.12", ">=3.10", "^20 || ^22"; several ranges that all hold are joined by &&
    file: str
    parts: tuple["Wanted", ...] = ()  # those ranges, the weightiest first


def version_files(language: Language, snapshot: Snapshot, folder: str) -> list[Wanted]:
    wishes = []
    for name, pattern in VERSION_FILES[language]:
        for path in (join(above, name) for above in folders_up(folder)):
            if found := re.search(pattern, snapshot.text(path) or "", re.MULTILINE):
                # Go's files give the oldest that will do.
                wishes.append(Wanted(f">={found[1]}" if language == "Go" else found[1], path))
                break
    return wishes


def wanted_version(language: Language, snapshot: Snapshot, folder: str) -> Wanted | None:
    return combine(language, version_files(language, snapshot, folder))


def combine(language: Language, wishes: Iterable[Wanted]) -> Wanted | None:
    """Each narrows those before it, or is dropped if it contradicts them."""
    ranges = [Wanted(_as_range(language, wish.versions), wish.file) for wish in wishes]
    # If ranges overlap, they do so at or just after a version that one of them names.
    named = {_numbers(version) for wish in ranges for version in re.findall(VERSION, wish.versions)}
    possible = [
        "{}.{}.{}".format(*version)
        for x, y, z in {(0, 0, 0), *named}
        for version in ((x, y, z), (x, y, z + 1), (x, y + 1, 0), (x + 1, 0, 0))
    ]
    parts = []
    for wish in ranges:
        if left := [version for version in possible if satisfies(version, wish.versions)]:
            possible = left
            parts.append(wish)
    if len(parts) < 2:
        return parts[0] if parts else None
    return Wanted(" && ".join(part.versions for part in parts), parts[0].file, tuple(parts))


def find_runtime(language: Language, wanted: Wanted | None) -> Runtime | None:
    """The machine's default if it fits, or another that does, or else the closest."""
    default = _default(language)
    if default and (not wanted or satisfies(default.version, wanted.versions)):
        return default
    installed = {runtime.version: runtime for runtime in [*_installed(language), *filter(None, [default])]}
    parts = (wanted.parts or (wanted,)) if wanted else ()
    named = re.search(VERSION, wanted.versions) if wanted else None
    versions = nearest_first(language, installed, named[0] if named else "999")
    if default and named and _numbers(default.version) > _numbers(named[0]):
        versions.insert(0, default.version)  # code for an old runtime usually runs on a newer one
    closest = max(versions, key=lambda one: [satisfies(one, part.versions) for part in parts], default="")
    return installed.get(closest)


def nearest_first(name: str, versions: Iterable[str], near: str) -> list[str]:
    """The nearest series first, and in each the newest. Node's odd ones are short-lived, so they go last."""
    goal = _numbers(near)

    def distance(version: str) -> tuple[int, ...]:
        x, y, z = _numbers(version)
        is_short_lived = name == "Node" and x % 2
        gap = abs(y - goal[1]) if x == goal[0] and "." in near and name != "Node" else 0
        return is_short_lived, abs(x - goal[0]), gap, -x, -y, -z

    return sorted(versions, key=distance)


def mismatch(language: Language, wanted: Wanted | None, runtime: Runtime) -> str:
    for part in (wanted.parts or (wanted,)) if wanted else ():
        if not satisfies(runtime.version, part.versions):
            return f"{part.file} asks for {language} {part.versions}, but the tests ran on {runtime.version}."
    return ""


def image_for(language: Language, wanted: Wanted | None) -> str:
    for part in (wanted.parts or (wanted,)) if wanted else ():
        if pinned := re.fullmatch(rf"[\^~v]?({VERSION})(?:\.[x*])*", part.versions):
            return f"{DEFAULT_IMAGES[language].partition(':')[0]}:{_series(language, pinned[1])}"
    return DEFAULT_IMAGES[language]


def satisfies(version: str, versions: str) -> bool:
    """Takes Python's specifiers and npm's ranges. One that cannot be read rules nothing out."""
    return all(_is_in_range(version, one) for one in versions.split("&&"))


def installation_folders(executable: str) -> list[str]:
    """What a runtime needs of its prefix. The prefix itself may be a folder such as ~/.local."""
    prefix = os.path.dirname(os.path.dirname(executable))
    if own := prefix_of(executable):
        return [own]
    if os.path.isdir(f"{prefix}/pkg/tool"):  # Go's root holds nothing but Go
        return [prefix]
    parts = (os.path.join(prefix, part) for part in ("bin", "lib", "lib64", "include", "pyvenv.cfg"))
    return [executable, *filter(os.path.exists, parts)] if not os.path.islink(executable) else [*parts]


def _as_range(language: Language, versions: str) -> str:
    """Puts numbers in place of Node's names, and widens a pin to its series."""
    choices = []
    for choice in map(str.strip, versions[:MAX_RANGE_LENGTH].split("||")):
        if language == "Node" and re.fullmatch(r"(?i)lts(?:/.*)?|latest|current|node", choice):
            choice = str(LTS_NAMES.get(choice[4:].lower(), f">={max(LTS_NAMES.values())}"))
        elif pin := re.fullmatch(r"v?(\d+\.\d+(?:\.\d+)?)", choice):
            choice = _series(language, pin[1])
        choices.append(choice)
    return " || ".join(choices)


def _numbers(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0)[:3]


def _is_in_range(version: str, versions: str) -> bool:
    try:
        return any(_specifiers(choice).contains(version, prereleases=True) for choice in versions.split("||"))
    except InvalidSpecifier:
        return True


@lru_cache(1024)
def _specifiers(text: str) -> SpecifierSet:
    clauses = []
    text = re.sub(r"(\S+) - (\S+)", r">=\1 <=\2", text)
    for operator, version in re.findall(rf"([<>=!~^]*)\s*v?({VERSION})", text):
        parts = version.split(".")
        if operator in ("", "=", "==", "!="):
            clauses.append(f"{'!=' if operator == '!=' else '=='}{version}.*")
        elif operator in ("^", "~"):
            clauses += [f">={version}", f"=={'.'.join(parts[: 1 if operator == '^' else 2])}.*"]
        else:
            clauses.append(f"<={version}.99999" if operator == "<=" else operator + version)
    return SpecifierSet(",".join(clauses))


def _series(language: Language, versions: str) -> str:
    return ".".join(versions.split(".")[: 1 if language == "Node" else 2])


@cache
def _default(language: Language) -> Runtime | None:
    if language == "Python":
        return Runtime(os.path.realpath(sys.executable), platform.python_version())
    if language == "Go":
        return _default_go()
    if not (node := shutil.which("node")):
        return None
    # Asked, because the node on PATH may be a version manager's shim.
    question = "process.versions.node + ' ' + process.execPath"
    answer = subprocess.run([node, "-p", question], capture_output=True, text=True, cwd="/").stdout
    version, _, executable = answer.strip().partition(" ")
    return Runtime(executable, version) if executable else None


def _default_go() -> Runtime | None:
    if not (go := shutil.which("go") or shutil.which("/usr/local/go/bin/go")):
        return None
    env = {**os.environ, "GOTOOLCHAIN": "local"}
    asked = subprocess.run(
        [go, "env", "GOVERSION", "GOROOT"], capture_output=True, text=True, cwd="/", env=env
    )
    found = re.match(rf"go({VERSION}).*\n(.+)", asked.stdout)
    return Runtime(os.path.realpath(f"{found[2]}/bin/go"), found[1]) if found else None


def _installed(language: Language) -> list[Runtime]:
    patterns = (os.path.expandvars(os.path.expanduser(pattern)) for pattern in INSTALLATIONS[language])
    paths = {os.path.realpath(path) for pattern in patterns for path in glob(pattern)}
    versions = {path: re.search(r"\d+\.\d+\.\d+|\d\.\d+(?=$|/bin/go$)", path) for path in sorted(paths)}
    return [
        *(Runtime(f"{one.prefix}/bin/{EXECUTABLES[language]}", one.version) for one in downloaded(language)),
        *(Runtime(path, version[0]) for path, version in versions.items() if version),
    ]
