"""What the engine needs from outside. The third port, a model, is in passes/model.py."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol


class Span(NamedTuple):
    """One hunk of a diff without context. With a count of 0, its start is the line before the gap."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


class Repository(Protocol):
    @property
    def identity(self) -> str:
        """The same from run to run, so that what was worked out for one commit can serve the next."""

    def tree(self, commit: str) -> dict[str, str]:
        """Path to blob id, for regular files only: a symlink is never followed."""

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Contents in one batch. A blob that is missing or over MAX_BLOB_BYTES is left out."""

    def digests(self, ids: list[str], function: Callable[[bytes], bytes]) -> dict[str, bytes]:
        """The function's result for each readable blob. It may run in another process, so it is pure."""

    def spans(self, base: str, head: str, skip: Collection[str]) -> dict[tuple[str, str], list[Span]]:
        """The hunks of each edited file, keyed by its old and new blob id."""

    def messages(self, base: str, head: str) -> list[str]:
        """Those of the latest commits that the head adds, oldest first and without merges."""


class FactStore(Protocol):
    """A cache that may forget anything at any time."""

    def get(self, kind: str, keys: Collection[str]) -> dict[str, bytes]: ...

    def put(self, kind: str, values: Mapping[str, bytes]) -> None: ...
