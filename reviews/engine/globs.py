"""Path patterns in review.yml and lenses: `*`, `?`, `**` and `{a,b}`.

As in .gitignore, a pattern with no inner slash matches at any depth, and a folder matches all below it.
Brackets are plain text, because `app/[id]/` is a common folder name.
"""

import re
from collections.abc import Callable, Iterable

TOKEN = r"(?:\*\*/)+|\*+|\?|\{[^{}]*,[^{}]*\}|\\?."


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """The last matching pattern decides, and one that starts with `!` excludes."""
    rules = [
        (not pattern.startswith("!"), re.compile(glob_regex(pattern.removeprefix("!")), re.DOTALL))
        for pattern in patterns
    ][::-1]
    return lambda path: next((wanted for wanted, rule in rules if rule.fullmatch(path)), False)


def glob_regex(pattern: str, with_contents: bool = True) -> str:
    pattern = "/" + pattern[2:] if pattern.startswith("./") else pattern
    start = "" if "/" in pattern.rstrip("/") else "(?:.*/)?"
    end = "/.*" if pattern.endswith("/") else "(?:/.*)?" if with_contents else ""
    return start + _translate(pattern.strip("/")) + end


def _translate(pattern: str) -> str:
    return "".join(map(_token_regex, re.findall(TOKEN, pattern)))


def _token_regex(token: str) -> str:
    if token.startswith("**"):
        return "(?:.*/)?" if token.endswith("/") else ".*"
    if token.startswith("{") and len(token) > 1:
        return "(?:" + "|".join(map(_translate, token[1:-1].split(","))) + ")"
    return {"*": "[^/]*", "?": "[^/]"}.get(token) or re.escape(token[-1])
