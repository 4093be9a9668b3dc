"""The engine's input: two commits, and the paths that differ between them."""

from bisect import bisect_left
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from reviews.engine.ports import Repository

T = TypeVar("T")
Status = Literal["added", "removed", "modified", "renamed"]
SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"


def decode(data: bytes) -> str:
    return data.decode("utf-16" if is_utf16(data) else "utf-8-sig", "replace")


def is_utf16(data: bytes) -> bool:
    """By its byte order mark, as PowerShell's `>` and Notepad's "Unicode" write it."""
    return data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))


def encoding_problem(subject: str, text: str) -> str:
    """Empty for text that `decode` could read."""
    if "\0" not in text:
        return ""
    return f"{subject} holds NUL characters, as UTF-16 or UTF-32 does. Save it as UTF-8."


def split_lines(text: str) -> list[str]:
    """Lines as git counts them: str.splitlines would also break at a form feed or U+2028."""
    lines = (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def starting_with(start: str, ordered: list[str]) -> list[str]:
    """Without a pass over the whole sorted list."""
    first = bisect_left(ordered, start)
    return ordered[first : bisect_left(ordered, True, first, key=lambda text: not text.startswith(start))]


class Snapshot:
    """One commit's files, read on demand and remembered."""

    def __init__(self, repository: Repository, commit: str, is_head: bool = True) -> None:
        self.repository = repository
        self.commit = commit
        self.is_head = is_head
        self._texts: dict[str, str] = {}
        self._derived: dict[str, Any] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        """Path to blob id."""
        return self.repository.tree(self.commit)

    def under(self, start: str) -> list[str]:
        """The paths that start with this text."""
        return starting_with(start, self.once("paths", lambda: sorted(self.files)))

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Remembers something worked out from this commit, such as its graph, for every later step."""
        if name not in self._derived:
            self._derived[name] = compute()
        value: T = self._derived[name]
        return value

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Reads in one batch. A path that is absent or unreadable is left out."""
        ids = {path: self.files[path] for path in paths if path in self.files}
        unread = set(ids.values()).difference(self._texts)
        self._texts.update((blob, decode(data)) for blob, data in self.repository.blobs(unread))
        return {path: self._texts[blob] for path, blob in ids.items() if blob in self._texts}

    def text(self, path: str) -> str | None:
        if (blob := self.files.get(path)) is None:
            return None
        return self._texts[blob] if blob in self._texts else self.texts([path]).get(path)

    def lines(self, path: str) -> list[str]:
        return split_lines(self.text(path) or "")


class ChangedPath(NamedTuple):
    """The side on which the file does not exist has an empty blob id and mode."""

    path: str
    old_path: str  # equals `path` unless the file was renamed
    status: Status
    old_blob: str
    new_blob: str
    old_mode: str
    new_mode: str


class Change(NamedTuple):
    base: Snapshot  # the merge base
    head: Snapshot
    base_tip: Snapshot  # the only source of the owner's settings, since the change is untrusted
    paths: tuple[ChangedPath, ...]
    title: str = ""
    body: str = ""

    @property
    def messages(self) -> list[str]:
        """Of its commits, oldest first."""
        base, head = self.base.commit, self.head.commit
        return self.head.once(f"messages since {base}", lambda: self.head.repository.messages(base, head))
