"""The Python and Node that a repository asks for, and the installed ones that come closest."""

import os
import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from glob import glob
from typing import Literal, NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from reviews.engine.change import Snapshot
from reviews.runner.manifests import folders_up, join

Language = Literal["Python", "Node"]
VERSION = r"\d+(?:\.\d+){0,2}"
# A file, and the pattern whose group is the version that it asks for. The first found decides.
VERSION_FILES: dict[Language, tuple[tuple[str, str], ...]] = {
    "Python": (
        (".python-version", rf"^[ \t]*(?:c?python[-@]?)?({VERSION})"),
        (".tool-versions", rf"^python\s+({VERSION})"),
        ("mise.toml", rf"""^python\s*=\s*["']({VERSION})"""),
        ("runtime.txt", rf"^python-({VERSION})"),
        ("pyproject.toml", r"""^(?:requires-)?python\s*=\s*["']([^"'\n]{1,60})["']"""),
    ),
    "Node": (
        (".nvmrc", rf"^[ \t]*v?({VERSION})"),
        (".node-version", rf"^[ \t]*v?({VERSION})"),
        (".tool-versions", rf"^node(?:js)?\s+({VERSION})"),
        ("mise.toml", rf"""^node\s*=\s*["']({VERSION})"""),
        ("package.json", r'"(?:engines|volta)"\s*:\s*\{[^{}]{0,500}?"node"\s*:\s*"([^"\n]{1,60})"'),
    ),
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
}
DEFAULT_IMAGE_VERSIONS: dict[Language, str] = {"Python": "3", "Node": "lts"}


class Runtime(NamedTuple):
    executable: str
    version: str


class Wanted(NamedTuple):
    versions: str  # "3.12", ">=3.10", "^20 || ^22"
    file: str


def wanted_version(language: Language, snapshot: Snapshot, folder: str) -> Wanted | None:
    for name, pattern in VERSION_FILES[language]:
        for path in (join(above, name) for above in folders_up(folder)):
            if found := re.search(pattern, snapshot.text(path) or "", re.MULTILINE):
                return Wanted(found[1], path)
    return None


def find_runtime(language: Language, wanted: Wanted | None) -> Runtime | None:
    default = _default(language)
    if not wanted or (default and satisfies(default.version, wanted.versions)):
        return default
    installed = [*filter(None, [default]), *_installed(language)]
    for versions in (wanted.versions, _series(language, wanted.versions)):
        if found := next((runtime for runtime in installed if satisfies(runtime.version, versions)), None):
            return found
    return default


def mismatch(language: Language, wanted: Wanted | None, runtime: Runtime) -> str:
    if not wanted or satisfies(runtime.version, wanted.versions):
        return ""
    return f"{wanted.file} asks for {language} {wanted.versions}, but the tests ran on {runtime.version}."


def image_for(language: Language, wanted: Wanted | None) -> str:
    pinned = re.fullmatch(rf"[\^~v]?({VERSION})(?:\.[x*])*", wanted.versions) if wanted else None
    return (
        f"{language.lower()}:{_series(language, pinned[1]) if pinned else DEFAULT_IMAGE_VERSIONS[language]}"
    )


def satisfies(version: str, versions: str) -> bool:
    """Takes Python's specifiers and npm's ranges. One that cannot be read rules nothing out."""
    try:
        return any(_specifiers(choice).contains(version, prereleases=True) for choice in versions.split("||"))
    except InvalidSpecifier:
        return True


def installation_folders(executable: str) -> list[str]:
    """What a runtime needs of its prefix. The prefix itself may be a folder such as ~/.local."""
    prefix = os.path.dirname(os.path.dirname(executable))
    parts = (os.path.join(prefix, part) for part in ("bin", "lib", "lib64", "include", "pyvenv.cfg"))
    return [executable, *filter(os.path.exists, parts)] if not os.path.islink(executable) else [*parts]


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
    return ".".join(versions.split(".")[: 2 if language == "Python" else 1])


@cache
def _default(language: Language) -> Runtime | None:
    if language == "Python":
        return Runtime(os.path.realpath(sys.executable), platform.python_version())
    if not (node := shutil.which("node")):
        return None
    # Asked, because the node on PATH may be a version manager's shim.
    question = "process.versions.node + ' ' + process.execPath"
    answer = subprocess.run([node, "-p", question], capture_output=True, text=True, cwd="/").stdout
    version, _, executable = answer.strip().partition(" ")
    return Runtime(executable, version) if executable else None


def _installed(language: Language) -> list[Runtime]:
    patterns = (os.path.expandvars(os.path.expanduser(pattern)) for pattern in INSTALLATIONS[language])
    paths = {os.path.realpath(path) for pattern in patterns for path in glob(pattern)}
    versions = {path: re.search(r"\d+\.\d+\.\d+|\d\.\d+$", path) for path in sorted(paths)}
    found = [Runtime(path, version[0]) for path, version in versions.items() if version]
    return sorted(found, key=lambda runtime: Version(runtime.version), reverse=True)
