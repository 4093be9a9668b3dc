"""From a Change to its lines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reviews.engine.change import SUBMODULE_MODE, SYMLINK_MODE, Change, ChangedPath, decode, split_lines
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import classify
from reviews.engine.limits import MAX_BLOB_BYTES, MAX_CHANGED_LINES, MAX_READ_BYTES, MAX_READ_LINES, MB
from reviews.engine.ports import Span
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk

BINARY_PROBE_BYTES = 8000  # as in git
OVER_THE_BLOB_LIMIT = f"being over {MAX_BLOB_BYTES // MB} MB or absent from this copy"
OVER_THE_READ_LIMIT = f"as the changed files hold over {MAX_READ_BYTES // MB} MB or {MAX_READ_LINES:,} lines"
OVER_THE_LINE_LIMIT = f"as over {MAX_CHANGED_LINES:,} lines changed"

Lines = tuple[str, ...]


class BlobText(NamedTuple):
    lines: Lines = ()
    has_crlf: bool = False


Contents = dict[str, BlobText | None]  # by blob; None for a binary one


def build_scope(change: Change, ignore: Iterable[str] = ()) -> ChangeScope:
    matches = glob_matcher(ignore)
    ignored = {path.path for path in change.paths if matches(path.path) and matches(path.old_path)}
    files = _read_files(change, last=ignored)
    return ChangeScope(tuple(replace(file, ignored=True) if file.path in ignored else file for file in files))


def _read_files(change: Change, last: set[str]) -> list[FileScope]:
    """Where not all fits the limits, what people wrote comes first."""
    paths = sorted(
        change.paths, key=lambda p: p.path in last or classify(p.path) in ("generated", "lockfile")
    )
    contents, why_absent = _contents(change, paths)
    files = [_read(path, contents, why_absent) for path in paths]
    opaque = [file for file in files if file.unread or file.file_class == "binary"]
    skip = {path for file in opaque for path in (file.path, file.old_path)}
    is_any_edited = any(file.old_lines and file.new_lines for file in files)
    spans = (
        change.head.repository.spans(change.base.commit, change.head.commit, skip) if is_any_edited else {}
    )
    by_path = {file.path: file for file in _with_hunks(paths, files, spans)}
    return [by_path[path.path] for path in change.paths]


def _contents(change: Change, paths: Sequence[ChangedPath]) -> tuple[Contents, str]:
    # A blob counts once for each path that holds it, as each is analysed by itself.
    uses = Counter(blob for path in paths for blob in (path.old_blob, path.new_blob) if blob)
    contents: Contents = {}
    size = lines = 0
    for blob, data in change.head.repository.blobs(uses):
        if b"\0" in data[:BINARY_PROBE_BYTES]:
            contents[blob] = None
            continue
        size, lines = size + uses[blob] * len(data), lines + uses[blob] * data.count(b"\n")
        if size > MAX_READ_BYTES or lines > MAX_READ_LINES:
            return contents, OVER_THE_READ_LIMIT
        contents[blob] = BlobText(tuple(split_lines(decode(data))), b"\r" in data and b"\r\n" in data)
    return contents, OVER_THE_BLOB_LIMIT


def _read(path: ChangedPath, contents: Contents, why_absent: str) -> FileScope:
    file = FileScope(
        path.path,
        path.old_path,
        path.status,
        classify(path.path),
        mode_changed=bool(path.old_mode and path.new_mode and path.old_mode != path.new_mode),
    )
    mode = path.new_mode or path.old_mode
    if mode == SUBMODULE_MODE:
        return replace(file, kind="submodule")
    if mode == SYMLINK_MODE:
        file = replace(file, kind="symlink")
    blobs = (path.old_blob if path.old_mode != SUBMODULE_MODE else "", path.new_blob)
    if any(blob and blob not in contents for blob in blobs):
        return file if path.old_blob == path.new_blob else replace(file, unread=why_absent)
    old, new = (contents[blob] if blob else BlobText() for blob in blobs)
    if old is None or new is None:
        return replace(file, file_class="binary")
    return replace(
        file, old_lines=old.lines, new_lines=new.lines, endings_changed=old.has_crlf != new.has_crlf
    )


def _with_hunks(
    paths: Sequence[ChangedPath], files: Sequence[FileScope], spans: dict[tuple[str, str], list[Span]]
) -> Iterator[FileScope]:
    room = MAX_CHANGED_LINES
    for path, file in zip(paths, files, strict=True):
        own = _spans_of(file, path, spans.get((path.old_blob, path.new_blob)))
        size = sum(span.old_count + span.new_count for span in own)
        if size > room:
            yield replace(file, old_lines=(), new_lines=(), unread=OVER_THE_LINE_LIMIT)
        else:
            room -= size
            yield replace(file, hunks=tuple(_hunk(file, span) for span in own))


def _spans_of(file: FileScope, path: ChangedPath, by_git: list[Span] | None) -> list[Span]:
    old, new = file.old_lines, file.new_lines
    if path.old_blob == path.new_blob or not (old or new):
        return []
    if by_git is None or not (old and new):
        # Added, removed or of another type now: all of one side gives way to all of the other.
        return [Span(1 if old else 0, len(old), 1 if new else 0, len(new))]
    return by_git


def _hunk(file: FileScope, span: Span) -> Hunk:
    return Hunk(
        span.old_start,
        span.new_start,
        removed=_cut(file.old_lines, span.old_start, span.old_count),
        added=_cut(file.new_lines, span.new_start, span.new_count),
        anchors=_anchors(span, len(file.new_lines)),
    )


def _cut(lines: Lines, start: int, count: int) -> Lines:
    return lines[start - 1 : start - 1 + count] if count else ()


def _anchors(span: Span, line_count: int) -> tuple[int, ...]:
    if span.new_count:
        return tuple(range(span.new_start, span.new_start + span.new_count))
    return tuple(line for line in (span.new_start, span.new_start + 1) if 1 <= line <= line_count) or (0,)
