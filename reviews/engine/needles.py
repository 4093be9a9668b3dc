"""Looks for many texts at once, in time that does not grow with their number."""

from collections.abc import Iterable
from functools import cached_property

FEW = 100  # up to here, a search for each is quicker
START = 8


class Needles:
    def __init__(self, needles: Iterable[str]) -> None:
        self._needles = set(filter(None, needles))
        self._width = min(min(map(len, self._needles), default=START), START)

    def found_in(self, text: str) -> set[str]:
        if len(self._needles) <= FEW:
            return {needle for needle in self._needles if needle in text}
        width, lengths = self._width, self._lengths
        likely = [at for at in range(len(text)) if text[at : at + width] in lengths]
        pieces = (text[at : at + length] for at in likely for length in lengths[text[at : at + width]])
        return self._needles.intersection(pieces)

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """Of the needles that start alike."""
        lengths: dict[str, set[int]] = {}
        for needle in self._needles:
            lengths.setdefault(needle[: self._width], set()).add(len(needle))
        return lengths
