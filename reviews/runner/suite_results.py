"""What one suite's tests showed, and what is missing from that."""

from collections.abc import Collection, Sequence

from reviews.engine.languages.registry import grammar_of
from reviews.engine.redact import redact
from reviews.engine.schema import OUTSIDE_ANY_TEST, TITLE_JOIN, SuiteOutcome, SuiteRun, TestCase
from reviews.engine.test_results import has_title
from reviews.engine.wording import count, listing
from reviews.runner.advice import Diagnosis
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.base_results import BaseResults
from reviews.runner.checkouts import WHOLE_SUITE
from reviews.runner.errors import Stopped
from reviews.runner.examination import Finding
from reviews.runner.frameworks.exit_status import ALL_TESTS
from reviews.runner.manifests import folders_up, is_within
from reviews.runner.presenter import Presenter
from reviews.runner.results import Case, Target

MAX_REASONS = 3
ALWAYS_INTERRUPTED = (
    "hang or crash on the base too. If they are only slow, give the suite a longer `timeout`."
)
FOREIGN_GRAMMARS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("pytest", "django", "unittest"), ("typescript", "tsx")),
    **dict.fromkeys(("jest", "vitest", "mocha", "node"), ("python",)),
    "go": ("python", "typescript", "tsx"),
}


def _in_setup(finding: Finding) -> Diagnosis:
    case, workspace = finding.case, finding.workspace
    said, error = workspace.diagnose(case.message, summary=case.summary) if workspace else (".", "")
    how = "fail on the base too" if case.title == ALL_TESTS else "fail in their set-up"
    return Diagnosis(how + said, error)


def _holds(target: Target, case: Case) -> bool:
    """A file or a class has a result of its own when it fails to load."""
    if not (target.titles and case.title) or case.title.partition("[")[0] in target.titles:
        return True
    return any(
        title.startswith(case.title + TITLE_JOIN)
        or (title[-3:] in case.title and has_title(case.title, title))
        for title in target.titles
    )


