"""What a framework's route finder is given."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.languages.routing.route import Route

T = TypeVar("T")


class Project(Protocol):
    """One commit. Its files are read only through these methods, which record what the routes depend on."""

    snapshot: Snapshot

    def facts(self, kind: str, paths: Iterable[str], extract: Callable[[str], T]) -> dict[str, T]:
        """`extract(text)` for each readable file, cached by blob, so it gives plain data."""

    def users_of(self, *packages: str) -> list[str]:
        """The files that import these third-party packages."""

    def importers(self, path: str) -> list[str]: ...

    def preload(self, paths: Iterable[str]) -> None:
        """Reads in one batch the files in which names will be located."""

    def locate(self, path: str, name: str, shallow: bool = False) -> tuple[str, str]:
        """The file that defines a dotted name, and its name there. "specifier#name" is another file's."""

    def constants(self, path: str) -> dict[str, str]: ...

    def note_cut(self, cause: str) -> None:
        """Tells the reader that routes may be missing."""

    def note_unread(self, paths: list[str]) -> None: ...


RouteFinder = Callable[[Project], Iterable[Route]]
