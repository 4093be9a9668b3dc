"""Runs a regular expression that comes from the reviewed repository."""

import re
from functools import lru_cache
from math import prod

from reviews.engine.deadline import UndecidedError
from reviews.engine.limits import MATCHER_SECONDS, MAX_MATCHER_CHARS, MAX_PATTERN_REPEATS

PLAIN_BRACE = r"(?<!\\)(?<!\\[pPN])\{(?!\d+,?\d*\}|,\d+\})"  # else read as a fuzzy match


@lru_cache(maxsize=4096)
def pattern_finds(pattern: str, text: str) -> bool:
    import regex  # unlike re, it can give up on a pattern that would run for ever

    counts = (max(int(count), 1) for count in re.findall(r"\{(\d+)", pattern))
    if len(pattern) > MAX_MATCHER_CHARS or prod(counts) > MAX_PATTERN_REPEATS:
        raise UndecidedError("a regular expression is too large")
    try:
        return bool(regex.search(re.sub(PLAIN_BRACE, r"\\{", pattern), text, timeout=MATCHER_SECONDS))
    except TimeoutError as error:
        raise UndecidedError("a regular expression takes too long") from error
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise UndecidedError("a regular expression could not be read") from error
