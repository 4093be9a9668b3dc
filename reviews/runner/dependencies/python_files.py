"""Reads the requirements in each kind of Python manifest and lockfile, in the form that pip takes."""

import configparser
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join, parse_manifest, read_manifest, table

Lists = dict[str, list[str]]


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]


def requirement_lines(snapshot: Snapshot, files: Iterable[str], include: str = "rc") -> Lists:
    """The requirements in these files, and in those that they include with -r or -c."""
    found: Lists = {}
    pending = list(files)
    for path in pending:
        if path in found or path not in snapshot.files:
            continue
        found[path] = []
        for line in "\n".join(snapshot.lines(path)).replace("\\\n", " ").split("\n"):
            line = re.split(r"(?:^|\s)#|\s--", line.strip(), maxsplit=1)[0].strip()
            if named := re.match(r"(-[rc]|--requirement|--constraint)[\s=]*(\S+)", line):
                if named[1].lstrip("-")[0] in include:
                    pending.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), named[2])))
            elif line and not line.startswith("--"):
                found[path].append(line)
    return found


class Project:
    """What a folder's pyproject.toml, setup.cfg and Pipfile require."""

    def __init__(self, snapshot: Snapshot, root: str) -> None:
        self.manifest = manifest = read_manifest(snapshot, join(root, "pyproject.toml"))
        self.main = strings(table(manifest, "project").get("dependencies"))
        self.extras = _lists(table(manifest, "project", "optional-dependencies"))
        listed = table(manifest, "dependency-groups")
        self.groups: Lists = {canonicalize_name(name): _group(listed, name) for name in listed}
        self._add_groups({"dev": table(manifest, "tool", "uv").get("dev-dependencies")})
        self._add_groups(table(manifest, "tool", "pdm", "dev-dependencies"))
        self.optional_groups: set[str] = set()
        self.poetry = table(manifest, "tool", "poetry")
        sources = [*items(self.poetry.get("source")), *items(table(manifest, "tool", "pdm").get("source"))]
        self._read_poetry()
        self._read_setup_cfg(snapshot.text(join(root, "setup.cfg")) or "")
        self.pipfile = read_manifest(snapshot, join(root, "Pipfile"))
        self.main += _from_tables(table(self.pipfile, "packages"))
        self._add_groups({"dev": _from_tables(table(self.pipfile, "dev-packages"))})
        urls = (str(table(source).get("url")) for source in (*sources, *items(self.pipfile.get("source"))))
        self.indexes = tuple(url for url in urls if re.fullmatch(r"https?://[^\s$]+", url))

    def requirements(self, groups: Collection[str], extras: Collection[str]) -> list[str]:
        chosen = [*(self.extras.get(name, []) for name in extras), *(self.groups.get(n, []) for n in groups)]
        return list(dict.fromkeys(line for lines in (self.main, *chosen) for line in lines))

    def _add_groups(self, groups: dict[str, Any]) -> None:
        for name, lines in _lists(groups).items():
            if lines:
                self.groups.setdefault(name, []).extend(
                    re.sub(r"(?:\S+ @ )?file:///\$\{PROJECT_ROOT\}([^#]*).*", r".\1", line) for line in lines
                )

    def _read_poetry(self) -> None:
        listed = table(self.poetry, "dependencies")
        self.main += _from_tables({name: v for name, v in listed.items() if not table(v).get("optional")})
        for extra, names in _lists(table(self.poetry, "extras")).items():
            wanted = set(map(canonicalize_name, names))
            self.extras[extra] = _from_tables(
                {n: v for n, v in listed.items() if canonicalize_name(n) in wanted}
            )
        self._add_groups({"dev": _from_tables(table(self.poetry, "dev-dependencies"))})
        for name, group in table(self.poetry, "group").items():
            self._add_groups({name: _from_tables(table(group, "dependencies"))})
            if table(group).get("optional"):
                self.optional_groups.add(canonicalize_name(name))

    def _read_setup_cfg(self, text: str) -> None:
        parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#",))
        with suppress(configparser.Error):  # the build says what is wrong with it
            parser.read_string(text)
            self.main += _cfg_lines(parser.get("options", "install_requires", fallback=""))
            for name, value in parser.items("options.extras_require"):
                self.extras[canonicalize_name(name)] = _cfg_lines(value)


