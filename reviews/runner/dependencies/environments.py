"""Python environments that already exist: whether one fits a commit, and where its own packages live."""

import os
import re
import sys
from collections.abc import Iterator
from glob import escape, glob
from typing import NamedTuple
from urllib.parse import unquote

from packaging.utils import canonicalize_name

from reviews.engine.change import Snapshot, decode
from reviews.engine.limits import MB
from reviews.runner.dependencies.python import MODULE_OF_FRAMEWORK, Declared
from reviews.runner.dependencies.python_files import locked_packages, requirement_lines
from reviews.runner.files import read_within
from reviews.runner.manifests import folders_up, is_within, join
from reviews.runner.toolchain import Runtime, installation_folders


class Environment(NamedTuple):
    """Only its files are read: its programs run nowhere but in the sandbox."""

    prefix: str

    @property
    def runtime(self) -> Runtime:
        settings = decode(read_within(os.path.realpath(self.prefix), "pyvenv.cfg", MB) or b"")
        version = re.search(r"version(?:_info)? = (\d+\.\d+(?:\.\d+)?)", settings)
        python = os.path.realpath(f"{self.prefix}/bin/python3")
        version = version or re.search(r"(\d\.\d+)$", python)
        return Runtime(python, version[1] if version else "{}.{}.{}".format(*sys.version_info))

    def folders(self) -> list[str]:
        """What a sandbox must see of it, and of the Python that it was made from."""
        link = f"{self.prefix}/bin/python3"
        found = [*installation_folders(link), *installation_folders(self.runtime.executable)]
        for _ in range(4):  # the links between may pass through an alias of that Python's folder
            if os.path.islink(link):
                link = os.path.normpath(os.path.join(os.path.dirname(link), os.readlink(link)))
                found += installation_folders(link)
        return found

    def entries(self, pattern: str) -> list[str]:
        return glob(f"{escape(self.prefix)}/lib/python3*/site-packages/{pattern}")

    def versions(self) -> dict[str, str]:
        names = (os.path.basename(path).removesuffix(".dist-info") for path in self.entries("*.dist-info"))
        return {canonicalize_name(name.partition("-")[0]): name.partition("-")[2] for name in names}

    def own_source_folders(self, origin: str, snapshot: Snapshot) -> list[str]:
        """Where the packages that were installed from the tree at `origin` keep their source in it."""
        folders: list[str] = []
        place = re.escape(origin) + r"""(?:/([^"'\n]*))?(?=["'\n]|$)"""
        for file in self.entries("*.pth"):
            folders += re.findall(place, self._text(file))
        for file in self.entries("__editable__*.py"):
            folders += map(os.path.dirname, re.findall(place, self._text(file)))
        for file in self.entries("*/direct_url.json"):
            for project in re.findall(place, unquote(self._text(file))):
                record = self._text(os.path.join(os.path.dirname(file), "RECORD"))
                folders += _sources_of_copies(record, project, snapshot)
        return [folder for folder in folders if not {"..", "site-packages"} & set(folder.split("/"))]

    def _text(self, file: str) -> str:
        return decode(read_within(self.prefix, file, 8 * MB) or b"")


def _sources_of_copies(record: str, project: str, snapshot: Snapshot) -> Iterator[str]:
    """A package that was not installed as editable is a copy, which the checkout must come before."""
    modules = {path.partition("/")[0]: path for path in re.findall(r"(?m)^(\w[^,]*\.py),", record)[::-1]}
    files = [path for path in snapshot.files if is_within(path, project)] if modules else []
    for module in modules.values():
        if found := [path for path in files if f"/{path}".endswith(f"/{module}")]:
            yield min(found, key=len).removesuffix(module).rstrip("/")


def local_environments(snapshot: Snapshot, local: str, folder: str) -> Iterator[Environment]:
    for above in folders_up(folder):
        for path in (join(above, name) for name in (".venv", "venv", "env")):
            # One that the change itself brings could point anywhere on this machine.
            is_committed = f"{path}/pyvenv.cfg" in snapshot.files
            if not is_committed and os.path.isfile(f"{local}/{path}/pyvenv.cfg"):
                yield Environment(os.path.realpath(f"{local}/{path}"))
    if active := os.environ.get("VIRTUAL_ENV"):
        yield Environment(os.path.realpath(active))


def fits(environment: Environment, snapshot: Snapshot, declared: Declared, framework: str) -> bool:
    installed, runtime = environment.versions(), environment.runtime
    if not os.path.isfile(runtime.executable) or not os.path.basename(runtime.executable).startswith(
        "python"
    ):
        return False
    if framework in MODULE_OF_FRAMEWORK and MODULE_OF_FRAMEWORK[framework] not in installed:
        return False
    locked: dict[str, set[str]] = {}
    for package in locked_packages(snapshot, declared.lockfile):
        locked.setdefault(package["name"], set()).add(package["version"])
    if any(name in locked and version not in locked[name] for name, version in installed.items()):
        return False
    if declared.lockfile and not declared.requirements and not locked.keys() <= installed.keys():
        return False
    if not {*declared.choice.files, *declared.choice.constraints} <= snapshot.files.keys():
        return False
    # A constraint binds only a package that is installed.
    files = requirement_lines(snapshot, [*declared.choice.files, *declared.choice.constraints])
    named = ((re.split(r"[^\w.-]", line)[0], line) for lines in files.values() for line in lines)
    limits = [line for name, line in named if canonicalize_name(name) in installed]
    return all(_is_met(line, installed, runtime.version) for line in (*declared.requirements, *limits))


def _is_met(line: str, installed: dict[str, str], python: str) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import

    if re.fullmatch(r"(?:-e\s*)?\.(?:/\S*)?(?:\[.*\])?", line):
        return True  # the project's own package, which comes from the checkout
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return False
    markers = {"python_full_version": python, "python_version": ".".join(python.split(".")[:2])}
    if requirement.marker and not requirement.marker.evaluate(markers):
        return True
    version = installed.get(canonicalize_name(requirement.name))
    return bool(version and not requirement.url and requirement.specifier.contains(version, prereleases=True))
