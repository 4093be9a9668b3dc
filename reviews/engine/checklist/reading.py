"""All that the items of one checklist are written from. Each part is read when first asked for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.added_tests import AddedTest, added_tests
from reviews.engine.checklist.intent import Intent, read_intent
from reviews.engine.checklist.phrases import stems
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.places.find import Places
from reviews.engine.checklist.places.mails import is_mail
from reviews.engine.checklist.screens import Screens
from reviews.engine.languages.branches import Branches
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope

MAX_BRANCHES = 100
MAX_CODE_CHARS = 600
MAX_MODELS = 100
MODELS = r"(?i)(?:^|[/.])(?:models?|schema|entity|entities)(?:/[\w.-]+)?\.(?:py|[jt]s|rb)$|\.prisma$"
ROLE = r"(?m)^\s*\w*[rR]oles?(?: =|:| +[A-Z])"


class Branch(NamedTuple):
    first: int
    last: int
    condition: str
    exit: str  # the statement with which it leaves its function, if it does


class Reading:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.screens = Screens(analysis)
        self.branches = cache(self._branches)

    @cached_property
    def places(self) -> Places:
        """With no title of its own, the change goes by that of a commit."""
        change = self.analysis.change
        return Places(
            replace(
                self.analysis,
                change=change._replace(title=self.intent.title if self.intent else change.title),
            ),
            self.screens.markup,
        )

    @cached_property
    def mails(self) -> set[str]:
        """The changed files that are part of a mail."""
        return {file.path for file in self.screens.files if is_mail(file.path, file.new_text)}

    @cached_property
    def has_roles(self) -> bool:
        """Whether the application stores a role for its users."""
        head = self.analysis.change.head
        models = [path for path in head.files if re.search(MODELS, path)][:MAX_MODELS]
        return any(re.search(ROLE, text) for text in head.texts(models).values())

    @cached_property
    def intent(self) -> Intent | None:
        return read_intent(self.analysis.change)

    @cached_property
    def tests(self) -> list[AddedTest]:
        return added_tests(self.analysis, self.screens.cache)

    @cached_property
    def topic(self) -> set[str]:
        return stems(self.intent.title) if self.intent else set()

    @cached_property
    def change_places(self) -> list[Place]:
        """First the one whose address stands in the title."""
        said = re.findall(r"(?<!\S)/[\w/-]+", self.intent.title if self.intent else "")[:1]
        named = (self.places.of_address(each) or self.places.of_address(f"{each}/") for each in said)
        return list(dict.fromkeys([*filter(None, named), *self.places.of_change()]))

    @cached_property
    def tested_places(self) -> dict[str, Place]:
        """By what the added tests request."""
        found = ((target, self.places.of_address(target)) for target in {t.target for t in self.tests} - {""})
        return {target: place for target, place in found if place}

    def place_at(self, ref: CodeRef) -> Place | None:
        lines = [ref.line] if ref.line else []
        return None if ref.file in self.mails else self.best(self.places.of(ref.file, lines))

    def best(self, places: Sequence[Place]) -> Place | None:
        """A page, unless the title speaks of the API. Then one that an added test opens."""
        wants_api = bool(self.intent and re.search(r"(?i)\b(?:api|endpoints?)\b", self.intent.title))
        tested = {place.address for place in self.tested_places.values()}

        def rank(place: Place) -> tuple[bool, bool]:
            return bool(place.method) != wants_api, place.address not in tested

        return min(places, key=rank, default=None)

    def is_tested(self, text: str) -> bool:
        """Whether an added test expects these words."""
        return any(wanted in text for test in self.tests for wanted in test.texts)

    def was_there(self, text: str) -> bool:
        """Whether the changed files had these words as often before, so that they only moved."""
        return sum(file.new_text.count(text) - file.old_text.count(text) for file in self.screens.files) <= 0

    def changed_lines(self, files: Iterable[FileScope] = ()) -> list[CodeRef]:
        return [
            CodeRef(file=file.path, line=hunk.anchors[0], line_end=hunk.anchors[-1])
            for file in files or self.screens.files
            for hunk in file.behavioural_hunks
        ]

    def _branches(self, file: FileScope, at_base: bool = False) -> list[Branch]:
        """The `if` statements that touch a changed line, each before those inside it."""
        path, text = (file.old_path, file.old_text) if at_base else (file.path, file.new_text)
        sides = (hunk.removed_lines() if at_base else hunk.added_lines() for hunk in file.behavioural_hunks)
        lines = [number for side in sides for number, _ in side]

        def read() -> list[tuple[int, int, str, str]]:
            found = zip(Branches(path, text).on(lines), range(MAX_BRANCHES), strict=False)
            return [
                (
                    each.first,
                    each.last,
                    each.condition[:MAX_CODE_CHARS],
                    each.exit.text[:MAX_CODE_CHARS] if each.exit else "",
                )
                for each, _ in found
                if not (each.is_assertion or each.is_in_handler)
            ]

        rows = (
            self.screens.cache.get(path, text, f"branches on {lines}", read) if lines and "if" in text else []
        )
        return list(map(Branch._make, rows))