def locked_packages(snapshot: Snapshot, lockfile: str) -> list[dict[str, Any]]:
    """Each has a name, a version and its hashes. Those from a folder or from git are left out."""
    is_json = lockfile.endswith("Pipfile.lock")
    lock = parse_manifest(snapshot.text(lockfile), is_toml=not is_json)
    listed = [
        table(entry) | {"name": name} for part in lock if is_json for name, entry in table(lock, part).items()
    ]
    return [
        {
            "name": canonicalize_name(str(package.get("name"))),
            "version": str(package["version"]).lstrip("="),
            "hashes": strings(
                package.get("hashes") or [table(f).get("hash") for f in items(package.get("files"))]
            ),
        }
        for package in map(table, listed or items(lock.get("package")))
        if "version" in package
        and not {"editable", "virtual", "directory", "git", "path"} & {*package, *table(package, "source")}
        and table(package, "source").get("type", "legacy") == "legacy"
    ]


def constraints(packages: list[dict[str, Any]], with_hashes: bool) -> str:
    """Pins what a lockfile names. The resolver then chooses which of them this platform needs."""
    by_name: dict[str, dict[Version, list[str]]] = {}
    for package in packages:
        with suppress(InvalidVersion):
            by_name.setdefault(package["name"], {})[Version(package["version"])] = package["hashes"]
    lines = []
    for name, versions in by_name.items():
        if len(versions) == 1:
            [(version, hashes)] = versions.items()
            lines.append(f"{name}=={version}" + "".join(f" --hash={h}" for h in hashes if with_hashes))
        elif versions:  # one for each Python or platform
            lines.append(f"{name}>={min(versions).public},<={max(versions).public}")
    return "\n".join(lines)


def specifiers(text: str) -> str:
    """Poetry's version constraints. Of alternatives, the last is taken."""
    clauses = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*v?(\d[\w.*+!-]*)", text.split("|")[-1]):
        release = [int(part[:9]) for part in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
        if operator in ("^", "~"):
            first = next((n for n, part in enumerate(release) if part), len(release) - 1)
            place = first if operator == "^" else min(1, len(release) - 1)
            limit = ".".join(map(str, [*release[:place], release[place] + 1]))
            clauses += [f">={version.removesuffix('.*')}", f"<{limit}"]
        else:
            clauses.append(f"{'==' if operator in ('', '=') else operator}{version}")
    return ",".join(clauses)


def _from_tables(listed: dict[str, Any]) -> list[str]:
    """Poetry and Pipenv give each package a version, a table, or a list of tables."""
    return [
        _from_table(name, entry if isinstance(entry, dict) else {"version": entry})
        for name, value in listed.items()
        if name != "python"
        for entry in items(value) or [value]
    ]


def _from_table(name: str, entry: dict[str, Any]) -> str:
    extras = f"[{','.join(strings(entry['extras']))}]" if entry.get("extras") else ""
    if path := str(entry.get("path", "")):
        editable = "" if path.endswith((".whl", ".gz", ".zip")) else "-e "
        return f"{editable}{path if path.startswith(('.', '/')) else f'./{path}'}{extras}"
    if "git" in entry:
        revision = next((f"@{entry[key]}" for key in ("rev", "ref", "tag", "branch") if key in entry), "")
        folder = f"#subdirectory={entry['subdirectory']}" if "subdirectory" in entry else ""
        wanted = f" @ git+{str(entry['git']).removeprefix('git+')}{revision}{folder}"
    else:
        url = entry.get("url") or entry.get("file")
        wanted = f" @ {url}" if url else specifiers(str(entry.get("version", "")))
    markers = " and ".join(_markers(entry))
    return f"{name}{extras}{wanted}{f' ; {markers}' if markers else ''}"


def _markers(entry: dict[str, Any]) -> Iterator[str]:
    if "markers" in entry:
        yield f"({entry['markers']})"
    if "platform" in entry:
        yield f"sys_platform == '{entry['platform']}'"
    yield from (
        f"{key} {entry[key]}" for key in ("sys_platform", "os_name", "platform_system") if key in entry
    )
    for operator, version in re.findall(r"([<>=!~]+)([^,]+)", specifiers(str(entry.get("python", "")))):
        yield f"python_{'full_' * (version.count('.') > 1)}version {operator} '{version}'"


def _lists(listed: dict[str, Any]) -> Lists:
    return {canonicalize_name(name): strings(lines) for name, lines in listed.items()}


def _cfg_lines(value: str) -> list[str]:
    return [
        line.strip() for line in value.splitlines() if line.strip() and not re.match(r"\s*(?:file:|%)", line)
    ]


def _group(groups: dict[str, Any], name: str) -> list[str]:
    by_name = {canonicalize_name(key): items(value) for key, value in groups.items()}
    names = [canonicalize_name(name)]
    for current in names:
        included = (canonicalize_name(str(table(i).get("include-group"))) for i in by_name.get(current, []))
        names += [other for other in dict.fromkeys(included) if other in by_name and other not in names]
    return [line for current in names for line in strings(by_name[current])]