class SuiteResults:
    def __init__(self, base: BaseResults, artifacts: ArtifactStore, is_chosen: bool) -> None:
        """`is_chosen` if a person names the files: each must then have a result."""
        self.base, self.context, self.suite = base, base.context, base.checkouts.suite
        self.is_chosen = is_chosen
        self.shown = Presenter(self.context, self.suite, artifacts)
        self.cases: dict[tuple[str, str], TestCase] = {}
        self.asked: dict[str, Target] = {}  # what the change reaches, or a person chose
        self.first_group: dict[str, Target] | None = None  # of those, what a map chose to run first
        self.sent: set[str] = set()  # the files that the tool has been given
        self.listed: set[str] | None = None  # the suite's test files, once its tool has told
        self.reported_files: set[str] = set()
        self.stopped: Stopped | None = None
        self.stops_on_base_too = False
        self.has_evidence = False
        self.is_whole = False
        self.seconds = 0.0
        self._unrunnable: dict[tuple[str, str], Diagnosis] = {}  # tests that run on neither side, and why

    def claim(self, targets: Sequence[Target]) -> list[Target]:
        """Those that no earlier batch held. From now on each counts as not run, until it has a result."""
        new = [target for target in targets if self._is_new(target)]
        self.asked |= {target.path: self._joined(target) for target in new}
        return new

    def conclude(self, finding: Finding) -> None:
        case = finding.case
        if case.result == "not_run" and case.failure:
            is_slow = case.was_interrupted and not case.lacks_surroundings
            self._unrunnable[case.name] = Diagnosis(ALWAYS_INTERRUPTED, "") if is_slow else _in_setup(finding)
        is_of_the_run = case.title == OUTSIDE_ANY_TEST and not self.is_whole and self.asked
        if case.result == "not_run" and (is_of_the_run or self.is_reached(case.path)):
            finding = finding._replace(cause=None)
        self.store(finding, is_final=case.result != "passed")
        if case.result == "failed":
            self.context.say(f"Failed ({finding.cause}): {self.cases[case.name]}")

    def store(self, finding: Finding, is_final: bool = False) -> None:
        """A failure's cause is unknown until the base has answered, so a cancel leaves nothing untrue."""
        case = finding.case
        self.has_evidence |= case.result in ("passed", "flaky") or case.failure == "assertion"
        self.has_evidence |= case.title == ALL_TESTS and finding.cause == "change"
        self.reported_files.add(case.path)
        target = self.asked.get(case.path) or self.asked.get(WHOLE_SUITE.path)
        because = (target.because or None) if target and (self.is_chosen or _holds(target, case)) else None
        self.cases[case.name] = self.shown.case(finding, because, self.is_first(case), is_final)

    def is_first(self, case: Case) -> bool | None:
        if self.first_group is None:
            return None
        if case.path not in self.context.change.head.files:  # a folder, or the run as a whole
            return bool(self.first_group) and not self.is_whole
        target = self.first_group.get(case.path) or self.first_group.get(WHOLE_SUITE.path)
        return bool(target and _holds(target, case))

    def partial_files(self) -> list[str]:
        """Those of which only chosen titles ran."""
        if self.is_whole and not (self.stopped or self.is_chosen):
            return []
        return [target.path for target in self.asked.values() if target.titles]

    def is_reached(self, path: str) -> bool:
        """A folder, such as one whose conftest.py does not load, stands for the files in it."""
        is_file = path in self.context.change.head.files
        if WHOLE_SUITE.path in self.asked or path in self.asked:
            return True
        return not is_file and any(path in folders_up(asked) for asked in self.asked)

    def all_cases(self) -> list[TestCase]:
        return [
            *self.cases.values(),
            *(
                TestCase(path=path, title="", result="not_run", suite=self.suite.name, selected_because=why)
                for path, why in self._absent().items()
            ),
        ]

    def uncollected(self) -> list[str]:
        """Files that were asked for, in which the tool finds no test."""
        if not self.names_files():
            return []
        known = {*self._absent(), *self.reported_files}
        return [path for path in self.asked if path and known.isdisjoint(filter(None, folders_up(path)))]

    def summary(self) -> SuiteRun:
        outcome: SuiteOutcome = "ran"
        detail = ""
        if self.stopped:
            outcome, detail = self.stopped.outcome, self.stopped.detail
        elif self._unrunnable and not self.has_evidence:
            outcome, detail = "could_not_run", self._why_unrunnable(self._unrunnable)
        elif all(case.result == "skipped" for case in self.cases.values()):
            outcome = "no_tests"
            detail = "Every test is skipped." if self.cases else "The tool found no test to run."
        return SuiteRun(
            name=self.suite.name,
            framework=self.suite.framework or "",
            outcome=outcome,
            detail=detail,
            error=self._error() or None,
            skipped_steps=list(self.base.checkouts.skipped.read()),
            log=redact(str(self.base.checkouts.log)),
            duration_ms=round(self.seconds * 1000),
        )

    def _error(self) -> str:
        if self.stopped:
            return self.stopped.error
        return next((why.error for why in self._unrunnable.values() if why.error), "")

    def missing(self, summary: SuiteRun) -> list[str]:
        """Why the suite's results are not enough. What the change has no bearing on is no reason."""
        gaps = self._gaps()
        if summary.outcome != "ran" and (self.asked or gaps or (self.stopped and not self.stops_on_base_too)):
            gaps = [summary.detail]
        return [f"{self.suite.name}: {sentence.strip()}" for sentence in gaps]

    def _gaps(self) -> list[str]:
        cases = {
            name: case for name, case in self.cases.items() if case.result == "not_run" and not case.cause
        }
        absent = {
            *self._absent(),
            *(case.path for name, case in cases.items() if name not in self._unrunnable),
        }
        unknown = sum(case.cause == "unknown" for case in self.cases.values())
        sentences = [
            self._why_unrunnable(cases.keys() & self._unrunnable.keys()),
            f"Tests did not run in {listing(sorted(absent))}." if absent else "",
            f"The base gave no answer on {count(unknown, 'failure')}. {self.base.problem}" if unknown else "",
        ]
        return [*filter(None, sentences)]

    def is_untouched(self) -> bool:
        """Whether the change reaches none of its tests, and alters nothing in its folder that it may run."""
        foreign = FOREIGN_GRAMMARS.get(self.suite.framework or "", ())
        paths = (path for changed in self.context.change.paths for path in (changed.path, changed.old_path))
        own = (
            path for path in paths if is_within(path, self.suite.folder) and grammar_of(path) not in foreign
        )
        return not self.asked and not any(own)

    def _absent(self) -> dict[str, str | None]:
        """The files that should have a result and have none, and why each was asked for."""
        if not self.names_files():
            return {}
        # A tool that ran to its end has said that such a file holds no test of its own.
        has_answered = not (self.is_chosen or self.stopped)
        wanted = self.asked.keys() - self.sent if has_answered else self.asked.keys() | self.sent
        absent = sorted(wanted - self.reported_files - {""}) if not (has_answered and self.is_whole) else []
        return {path: self.asked[path].because or None if path in self.asked else None for path in absent}

    def names_files(self) -> bool:
        return (
            self.suite.framework != "command" or self.reported_files <= self.context.change.head.files.keys()
        )

    def _why_unrunnable(self, names: Collection[tuple[str, str]]) -> str:
        paths: dict[str, set[str]] = {}
        for name in names:
            paths.setdefault(self._unrunnable[name].said, set()).add(self.shown.path(name[0]))
        reasons = sorted(paths, key=lambda why: (-len(paths[why]), why))
        sentences = [f"Tests in {listing(sorted(paths[why]))} {why}" for why in reasons[:MAX_REASONS]]
        if others := {path for why in reasons[MAX_REASONS:] for path in paths[why]}:
            sentences.append(f"Tests in {listing(sorted(others))} cannot run for other reasons.")
        return " ".join(sentences)

    def _is_new(self, target: Target) -> bool:
        earlier = self.asked.get(target.path)
        if WHOLE_SUITE.path in self.asked or (earlier and not earlier.titles):
            return False
        return not (earlier and target.titles and set(target.titles) <= set(earlier.titles))

    def _joined(self, target: Target) -> Target:
        earlier = self.asked.get(target.path)
        return target._replace(titles=earlier.titles + target.titles) if earlier and target.titles else target
