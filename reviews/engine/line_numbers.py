"""From offsets in a text to line numbers."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate


def line_finder(text: str) -> Callable[[int], int]:
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    return lambda offset: bisect_right(starts, offset)
