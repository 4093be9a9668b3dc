"""Makes a tool's result fit to store and show: masked, shortened, and with its attachments kept."""

import re

from reviews.engine.limits import KB
from reviews.engine.redact import redact
from reviews.engine.schema import TITLE_JOIN, Cause, TestCase
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.output import both_ends
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Case

MAX_MESSAGE_CHARACTERS = 16 * KB
MAX_DETAILED_FAILURES = 200  # later ones keep only the start of their message


class Presenter:
    def __init__(self, head: PreparedSuite, artifacts: ArtifactStore) -> None:
        self.head, self.bench, self.artifacts = head, head.bench, artifacts
        self._detailed = 0

    def case(self, case: Case, cause: Cause | None, because: str | None, is_final: bool) -> TestCase:
        self._detailed += is_final
        is_detailed = (is_final or case.result == "flaky") and self._detailed <= MAX_DETAILED_FAILURES
        length = MAX_MESSAGE_CHARACTERS if is_detailed else 500
        files = case.attachments if is_detailed else ()
        return TestCase(
            path=self.path(case.path),
            title=self._title(case),
            result=case.result,
            cause=(cause or "unknown") if case.result == "failed" else None,
            suite=self.head.suite.name,
            line=case.line,
            duration_ms=case.duration_ms,
            selected_because=because,
            message=self._cleaned(case.message, length),
            output=self._cleaned(case.output, length),
            artifacts=self.artifacts.collect(self.head.installed(), files) if files else [],
        )

    def path(self, path: str) -> str:
        return path if path in self.bench.change.head.files else self.bench.mask(path)

    def _title(self, case: Case) -> str:
        """What the test's own source spells out is no secret, even if a variable has the value "test"."""
        if self.bench.mask(case.title) == case.title:
            return case.title
        source = self.bench.change.head.text(case.path) or ""
        parts = re.split(rf"({TITLE_JOIN}|\[.*)", case.title, flags=re.DOTALL)
        return "".join(
            part if part in source and part.isprintable() else self.bench.mask(part) for part in parts
        )

    def _cleaned(self, text: str, length: int) -> str | None:
        if not text:
            return None
        text = self.bench.mask(text).replace(self.head.installed().root + "/", "")
        return both_ends(redact(both_ends(text, 4 * length)), length)
