"""Signals from lenses."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reviews.engine.errors import InputError
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import IMPORT, LOG_CALL, ChangedLine, added, removed, words_of
from reviews.engine.signals.hits import WEAK, Hit
from reviews.engine.signals.lenses import Lens
from reviews.engine.signals.patterns import LensMatcher
from reviews.engine.wording import clip

WEIGHTS = {"critical": 4, "high": 3, "medium": 2, "low": 2}
MAX_LINES_IN_SIGNAL = 20
# A bare name in a list, a type's member, a style, or words between JSX tags.
NO_LOGIC = re.compile(
    r"\s*(?:(?:type )?\w+,|\w+\??: [\w|\[\] ]+;|className=.*|[A-Z][\w,.'!?]*(?: [\w,.'!?]+)+)$"
)
ReadLine = tuple[ChangedLine, list[str]]  # with its words


class LensReader:
    def __init__(self, lenses: Sequence[Lens]) -> None:
        self.problems: list[str] = []
        self._matchers: list[LensMatcher] = []
        for lens in lenses:
            try:
                self._matchers.append(LensMatcher(lens))
            except InputError as error:
                self._report(lens, error)

    def hits(self, file: FileScope) -> Iterator[Hit]:
        matchers = [
            each for each in self._matchers if _applies_to(each.lens, file) and each.covers(file.path)
        ]
        hunks = file.behavioural_hunks if matchers else ()
        sides = [(_read(added(file, hunk)), _read(removed(file, hunk))) for hunk in hunks]
        for matcher in matchers:
            try:
                for new, old in sides:
                    found = list(self._matches(matcher, file, new, "on"))
                    yield from found or self._matches(matcher, file, old, "removed with")
            except InputError as error:
                self._matchers.remove(matcher)
                self._report(matcher.lens, error)

    def _matches(
        self, matcher: LensMatcher, file: FileScope, lines: list[ReadLine], where: str
    ) -> Iterator[Hit]:
        """Lines that follow one another make one signal."""
        lens = matcher.lens
        run: Hit | None = None
        for line, words in lines:
            if not lens.own and IMPORT.match(line.code):
                continue
            found, is_strong = matcher.find(line.plain, words)
            if not found:
                continue
            is_strong = is_strong and (lens.own or _is_in_code(matcher, line))
            weight = WEIGHTS[lens.severity_hint] if is_strong else WEAK
            follows = run and line.anchor <= (run.line_end or run.line) + 1 < run.line + MAX_LINES_IN_SIGNAL
            if run and follows and run.weight >= weight:
                run = run._replace(line_end=line.anchor if line.anchor > run.line else None)
                continue
            if run:
                yield run
            detail = f'"{clip(found, 40)}" {where}: {line.plain.strip()}'
            run = Hit(lens.kind, file.path, line.anchor, detail, weight, lens.name)
        if run:
            yield run

    def _report(self, lens: Lens, error: InputError) -> None:
        self.problems.append(f"The lens {lens.name} was not used: {error}")


def _applies_to(lens: Lens, file: FileScope) -> bool:
    """Only a repository's own lens, by naming them, can reach tests and generated files."""
    return file.file_class in ("source", "config", "migration") or (lens.own and bool(lens.triggers.files))


def _read(lines: Iterable[ChangedLine]) -> list[ReadLine]:
    return [(line, words_of(line.plain)) for line in lines if line.plain.strip()]


def _is_in_code(matcher: LensMatcher, line: ChangedLine) -> bool:
    if LOG_CALL.match(line.code) or NO_LOGIC.match(line.code):
        return False
    return matcher.find(line.code, words_of(line.code))[1]
