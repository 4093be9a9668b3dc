"""Path patterns in review.yml and lenses: `*`, `?`, `**` and `{a,b}`.

As in .gitignore, a pattern with no inner slash matches at any depth, and a folder matches all below it.
Brackets are plain text, because `app/[id]/` is a common folder name.
"""

import math
import re
from collections.abc import Callable, Iterable
from itertools import product

from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_GLOB_CHARS
from reviews.engine.wording import clip

TOKEN = r"(?:(?<![^/{,])\*\*/)+|\*+|\?|\{[^{},]*,[^{}]*\}|\\?."
WITHIN_FOLDER, ANY_FOLDERS, ANYTHING = "[^/]*?", "(?:.*?/)??", ".*?"


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """The last matching pattern decides, and one that starts with `!` excludes."""
    rules = [
        (not pattern.startswith("!"), re.compile(glob_regex(pattern.removeprefix("!")), re.DOTALL))
        for pattern in patterns
    ][::-1]
    return lambda path: next((wanted for wanted, rule in rules if rule.fullmatch(path)), False)


def glob_regex(pattern: str, with_contents: bool = True) -> str:
    pattern = "/" + pattern[2:] if pattern.startswith("./") else pattern
    start = [] if "/" in pattern.rstrip("/") else [ANY_FOLDERS]
    end = "/.*" if pattern.endswith("/") else "(?:/.*)?" if with_contents else ""
    choices = [
        token[1:-1].split(",") if token[0] == "{" and len(token) > 1 else [token]
        for token in re.findall(TOKEN, pattern.strip("/")[:MAX_GLOB_CHARS])
    ]
    if len(pattern) * math.prod(map(len, choices)) > MAX_GLOB_CHARS:
        raise InputError(f"The pattern {clip(pattern, 60)!r} is too long, or has too many braces. Split it.")
    spellings = (map(_token_regex, re.findall(TOKEN, "".join(chosen))) for chosen in product(*choices))
    return "(?:" + "|".join(_without_backtracking([*start, *tokens]) for tokens in spellings) + ")" + end


def _token_regex(token: str) -> str:
    if token.startswith("**"):
        return ANY_FOLDERS if token.endswith("/") else ANYTHING
    return {"*": WITHIN_FOLDER, "?": "[^/]"}.get(token) or re.escape(token[-1])


def _without_backtracking(tokens: list[str]) -> str:
    """A wildcard keeps its shortest match once a later one can take up the slack, as in `fnmatch`."""
    done, deep, shallow = "", "", ""  # since the last `**`, and since the last `*`
    for token in tokens:
        if token in (ANY_FOLDERS, ANYTHING):
            done, deep, shallow = f"{done}(?>{deep}{shallow})", token, ""
        elif token == WITHIN_FOLDER:
            deep, shallow = f"{deep}(?>{shallow})", token
        else:
            shallow += token
    return done + deep + shallow
