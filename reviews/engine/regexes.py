"""Runs a regular expression that comes from the reviewed repository."""

import re
from functools import lru_cache
from math import prod

from reviews.engine.deadline import UndecidedError

MAX_MATCHER_CHARS = 2_000
MAX_MATCHER_REPEATS = 100_000  # all counts such as {8} multiplied, since compiling spells them out
PATTERN_SECONDS = 0.05  # a stage's deadline cannot interrupt one search
PLAIN_BRACE = r"(?<!\\)(?<!\\[pPN])\{(?!\d+,?\d*\}|,\d+\})"  # else read as a fuzzy match


@lru_cache(maxsize=4096)
def pattern_finds(pattern: str, text: str) -> bool:
    import regex  # unlike re, it can give up on a pattern that would run for ever

    counts = (max(int(count), 1) for count in re.findall(r"\{(\d+)", pattern))
    if len(pattern) > MAX_MATCHER_CHARS or prod(counts) > MAX_MATCHER_REPEATS:
        raise UndecidedError("a regular expression is too large")
    try:
        return bool(regex.search(re.sub(PLAIN_BRACE, r"\\{", pattern), text, timeout=PATTERN_SECONDS))
    except TimeoutError as error:
        raise UndecidedError("a regular expression takes too long") from error
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise UndecidedError("a regular expression could not be read") from error
