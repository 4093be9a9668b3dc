"""What a change touches, line by line. Line numbers start at 1."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal

from reviews.engine.change import Status
from reviews.engine.index.classes import FileClass


@dataclass(frozen=True)
class Hunk:
    """One run of removed and added lines. On a side with no lines, the start is the line before the gap."""

    old_start: int
    new_start: int
    removed: tuple[str, ...]
    added: tuple[str, ...]
    anchors: tuple[int, ...]  # the head lines that may be cited for it; (0,) when the head has none
    behavioural: bool = True  # False for comments, formatting, import order and moved code

    @property
    def is_deletion(self) -> bool:
        return not self.added

    @property
    def old_end(self) -> int:
        """The first line of the base after it."""
        return self.old_start + (len(self.removed) or 1)

    def added_lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.added, self.new_start)

    def removed_lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.removed, self.old_start)


@dataclass(frozen=True, eq=False)
class FileScope:
    path: str
    old_path: str
    status: Status
    file_class: FileClass
    kind: Literal["file", "symlink", "submodule"] = "file"
    mode_changed: bool = False
    endings_changed: bool = False  # to or from CRLF
    old_lines: tuple[str, ...] = ()
    new_lines: tuple[str, ...] = ()
    hunks: tuple[Hunk, ...] = ()
    unread: str = ""  # why its lines were not read
    unparsed: bool = False  # a program that is too long or too deep for a syntax tree
    ignored: bool = False  # by the owner's review.yml
    behavioural: bool = True

    @cached_property
    def old_text(self) -> str:
        return "\n".join(self.old_lines)

    @cached_property
    def new_text(self) -> str:
        return "\n".join(self.new_lines)

    @cached_property
    def changed(self) -> frozenset[int]:
        return frozenset(number for hunk in self.hunks for number, _ in hunk.added_lines())

    @cached_property
    def citable(self) -> frozenset[int]:
        """Changed lines and deletion anchors: where a claim's first citation may start."""
        return frozenset(anchor for hunk in self.hunks for anchor in hunk.anchors)

    @cached_property
    def behavioural_hunks(self) -> list[Hunk]:
        return [hunk for hunk in self.hunks if hunk.behavioural]

    def hunks_from(self, first: int, last: int) -> tuple[Hunk, ...]:
        """Those that start within these lines of the base."""
        start = attrgetter("old_start")
        return self.hunks[
            bisect_left(self.hunks, first, key=start) : bisect_right(self.hunks, last, key=start)
        ]

    def new_line(self, old_line: int) -> int:
        """Where a line of the base stands now, by the hunks that end above it."""
        passed = bisect_right(self.hunks, old_line, key=attrgetter("old_end"))
        last = self.hunks[passed - 1] if passed else None
        return old_line + last.new_start + (len(last.added) or 1) - last.old_end if last else old_line

    def kept_line(self, old_line: int) -> int | None:
        """The same, or None if the change removes or rewrites it."""
        return None if old_line in self.removed else self.new_line(old_line)

    @cached_property
    def removed(self) -> frozenset[int]:
        return frozenset(number for hunk in self.hunks for number, _ in hunk.removed_lines())

    @cached_property
    def additions(self) -> int:
        return sum(len(hunk.added) for hunk in self.hunks)

    @cached_property
    def deletions(self) -> int:
        return sum(len(hunk.removed) for hunk in self.hunks)


@dataclass(frozen=True)
class ChangeScope:
    files: tuple[FileScope, ...]

    @cached_property
    def by_path(self) -> dict[str, FileScope]:
        return {file.path: file for file in self.files}

    @cached_property
    def behavioural_files(self) -> list[FileScope]:
        return [file for file in self.files if file.behavioural]
