"""Finds the repository's files in a report that was written in another folder, or on another machine."""

import posixpath
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple


class PrefixRewrite(NamedTuple):
    """Turns a report's path into the repository's: one prefix is cut off, or another put before it."""

    cut: str
    added: str


def locate(spellings: Sequence[tuple[str, ...]], files: Collection[str], folder: str = "") -> list[list[str]]:
    """For each record, the files it may mean: none, one, or several when that is ambiguous.

    The rewrite that places the most records wins, so one `index.ts` is not taken for another.
    `folder` is where the report lies in the repository, which settles a tie.
    """
    in_git = {normal_path(file): file for file in files}
    paths = list(dict.fromkeys(_normal(record) for record in spellings))
    named = {path for record in paths for path in record}
    ending_in: dict[str, list[str]] = {}
    for file in in_git:
        for _, rest in _splits(file):
            if rest in named:
                ending_in.setdefault(rest, []).append(file)
    options = [
        [option for path in record for option in _options(path, in_git, ending_in)] for record in paths
    ]
    votes = Counter(rule for record in options for rule in {rule for rule, _ in record})

    def rank(rule: PrefixRewrite) -> tuple[int, bool, bool, int]:
        return (
            votes[rule],
            bool(rule.added) and folder.startswith(rule.added),
            not rule.added,
            -len(rule.cut),
        )

    root = max(votes, key=rank, default=PrefixRewrite("", ""))
    located = {}
    for record, candidates in zip(paths, options, strict=True):
        if root.cut and any(path.startswith(root.cut) for path in record):
            candidates = [(rule, file) for rule, file in candidates if rule == root]
        best = max((rank(rule) for rule, _ in candidates), default=None)
        located[record] = sorted({in_git[file] for rule, file in candidates if rank(rule) == best})
    return [located[_normal(record)] for record in spellings]


def _normal(record: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(normal_path, record))


def normal_path(path: str) -> str:
    """A tool on macOS may write é as two characters, where git has one."""
    return unicodedata.normalize("NFC", posixpath.normpath(path.replace("\\", "/")))


def _options(
    path: str, files: Collection[str], ending_in: dict[str, list[str]]
) -> Iterator[tuple[PrefixRewrite, str]]:
    for cut, rest in _splits(path):
        if cut and rest in files and "node_modules/" not in cut and "site-packages/" not in cut:
            yield PrefixRewrite(cut, ""), rest
    for file in ending_in.get(path, ()):
        yield PrefixRewrite("", file.removesuffix(path)), file


def _splits(path: str) -> Iterator[tuple[str, str]]:
    start = 0
    while True:
        yield path[:start], path[start:]
        if not (start := path.find("/", start) + 1):
            return
