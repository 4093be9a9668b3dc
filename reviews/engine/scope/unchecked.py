"""Sentences on what was not read, or not checked in full."""

from reviews.engine.languages.registry import grammar_of
from reviews.engine.limits import MAX_LINE_CHARS, MAX_PARSED_CHARS, MAX_TREE_DEPTH
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import count, listing


def unread(scope: ChangeScope) -> list[str]:
    paths: dict[str, list[str]] = {}
    for file in scope.files:
        if file.unread and not file.ignored:
            paths.setdefault(file.unread, []).append(file.path)
    return [f"Not read, {why}: {listing(group)}." for why, group in paths.items()]


def unparsed(scope: ChangeScope) -> list[str]:
    paths = [file.path for file in _programs(scope) if file.unparsed]
    why = f"being over {MAX_PARSED_CHARS:,} characters or {MAX_TREE_DEPTH:,} levels deep"
    return [f"Checked only line by line, {why}: {listing(paths)}."] if paths else []


def long_lines(scope: ChangeScope) -> list[str]:
    places = [
        f"{file.path}:{hunk.anchors[min(step, len(hunk.anchors) - 1)]}"
        for file in _programs(scope)
        for hunk in file.behavioural_hunks
        for step, text in enumerate(hunk.added or hunk.removed)
        if len(text) > MAX_LINE_CHARS
    ]
    lines = count(len(places), "changed line")
    return (
        [f"Patterns read only {MAX_LINE_CHARS:,} characters of {lines}: {listing(places)}."] if places else []
    )


def _programs(scope: ChangeScope) -> list[FileScope]:
    return [
        file
        for file in scope.behavioural_files
        if grammar_of(file.path) and file.file_class != "generated" and file.new_lines
    ]
