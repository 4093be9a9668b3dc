"""Joins the suites' results, and says what is missing from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from reviews.engine.config.suites import Suite
from reviews.engine.schema import Extent, SuiteRun, TestCase, TestRun
from reviews.engine.wording import listing
from reviews.runner.context import RunContext
from reviews.runner.results import Target
from reviews.runner.suite_results import SuiteResults

ELSEWHERE = {"ci": "Its results are read from CI.", "off": "It is turned off."}
NO_TEST: dict[Extent, str] = {
    "whole": "No test ran, because none was found.",
    "reached": "No test ran, because none reaches this change.",
    "chosen": "No test ran, because none was found.",
}
NO_TOOL = "No known tool runs {}. Declare a suite in .localdost/review.yml."


@dataclass
class Totals:
    """What a test run knows beside its suites' results."""

    elsewhere: dict[str, tuple[Suite, Literal["ci", "off"]]] = field(default_factory=dict)
    without_a_tool: dict[str, Target] = field(default_factory=dict)
    unreached_without_a_tool: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    spared: str = ""  # why no test had to run
    merged_with: str | None = None
    all_files: int | None = None
    seconds: float = 0

    def of(
        self, results: Sequence[SuiteResults], context: RunContext, extent: Extent, expects_tests: bool
    ) -> TestRun:
        suites = [each.summary() for each in results]
        missing = [line for each, suite in zip(results, suites, strict=True) for line in each.missing(suite)]
        if self.without_a_tool:
            missing.append(NO_TOOL.format(listing(list(self.without_a_tool))))
        if results and not missing and not any(each.has_evidence for each in results):
            reasons = [f"{suite.name}: {suite.detail}" for suite in suites if suite.detail]
            missing += reasons or ["No test passed, and none failed by an assertion."]
        notes = [*self._notes(results), *context.notes]
        if self.spared:
            notes.append(self.spared)
        elif not (results or missing or self.elsewhere):
            (missing if expects_tests else notes).append(NO_TEST[extent])
        missing = [*self.missing, *missing]
        return TestRun(
            status="incomplete" if missing else "complete",
            sandbox=context.sandbox_name,
            extent=extent,
            all_files=self.all_files,
            merged_with=self.merged_with,
            suites=[*suites, *self._suites_elsewhere()],
            cases=[*(case for each in results for case in each.all_cases()), *self._cases_without_a_tool()],
            partial=sorted(path for each in results for path in each.partial_files()),
            missing=missing,
            notes=notes,
            duration_ms=round(self.seconds * 1000),
        )

    def _notes(self, results: Sequence[SuiteResults]) -> list[str]:
        reported = {path for each in results for path in each.reported_files}
        notes = [
            f"{each.suite.name} finds no test to run in {listing(paths)}."
            for each in results
            if (paths := [path for path in each.uncollected() if path not in reported])
        ]
        if self.merged_with:
            notes.insert(
                0, f"The base has moved on, so the tests ran on the merge with {self.merged_with[:7]}."
            )
        if self.unreached_without_a_tool:
            notes.append(NO_TOOL.format(listing(self.unreached_without_a_tool)))
        return notes

    def _suites_elsewhere(self) -> list[SuiteRun]:
        return [
            SuiteRun(
                name=name,
                framework=suite.framework or "",
                outcome="not_run",
                detail=ELSEWHERE[mode],
                mode=mode,
            )
            for name, (suite, mode) in self.elsewhere.items()
        ]

    def _cases_without_a_tool(self) -> list[TestCase]:
        return [
            *(
                TestCase(path=path, title="", result="not_run", selected_because=target.because)
                for path, target in self.without_a_tool.items()
            ),
            *(
                TestCase(path=path, title="", result="not_run", cause="preexisting")
                for path in self.unreached_without_a_tool
            ),
        ]
