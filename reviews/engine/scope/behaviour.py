"""Which hunks can change what the software does."""

from dataclasses import replace

from reviews.engine.scope.records import ChangeScope, FileScope


def mark_behaviour(scope: ChangeScope) -> ChangeScope:
    return ChangeScope(tuple(map(_mark, scope.files)))


def _mark(file: FileScope) -> FileScope:
    if not file.ignored and file.file_class != "docs":
        return file
    hunks = tuple(replace(hunk, behavioural=False) for hunk in file.hunks)
    return replace(file, hunks=hunks, behavioural=False)
