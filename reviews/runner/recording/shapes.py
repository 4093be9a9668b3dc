"""A file's lines as numbers, so that a map can be laid over a later version without keeping the text."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

INDENT_BITS = 10
NO_CODE = (1 << INDENT_BITS) - 1  # the indent of a blank line or a comment
COMMENT_STARTS = ("# ", "//", "/*", "* ", "*/")
MAX_COMPARED_PAIRS = 25_000_000  # more lines than this, old by new, count as one edit


def shapes_of(lines: Iterable[str]) -> list[int]:
    """Each line's checksum and indent."""
    return [zlib.crc32(line.encode()) << INDENT_BITS | _indent(line) for line in lines]


def _indent(line: str) -> int:
    code = line.lstrip()
    is_code = code and not f"{code} ".startswith(COMMENT_STARTS)
    return min(len(line) - len(code), NO_CODE - 1) if is_code else NO_CODE


def indent_of(shape: int) -> int:
    return shape & NO_CODE


def edits(old: Sequence[int], new: Sequence[int]) -> list[tuple[range, range]]:
    """The runs of lines that differ, by index on each side."""
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    end = next((n for n in range(shorter - start) if old[-1 - n] != new[-1 - n]), shorter - start)
    removed, added = range(start, len(old) - end), range(start, len(new) - end)
    if min(len(removed), len(added)) <= 1 or len(removed) * len(added) > MAX_COMPARED_PAIRS:
        return [(removed, added)] if removed or added else []
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, old[start : removed.stop], new[start : added.stop])
    return [
        (removed[first:last], added[new_first:new_last])
        for kind, first, last, new_first, new_last in matcher.get_opcodes()
        if kind != "equal"
    ]


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def bits_of(mask: int) -> Iterator[int]:
    digits = bin(mask)[:1:-1]
    place = digits.find("1")
    while place >= 0:
        yield place
        place = digits.find("1", place + 1)
