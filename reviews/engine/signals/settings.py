"""Signals about configuration and dependencies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import all_added, all_removed
from reviews.engine.signals.hits import Hit

ENV_READ = re.compile(
    r"""(?:(?:process|import\.meta)\.env(?:\.|\[["'])|\b(?:environ(?:\.get\(|\[)|getenv\("""
    r"""|env\w*(?:\.\w+)?\()["'])"""
    r"([A-Z][A-Z\d_]+)"
)
MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|requirements[^/]*\.(?:txt|in)|requirements/[^/]+|pyproject\.toml"
    r"|Pipfile|go\.mod"
    r"|Gemfile|Cargo\.toml|composer\.json|pnpm-workspace\.yaml)$"
)
REQUIREMENT = re.compile(
    r"""\s*(?:gem )?["']?([@\w][\w@./-]*)(?:\[[\w, -]*\])?["']?\s*(?:[:=,]\s*["']|:? )?[\s=<>~^!v]*"""
    r"(?<![\w.-][\w.-])(\d+(?:\.[\w-]+)+|(?<=[=~^>])\d+)"
)
NOT_PACKAGES = {"version", "requires-python", "target-version", "python_version"}


class Bump(NamedTuple):
    name: str
    old: str  # empty for a new dependency
    new: str
    line: int

    @property
    def is_major(self) -> bool:
        """Below 1.0, the second number is the major one."""
        old, new = (version.removeprefix("0.").partition(".")[0] for version in (self.old, self.new))
        return bool(self.old) and old != new

    def __str__(self) -> str:
        return f"{self.name} {self.old} to {self.new}" if self.old else f"{self.name} {self.new} (new)"


def bumps_in(file: FileScope) -> list[Bump]:
    if not MANIFEST.search(file.path):
        return []
    before = {found[1]: found[2] for line in all_removed(file) if (found := REQUIREMENT.match(line.plain))}
    return [
        Bump(found[1], before.get(found[1], ""), found[2], line.anchor)
        for line in all_added(file)
        if (found := REQUIREMENT.match(line.plain))
        and found[1] not in NOT_PACKAGES
        and before.get(found[1]) != found[2]
    ]


def variables_read_in(file: FileScope) -> dict[str, int]:
    """Each environment variable on an added line, with its first such line."""
    mentions_env = any("env" in text for hunk in file.hunks for text in hunk.added)
    if file.file_class not in ("source", "config") or not mentions_env:
        return {}
    reads = [(name, line.anchor) for line in all_added(file) for name in ENV_READ.findall(line.plain)]
    return dict(reversed(reads))


def settings_hits(file: FileScope) -> Iterator[Hit]:
    first = first_anchor(file)
    bumps = bumps_in(file)
    for bump in bumps:
        yield Hit("dependency_bump", file.path, bump.line, str(bump), 3 if bump.is_major else 2)
    for name, line in variables_read_in(file).items():
        yield Hit("config_env", file.path, line, f"Reads the environment variable {name}", 2)
    if file.file_class == "lockfile":
        yield Hit("dependency_bump", file.path, first, "Locked versions changed", 2)
    elif file.file_class == "config" and not bumps:
        yield Hit("config_env", file.path, first, "A configuration file changed", 2)
    elif file.file_class == "migration":
        yield Hit("migration", file.path, first, f"A migration was {file.status}", 4)


def first_anchor(file: FileScope) -> int:
    return next((hunk.anchors[0] for hunk in file.behavioural_hunks), 0)
