"""Skeletons that were merged and never filled in. They test nothing, whatever they import."""

from collections.abc import Iterable

from reviews.engine.analysis import Analysis
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.languages.testing.records import NOT_WRITTEN


def skeletons_among(analysis: Analysis, paths: Iterable[str]) -> dict[str, str]:
    """Each with its text. A skeleton is written with one test, so longer files are not read."""
    inventory = analysis.impact.inventory
    short = [path for path in paths if path in inventory and len(inventory[path].titles) == 1]
    return {
        path: text
        for path, text in analysis.change.head.texts(short).items()
        if NOT_WRITTEN in text and read_test_code(path, text).is_skeleton
    }


def earlier_copy(analysis: Analysis, code: str) -> str:
    """The path of a skeleton with the same imports and title. Its comments may name other lines."""
    skeletons = skeletons_among(analysis, analysis.impact.inventory)
    return next((path for path, text in skeletons.items() if _statements(text) == _statements(code)), "")


def _statements(code: str) -> list[str]:
    return [line for line in map(str.strip, code.splitlines()) if line and not line.startswith(("#", "//"))]
