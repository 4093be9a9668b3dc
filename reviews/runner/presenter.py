"""Makes a tool's result fit to store and show: masked, shortened, and with its attachments kept."""

import re
import tempfile
from difflib import SequenceMatcher
from os.path import realpath

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.engine.limits import KB
from reviews.engine.redact import redact
from reviews.engine.schema import TITLE_JOIN, TestCase
from reviews.repos.scratch import PREFIX
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.context import RunContext
from reviews.runner.examination import Finding
from reviews.runner.output import both_ends
from reviews.runner.results import Case

MAX_MESSAGE_CHARACTERS = 16 * KB
MAX_DETAILED_FAILURES = 200  # later ones keep only the start of their message


class Presenter:
    def __init__(self, context: RunContext, suite: Suite, artifacts: ArtifactStore) -> None:
        self.context, self.suite, self.artifacts = context, suite, artifacts
        self._detailed = 0
        self._checkout = re.compile(rf"{re.escape(realpath(tempfile.gettempdir()))}/{PREFIX}\w+/checkout/")

    def case(self, finding: Finding, because: str | None, is_first: bool | None, is_final: bool) -> TestCase:
        case = finding.case
        self._detailed += is_final
        is_detailed = is_final and self._detailed <= MAX_DETAILED_FAILURES
        length = MAX_MESSAGE_CHARACTERS if is_detailed else 500
        workspace = finding.workspace if is_detailed else None
        return TestCase(
            path=self.path(case.path),
            title=self._title(case),
            result=case.result,
            cause=finding.cause or ("unknown" if case.result == "failed" else None),
            doubt=finding.doubt,
            suite=self.suite.name,
            line=self._line(case),
            duration_ms=case.duration_ms,
            selected_because=because,
            first_group=is_first,
            message=self._cleaned(case.message, length),
            output=self._cleaned(case.output, length),
            artifacts=self.artifacts.collect(workspace, case.attachments) if workspace else [],
        )

    def name(self, case: Case) -> str:
        return str(TestCase(path=self.path(case.path), title=self._title(case), result=case.result))

    def _line(self, case: Case) -> int | None:
        """As the head has it, though the test may have run on a merge."""
        ran, cited = self.context.change.head, self.context.cited
        if not case.line or ran.files.get(case.path) == cited.files.get(case.path):
            return case.line
        return ran.once(f"lines {case.path}", lambda: _line_map(ran, cited, case.path)).get(case.line)

    def path(self, path: str) -> str:
        return path if path in self.context.change.head.files else self.context.mask(path)

    def _title(self, case: Case) -> str:
        """What the test's own source spells out is no secret, even if a variable has the value "test"."""
        if self.context.mask(case.title) == case.title:
            return case.title
        source = self.context.change.head.text(case.path) or ""
        parts = re.split(rf"({TITLE_JOIN}|\[.*)", case.title, flags=re.DOTALL)
        return "".join(
            part if part in source and part.isprintable() else self.context.mask(part) for part in parts
        )

    def _cleaned(self, text: str, length: int) -> str | None:
        if not text:
            return None
        text = self._checkout.sub("", self.context.mask(text))
        return both_ends(redact(both_ends(text, 4 * length)), length)


def _line_map(ran: Snapshot, cited: Snapshot, path: str) -> dict[int, int]:
    blocks = SequenceMatcher(None, ran.lines(path), cited.lines(path)).get_matching_blocks()
    return {start + n: there + n for start, there, size in blocks for n in range(1, size + 1)}
