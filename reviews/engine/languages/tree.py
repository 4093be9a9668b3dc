"""Looks files up for the resolvers, and records what each answer depends on.

A link can change when another file appears or goes. So a lookup leaves marks, `marks_of` gives those that
a path would answer, and only the files that hold one of them are linked again.
"""

from collections.abc import Iterable
from functools import cached_property

from reviews.engine.change import Snapshot, starting_with
from reviews.engine.paths import folder_of, folders_above, name_of


def stems_of(path: str, candidates: Iterable[str]) -> list[str]:
    """Every stem for which `FileLookup.find` could give this path."""
    rooted = "/" + path
    return [rooted.removesuffix(ending)[1:] for ending in candidates if rooted.endswith(ending)]


def marks_of(path: str) -> list[str]:
    """Besides its stems."""
    under = (f"under:{folder}" for folder in folders_above(path))
    return [*under, f"name:{name_of(path)}", f"ending:{path.rpartition('.')[2]}"]


def fits(pieces: list[str], text: str) -> bool:
    """Whether the text is two or more pieces in this order, with anything between them."""
    first, *middle, last = pieces
    if not (text.startswith(first) and text.endswith(last)):
        return False
    at = len(first)
    for piece in middle:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return at + len(last) <= len(text)


class FileLookup:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.files = snapshot.files
        self.marks: list[str] = []

    def find(self, stem: str, endings: tuple[str, ...]) -> str | None:
        """A hit leaves no mark: the files that import it are linked again when it or a rival changes."""
        for ending in endings:
            if (path := stem + ending if stem else ending[1:]) in self.files:
                return path
        self.marks.append(stem)
        return None

    def under(self, start: str, end: str) -> list[str]:
        self.marks.append(f"under:{folder_of(start)}")
        return [path for path in self.snapshot.under(start) if path.endswith(end)]

    def ending_in(self, tail: str) -> list[str]:
        """Files whose last path segments are `tail`."""
        self.marks.append(f"name:{name_of(tail)}")
        return self._ending_with(f"/{tail}")

    def like(self, pieces: list[str]) -> list[str]:
        """Files whose path ends in these pieces, with any part of one name between them."""
        self.marks.append(f"ending:{pieces[-1].rpartition('.')[2]}")
        depth = "".join(pieces).count("/") + 1
        paths = (path for path in self._ending_with(pieces[-1]) if pieces[0] in path)
        return [path for path in paths if fits(pieces, "/".join(path.split("/")[-depth:]))]

    def _ending_with(self, end: str) -> list[str]:
        return [path[-2::-1] for path in starting_with(end[::-1], self._backwards)]

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(path[::-1] + "/" for path in self.files)
