"""Validates the parts of any answer. Slips of form are repaired here; only a wrong fact costs a retry."""

import re
from collections.abc import Mapping

from reviews.engine.analysis import Analysis
from reviews.engine.passes.answers import Cited
from reviews.engine.passes.paging import is_for_reading
from reviews.engine.passes.prompt_text import HIDDEN
from reviews.engine.redact import redact
from reviews.engine.schema import MAX_CITATION_LINES, PR_BODY, CodeRef
from reviews.engine.wording import clip

MAX_SENTENCES = 2
MAX_WORDS = 25
MAX_FIELD_LENGTH = 700
EMPHASIS = re.compile(r"(?<!\w)(\*\*|`)(?=\S)(.{1,200}?)(?<=\S)\1")


class AnswerValidator:
    def __init__(self, analysis: Analysis, seen: Mapping[str, set[int]]) -> None:
        self.analysis = analysis
        self.seen = seen
        self.errors: list[str] = []
        self.remarks: list[str] = []

    def prose(self, where: str, text: str, required: bool = False) -> str:
        line = " ".join(HIDDEN.sub(" ", redact(text)).split())
        line = EMPHASIS.sub(r"\2", re.sub(" ?\N{EM DASH} ?", ", ", line))
        sentences = re.split(r"(?<=[.!?]) (?=[A-Z])", line)
        if required and not line:
            self.errors.append(f"{where} is empty.")
        elif len(sentences) > MAX_SENTENCES or any(len(s.split()) > MAX_WORDS for s in sentences):
            self.remarks.append(f"{where}: keep to {MAX_SENTENCES} sentences of at most {MAX_WORDS} words.")
        return clip(line, MAX_FIELD_LENGTH)

    def path(self, given: str) -> str:
        """The repository's own spelling of a path, or "" if it has no such file."""
        for path in (given, re.sub(r"^(?:\.|a|b)?/", "", given.strip())):
            if path in self.analysis.scope.by_path or path in self.analysis.change.head.files:
                return path
        return ""

    def spec(self, where: str, given: str) -> str:
        path = self.path(given)
        file = self.analysis.impact.inventory.get(path)
        if (file and file.is_spec) or any(test.path == path for test in self.analysis.impact.affected.tests):
            return path
        self.errors.append(f"{where}: {given} is not a test file of this repository.")
        return ""

    def cite(self, where: str, cited: Cited) -> CodeRef | None:
        """Lines that the model was shown."""
        if cited.file == PR_BODY:
            return CodeRef(file=PR_BODY, line=1)
        path = self.path(cited.file)
        if cited.line not in self.seen.get(path, ()) and not self._is_whole_file(path, cited.line):
            self.errors.append(f"{where}: {cited.file}:{cited.line} is not a line that you were shown.")
            return None
        last = min(
            cited.line_end, len(self.analysis.change.head.lines(path)), cited.line + MAX_CITATION_LINES
        )
        return CodeRef(file=path, line=cited.line, line_end=last if last > cited.line > 0 else None)

    def on_the_change(self, ref: CodeRef) -> CodeRef | None:
        """The citation from its first changed line on, or None if it holds none."""
        file = self.analysis.scope.by_path.get(ref.file)
        if not file:
            return None
        if self._is_whole_file(ref.file, ref.line):
            return ref
        last = ref.line_end or ref.line
        line = next((number for number in range(ref.line, last + 1) if number in file.citable), None)
        return (
            None
            if line is None
            else CodeRef(file=ref.file, line=line, line_end=last if last > line else None)
        )

    def _is_whole_file(self, path: str, line: int) -> bool:
        file = self.analysis.scope.by_path.get(path)
        return bool(line == 0 and file and (0 in file.citable or not (file.hunks and is_for_reading(file))))
