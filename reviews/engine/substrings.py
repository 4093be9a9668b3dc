"""Looks for many texts at once, in time that does not grow with their number."""

from collections.abc import Iterable
from functools import cached_property

FEW = 100  # up to here, a search for each is quicker
START = 8


class SubstringFinder:
    def __init__(self, substrings: Iterable[str]) -> None:
        self._substrings = set(filter(None, substrings))
        self._width = min(min(map(len, self._substrings), default=START), START)

    def found_in(self, text: str) -> set[str]:
        if len(self._substrings) <= FEW:
            return {substring for substring in self._substrings if substring in text}
        width, lengths = self._width, self._lengths
        likely = [at for at in range(len(text)) if text[at : at + width] in lengths]
        slices = (text[at : at + length] for at in likely for length in lengths[text[at : at + width]])
        return self._substrings.intersection(slices)

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """Of the substrings that start alike."""
        lengths: dict[str, set[int]] = {}
        for substring in self._substrings:
            lengths.setdefault(substring[: self._width], set()).add(len(substring))
        return lengths
