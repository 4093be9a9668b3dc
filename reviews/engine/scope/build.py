"""From a Change to its lines."""

from collections.abc import Iterable
from dataclasses import replace

from reviews.engine.change import SUBMODULE_MODE, SYMLINK_MODE, Change, ChangedPath, decode, split_lines
from reviews.engine.globs import glob_matcher
from reviews.engine.ports import Span
from reviews.engine.scope.classes import classify
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk

BINARY_PROBE_BYTES = 8000  # as in git


def build_scope(change: Change, ignore: Iterable[str] = ()) -> ChangeScope:
    repository = change.head.repository
    contents = dict(
        repository.blobs({blob for path in change.paths for blob in (path.old_blob, path.new_blob) if blob})
    )
    files = [_read(path, contents) for path in change.paths]
    opaque = [file for file in files if file.uncovered or file.file_class == "binary"]
    skip = {path for file in opaque for path in (file.path, file.old_path)}
    spans = repository.spans(change.base.commit, change.head.commit, skip) if files else {}
    is_ignored = glob_matcher(ignore)
    return ChangeScope(
        tuple(
            replace(
                file,
                hunks=_hunks(file, path, spans.get((path.old_blob, path.new_blob))),
                ignored=is_ignored(file.path) and is_ignored(file.old_path),
            )
            for path, file in zip(change.paths, files, strict=True)
        )
    )


def _read(path: ChangedPath, contents: dict[str, bytes]) -> FileScope:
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
    old = contents.get(path.old_blob) if path.old_blob and path.old_mode != SUBMODULE_MODE else b""
    new = contents.get(path.new_blob) if path.new_blob else b""
    if old is None or new is None:
        return replace(file, uncovered=path.old_blob != path.new_blob)
    if _is_binary(old) or _is_binary(new):
        return replace(file, file_class="binary")
    return replace(file, old_lines=tuple(split_lines(decode(old))), new_lines=tuple(split_lines(decode(new))))


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:BINARY_PROBE_BYTES]


def _hunks(file: FileScope, path: ChangedPath, spans: list[Span] | None) -> tuple[Hunk, ...]:
    old, new = file.old_lines, file.new_lines
    if path.old_blob == path.new_blob or not (old or new):
        return ()
    if spans is None or not (old and new):
        # Added, removed or of another type now: all of one side gives way to all of the other.
        spans = [Span(1 if old else 0, len(old), 1 if new else 0, len(new))]
    return tuple(
        Hunk(
            span.old_start,
            span.new_start,
            removed=_cut(old, span.old_start, span.old_count),
            added=_cut(new, span.new_start, span.new_count),
            anchors=_anchors(span, len(new)),
        )
        for span in spans
    )


def _cut(lines: tuple[str, ...], start: int, count: int) -> tuple[str, ...]:
    return lines[start - 1 : start - 1 + count] if count else ()


def _anchors(span: Span, line_count: int) -> tuple[int, ...]:
    if span.new_count:
        return tuple(range(span.new_start, span.new_start + span.new_count))
    return tuple(line for line in (span.new_start, span.new_start + 1) if 1 <= line <= line_count) or (0,)
