"""The lines of a run's file: from the database where it has them, and else from the repository."""

from collections.abc import Sequence
from functools import cached_property

from reviews.engine.errors import InputError
from reviews.engine.scope.build import build_scope
from reviews.features.runs.repositories import repository
from reviews.models import Run, StoredFile
from reviews.render.excerpts import Line, showable, unchanged_file, whole_file
from reviews.repos.ranges import change_between

GONE = "These lines were not stored, and this machine no longer has the commit."


class FileLines:
    def __init__(self, run: Run, file: StoredFile) -> None:
        self.run, self.file = run, file

    @cached_property
    def stored(self) -> list[Line]:
        return [Line(*line) for line in self.file.lines]

    @property
    def total(self) -> int:
        return self.stored[-1].at + 1 if self.stored else 0

    @cached_property
    def has_every_change(self) -> bool:
        return sum(line.sign != " " for line in self.stored) == self.file.additions + self.file.deletions

    @cached_property
    def whole(self) -> list[Line]:
        """Never uses the network, since a page is waiting. Raises InputError."""
        run, path = self.run, self.file.path
        try:
            change = change_between(repository(run.watch), run.base_commit, run.head_commit)
        except InputError:
            raise InputError(GONE) from None
        paths = tuple(each for each in change.paths if each.path == path)
        if paths:
            return showable(whole_file(build_scope(change._replace(paths=paths)).files[0]))
        return showable(whole_file(unchanged_file(path, change.head.text(path) or "")))

    def with_every_change(self) -> Sequence[Line]:
        return self.stored if self.has_every_change else self.whole

    def at(self, places: range) -> Sequence[Line]:
        found = [line for line in self.stored if line.at in places]
        return found if len(found) == len(places) else self.whole[places.start : places.stop]
