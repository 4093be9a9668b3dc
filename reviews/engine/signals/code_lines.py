"""A file's lines without their comments, and without their text, for patterns that should see only code."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple
from weakref import WeakKeyDictionary

from reviews.engine.languages.comments import MaskedLines, lines_of
from reviews.engine.limits import MAX_LINE_CHARS
from reviews.engine.scope.records import FileScope, Hunk

CACHED_FILES = 16
MAX_LINES_ABOVE = 200
IMPORT = re.compile(r"""\s*(?:import\b(?!\s*[.(])|from [\w.]+ import |\} from ["']|export .* from ["'])""")
LOG_CALL = re.compile(r"\s*(?:\w+\.)*(?:(?:console|_?log|logger|logging)\.\w+|print)\(")
NAME = re.compile(r"[A-Za-z_$][\w$]*+")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")


class ChangedLine(NamedTuple):
    number: int  # on its own side
    anchor: int  # the head line that may be cited for it
    plain: str
    code: str


# Every rule reads the changed lines, so they last as long as their file. Whole files are too large for that.
_changed_lines: WeakKeyDictionary[FileScope, dict[tuple[object, int], list[ChangedLine]]] = (
    WeakKeyDictionary()
)


@lru_cache(maxsize=CACHED_FILES)
def old_side(file: FileScope) -> MaskedLines:
    return lines_of(file.old_path, file.old_text)


@lru_cache(maxsize=CACHED_FILES)
def new_side(file: FileScope) -> MaskedLines:
    return lines_of(file.path, file.new_text)


def added(file: FileScope, hunk: Hunk) -> list[ChangedLine]:
    return _lines(file, new_side, hunk.added, hunk.new_start, hunk.anchors)


def removed(file: FileScope, hunk: Hunk) -> list[ChangedLine]:
    anchors = chain(() if hunk.is_deletion else hunk.anchors, repeat(hunk.anchors[-1]))
    return _lines(file, old_side, hunk.removed, hunk.old_start, anchors)


def all_added(file: FileScope) -> Iterator[ChangedLine]:
    return (line for hunk in file.behavioural_hunks for line in added(file, hunk))


def all_removed(file: FileScope) -> Iterator[ChangedLine]:
    return (line for hunk in file.behavioural_hunks for line in removed(file, hunk))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def enclosing_lines(file: FileScope, number: int) -> list[str]:
    """The less indented lines above a line, nearest first."""
    lines = new_side(file).plain
    enclosing, depth = [], indent_of(lines[number])
    for text in reversed(lines[max(number - MAX_LINES_ABOVE, 0) : number]):
        indent = indent_of(text)
        if text.strip() and indent < depth:
            enclosing.append(text)
            depth = indent
    return enclosing


def words_of(text: str) -> list[str]:
    """ "totalVATRate" and "total_vat_rate" both give total, vat and rate."""
    return " ".join(WORD.findall(text)).lower().split()


def _lines(
    file: FileScope,
    side: Callable[[FileScope], MaskedLines],
    texts: Sequence[str],
    start: int,
    anchors: Iterable[int],
) -> list[ChangedLine]:
    if not texts:
        return []
    known = _changed_lines.setdefault(file, {})
    if (side, start) in known:
        return known[side, start]
    # No string or comment spans lines in JSON data, so a large catalogue need not be read whole.
    is_data = file.path.endswith(".json") and file.file_class != "config"
    (plain, code), first = (lines_of(file.path, "\n".join(texts)), 1) if is_data else (side(file), start)
    known[side, start] = [
        ChangedLine(
            start + step, anchor, plain[first + step][:MAX_LINE_CHARS], code[first + step][:MAX_LINE_CHARS]
        )
        for step, anchor in zip(range(len(texts)), anchors, strict=False)
    ]
    return known[side, start]
