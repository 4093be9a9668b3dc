"""CODEOWNERS, as GitHub reads it."""

import re
from collections.abc import Callable

from reviews.engine.change import Snapshot
from reviews.engine.globs import glob_regex

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
Owners = Callable[[str], list[str]]


def read_codeowners(base: Snapshot) -> Owners:
    path = next((place for place in PLACES if place in base.files), None)
    return parse_codeowners((path and base.text(path)) or "")


def parse_codeowners(text: str) -> Owners:
    """The last rule that matches a path names its owners, and may name none."""
    rules = [rule for line in reversed(text.splitlines()) if (rule := _rule(line))]
    return lambda path: next((owners for pattern, owners in rules if pattern.fullmatch(path)), [])


def _rule(line: str) -> tuple[re.Pattern[str], list[str]] | None:
    words = re.findall(r"(?:\\.|\S)+", line)
    if not words or words[0].startswith(("#", "!")):
        return None
    pattern, *rest = words
    owners = [word for word in " ".join(rest).partition("#")[0].split() if "@" in word]
    # Braces are plain text here, and unlike in .gitignore a final `/*` stops at one level.
    regex = glob_regex(re.sub(r"(?<!\\)\{", r"\\{", pattern), with_contents=not pattern.endswith("/*"))
    return re.compile(regex, re.DOTALL), owners
