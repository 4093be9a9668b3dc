"""CODEOWNERS, as GitHub reads it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from reviews.engine.change import Snapshot, encoding_problem
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_regex
from reviews.engine.limits import MAX_CODEOWNERS_BYTES, MB

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
Owners = Callable[[str], list[str]]


class OwnerRule(NamedTuple):
    pattern: str
    plain: str  # its longest run of plain text, which spares compiling most rules
    owners: list[str]


def read_codeowners(base: Snapshot, notes: set[str]) -> Owners:
    path = next((place for place in PLACES if place in base.files), None)
    text = base.text(path) if path else ""
    if text is None or len(text) > MAX_CODEOWNERS_BYTES:
        notes.add(
            f"{path} is over {MAX_CODEOWNERS_BYTES // MB} MB or absent from this copy, so it names no area."
        )
        text = ""
    elif path and (problem := encoding_problem(path, text)):
        notes.add(f"{problem} Until then, it names no area.")
        text = ""
    return parse_codeowners(text)


def parse_codeowners(text: str) -> Owners:
    """The last rule that matches a path names its owners, and may name none."""
    rules = [rule for line in reversed(text.splitlines()) if (rule := _rule(line))]
    compiled = cache(_compiled)

    @cache
    def owners(path: str) -> list[str]:
        found = (rule for rule in rules if rule.plain in path and compiled(rule.pattern).fullmatch(path))
        return next((rule.owners for rule in found), [])

    return owners


def _rule(line: str) -> OwnerRule | None:
    words = re.findall(r"(?:\\.|\S)+", line)
    if not words or words[0].startswith(("#", "!")):
        return None
    pattern, *rest = words
    owners = [word for word in " ".join(rest).partition("#")[0].split() if "@" in word]
    return OwnerRule(pattern, max(re.split(r"[*?\\/]", pattern.removeprefix("./")), key=len), owners)


def _compiled(pattern: str) -> re.Pattern[str]:
    regex = "(?!)"  # GitHub, too, passes over a line that it cannot use
    with suppress(InputError):
        # Braces are plain text here, and unlike in .gitignore a final `/*` stops at one level.
        regex = glob_regex(re.sub(r"(?<!\\)\{", r"\\{", pattern), with_contents=not pattern.endswith("/*"))
    return re.compile(regex, re.DOTALL)
