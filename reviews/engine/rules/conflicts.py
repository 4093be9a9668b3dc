"""A merge conflict that was left in a file."""

from collections.abc import Iterator

from reviews.engine.checklist.records import AUTHOR, ManualCheck
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope


def unresolved_conflicts(scope: ChangeScope) -> Iterator[RuleFinding]:
    for file in scope.behavioural_files:
        # A test may hold markers as its input.
        if file.file_class != "test" and (line := _first_marker(file)):
            name = short_path(file.path)
            check = ManualCheck(
                "Have the merge conflict resolved",
                ["Keep what each side meant, and delete the markers.", "Build and run the tests."],
                "The app starts, and the work of both sides is in it.",
                who=AUTHOR,
            )
            yield RuleFinding(
                ("conflict",),
                f"A merge conflict is unresolved in {name}",
                "other",
                "high",
                "likely",
                "The change adds git's conflict markers to this file.",
                "The file fails to load, or people see the markers.",
                [CodeRef(file=file.path, line=line)],
                (),
                [check],
            )


def _first_marker(file: FileScope) -> int:
    lines = (line for hunk in file.hunks for line in hunk.added_lines())
    start = next((number for number, text in lines if text.startswith("<<<<<<< ")), 0)
    return start if start and any(text.startswith(">>>>>>> ") for _, text in lines) else 0
