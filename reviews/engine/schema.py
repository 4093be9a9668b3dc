"""QaReview and its parts. Python names are snake_case; JSON names are camelCase."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Annotated, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Severity = Literal["critical", "high", "medium", "low"]
Likelihood = Literal["likely", "possible", "unlikely"]
Priority = Literal["must", "should", "could"]
TestType = Literal["e2e", "integration", "unit", "manual", "exploratory"]
VerifierStatus = Literal["confirmed", "refuted", "uncertain", "unverified"]
Basis = Literal["ran", "script", "likely", "verifier", "none"]
Result = Literal["passed", "failed", "flaky", "skipped", "not_run"]
ResultSource = Literal["runner", "manual", "ci"]
Cause = Literal["change", "preexisting", "unknown"]
ScopeLevel = Literal["narrow", "area", "broad", "full"]
Audience = Literal["end_users", "admins", "api_consumers", "internal", "none"]
AreaSource = Literal["owner_map", "route", "spec_link", "component", "path", "codeowners", "reviewer"]
SuiteOutcome = Literal[
    "ran", "could_not_install", "could_not_run", "timed_out", "no_tests", "not_run", "cancelled"
]
# What a test run was asked for: every suite, the tests that the change reaches, or a person's choice.
Extent = Literal["whole", "reached", "chosen"]
# Why a test that the change is not shown to break still needs a person's look.
Doubt = Literal["unsteady", "fails_differently"]
Screen = Literal["phone", "desktop"]
PageOutcome = Literal["broken", "changed", "same", "not_visited"]
DifferenceKind = Literal[
    "access", "error", "status", "overflow", "field", "queries", "text", "element", "mail", "value", "looks",
    "markup", "new",
]  # fmt: skip
ProbeOutcome = Literal["unnoticed", "guarded", "unreached", "unproved"]
VerdictState = Literal["failed", "incomplete", "needs_testing", "not_tested", "passed"]
RiskKind = Literal[
    "money", "auth", "dates", "concurrency", "migration", "feature_flag", "config", "public_api",
    "response_shape", "validation", "guard_removed", "error_handling", "ui_state", "selector_drift", "route",
    "performance", "i18n", "dependency", "data_loss", "prompt_injection", "other",
]  # fmt: skip
SignalKind = Literal[
    "tests_untouched", "uncovered_lines", "test_disabled", "assertion_removed", "test_config_changed",
    "selector_drift", "route_changed", "response_shape", "money", "auth", "dates", "concurrency", "migration",
    "feature_flag", "config_env", "public_api", "validation_changed", "guard_removed", "ui_state",
    "i18n_text", "dependency_bump", "large_change",
]  # fmt: skip

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
PR_BODY = "PR_BODY"
MAX_CITATION_LINES = 200
TITLE_JOIN = " › "  # between the levels of a nested test title
OUTSIDE_ANY_TEST = "An error outside any test"  # stands for a test's title

T = TypeVar("T")
# Left out of JSON when None, unlike a plain `| None`, which is written as null.
Maybe = Annotated[T | None, Field(exclude_if=lambda value: value is None)]


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)


class Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
    )


class CodeRef(Part):
    """Lines at the head. Line 0 stands for a removed file."""

    file: str
    line: int
    line_end: Maybe[int] = None

    def __str__(self) -> str:
        if self.line_end and self.line_end != self.line:
            return f"{self.file}:{self.line}-{self.line_end}"
        return f"{self.file}:{self.line}" if self.line else self.file


class VerifierNote(Part):
    status: VerifierStatus
    reason: str
    evidence: Maybe[CodeRef] = None
    named_test: Maybe[str] = None
    missing: Maybe[str] = None
    severity: Maybe[Severity] = None


class Claim(Part):
    id: str = ""  # r1, t1, k1, g1: its place in one review
    key: str = ""  # its identity across pushes; the merge derives one where it is empty
    basis: Basis = "none"
    verifier: VerifierNote = Field(
        default_factory=lambda: VerifierNote(status="unverified", reason="No verifier read this.")
    )

    @property
    def label(self) -> str:
        """The claim in a line."""
        raise NotImplementedError

    @property
    def found_by_tool(self) -> bool:
        """Whether a run or a script found it, so that no model may overrule it."""
        return self.basis in ("ran", "script", "likely")

    @property
    def confirmed(self) -> bool:
        return self.basis in ("ran", "script") or self.verifier.status == "confirmed"


class Mark(Part):
    """One thing that a person said of an item. A note leaves the result as it was."""

    result: Result | Literal["undone", "note"]
    by: str
    at: str
    commit: str
    note: Maybe[str] = None


class Outcome(Part):
    """What became of an item. Only verdict.py fills these, from evidence."""

    result: Maybe[Result] = None
    result_source: Maybe[ResultSource] = None
    cause: Maybe[Cause] = None
    result_by: Maybe[str] = None
    result_at: Maybe[str] = None
    result_commit: Maybe[str] = None
    result_note: Maybe[str] = None
    retest: Maybe[bool] = None  # it had a result, and a later push touched its files
    ci_job: Maybe[str] = None
    ci_url: Maybe[str] = None
    marks: Maybe[list[Mark]] = None  # oldest first
    carried: Maybe[bool] = None  # this review does not list it; it is here for its marks
    dismissed: Maybe[str] = None  # of an automated test: why a person says that it need not be seen passing

    @property
    def last_mark(self) -> Mark | None:
        return next((mark for mark in reversed(self.marks or []) if mark.result != "note"), None)

    @property
    def later_notes(self) -> list[Mark]:
        """Those since the last mark, but for the one that stands as the result's own."""
        notes = takewhile(lambda mark: mark.result == "note", reversed(self.marks or []))
        return [mark for mark in notes if (mark.by, mark.note) != (self.result_by, self.result_note)][::-1]


class Signal(Part):
    id: str = ""
    kind: SignalKind
    file: str
    line: int
    line_end: Maybe[int] = None
    detail: str
    lens: Maybe[str] = None
    weight: int


class ImpactArea(Part):
    id: str
    area: str
    files: list[str]
    user_flows: list[str] = []
    routes: list[str] = []
    confidence: float
    via: list[AreaSource]
    tests: list[str] = []
    chains: list[list[str]] = []  # each leads from a changed file to a route or a test


class Risk(Claim):
    title: str
    kind: RiskKind
    severity: Severity
    likelihood: Likelihood
    why: str
    user_impact: str
    evidence: list[CodeRef]
    area_id: Maybe[str] = None
    signals: list[str] = []
    source: str | None = None
    confidence: float
    dismissed: Maybe[str] = None  # the reason that a person gave for "Not a risk"
    failed_tests: list[str] = []  # its linked tests that fail because of the change
    removed: Maybe[CodeRef] = None  # the lines of the base whose loss is the fault
    folded: Maybe[list[str]] = None  # the keys of the risks that it took in

    @property
    def label(self) -> str:
        return self.title


class TestToRun(Outcome, Claim):
    scenario: str
    type: TestType
    priority: Priority
    area_id: str
    risk_ids: list[str] = []
    existing_test: Maybe[str] = None
    existing_title: Maybe[str] = None
    where: Maybe[str] = None  # an address as people type it, after its method if it is no page
    who: Maybe[str] = None  # as whom to try it
    why: Maybe[str] = None  # what in the change leads to it; only here may files and symbols stand
    steps: Maybe[list[str]] = None
    expected: Maybe[str] = None
    data: Maybe[str] = None
    files: list[str] = []  # the changed files that it checks
    lines: Maybe[list[CodeRef]] = None  # and the lines in them, where those are known

    @property
    def label(self) -> str:
        return self.scenario

    @property
    def is_automated(self) -> bool:
        """Whether a runner gives its result, and never a person."""
        return bool(self.existing_test)


class TestAtRisk(Outcome, Claim):
    path: str  # the file with the stale line: a spec, or a helper that specs use
    title: Maybe[str] = None
    reason: str
    evidence: Maybe[CodeRef] = None
    test_line: Maybe[int] = None
    old_value: Maybe[str] = None
    specs: list[str] = []  # when `path` is a helper, the test files that run its stale line

    @property
    def label(self) -> str:
        return f"{self.path}:{self.test_line}" if self.test_line else self.path

    @property
    def is_automated(self) -> bool:
        return True


class TestGap(Claim):
    area_id: str
    missing: str
    type: TestType
    risk_ids: list[str] = []
    proved: Maybe[bool] = None
    evidence: Maybe[CodeRef] = None

    @property
    def label(self) -> str:
        return self.missing


class RegressionScope(Part):
    level: ScopeLevel
    area_ids: list[str] = []
    reason: str


class ReleaseNotesImpact(Part):
    user_visible: bool = False
    note: str | None = None
    audience: Audience = "none"
    breaking: bool = False


class ReviewPass(Part):
    role: Literal["reviewer", "verifier"]
    backend: str
    model: str
    rounds: int
    duration_ms: int
    input_tokens: Maybe[int] = None
    output_tokens: Maybe[int] = None
    cost_usd: Maybe[float] = None
    cached: Maybe[bool] = None
    errors: list[str] = []
    files_read: Maybe[list[str]] = None


class ReviewCoverage(Part):
    """How much of the change was reviewed; line coverage is LineCoverage."""

    status: Literal["complete", "incomplete"]
    hunks: int
    hunks_delivered: int
    undelivered: list[str] = []
    signals_shown: int
    signals_disposed: int
    signals_not_shown: int
    uncovered_files: list[str] = []
    missing: list[str] = []


class ExecutedHunk(Part):
    line: int  # the first that may be cited for it
    tests: dict[str, list[str]]  # all that execute it: by file the titles, or none for the whole file


class FileLineCoverage(Part):
    """Changed lines that can execute. A removal counts as the line of the statement beside it."""

    file: str
    hit: list[int] = []
    missed: list[int] = []
    unknown: list[int] = []
    on_import: list[int] = []  # those of `hit` that run whenever the file is loaded
    unreached: list[int] = []  # those of `unknown` that only a test which did not run here could execute
    hunks: Maybe[list[ExecutedHunk]] = None  # only in a TestRun: those whose tests it could tell


class LineCoverage(Part):
    measured_at: Literal["head", "base"]
    reports: list[str]
    recorded: bool = False  # by a test run here, beside any reports
    files: list[FileLineCoverage]
    notes: list[str] = []  # why lines are unknown; tests may have written these, so they are never published

    @property
    def hit(self) -> int:
        return sum(len(file.hit) for file in self.files)

    @property
    def missed(self) -> int:
        return sum(len(file.missed) for file in self.files)

    @property
    def unknown(self) -> int:
        return sum(len(file.unknown) for file in self.files)

    @property
    def unreached(self) -> int:
        return sum(len(file.unreached) for file in self.files)

    @property
    def was_exercised(self) -> bool:
        """Whether any changed line ran by more than an import."""
        return any(len(file.hit) > len(file.on_import) for file in self.files)

    def of(self, path: str) -> FileLineCoverage:
        return next((file for file in self.files if file.file == path), FileLineCoverage(file=path))


class Stats(Part):
    files: int
    additions: int
    deletions: int
    changed_lines: int


class DroppedSignal(Part):
    signal: str
    reason: str
    evidence: CodeRef


class DroppedClaim(Part):
    id: str
    title: str
    reason: str
    evidence: Maybe[CodeRef] = None
    named_test: Maybe[str] = None


class BelowFloor(Part):
    id: str
    title: str
    confidence: float
    floor: float


class AffectedTest(Part):
    path: str
    via: list[str]
    confidence: float


class Artifact(Part):
    kind: Literal["log", "screenshot", "trace", "video", "other"]
    name: str  # relative to the test run's artifact folder
    size: int


class TestCase(Part):
    path: str
    title: str  # empty when the result is for the whole file
    result: Result
    cause: Maybe[Cause] = None  # of a failure; or `preexisting`, if it cannot run on the base either
    doubt: Maybe[Doubt] = None
    suite: str = ""
    line: Maybe[int] = None
    duration_ms: Maybe[int] = None
    selected_because: Maybe[str] = None
    first_group: Maybe[bool] = None  # whether it was among the tests that ran first, if a map chose them
    message: Maybe[str] = None
    output: Maybe[str] = None
    artifacts: list[Artifact] = []

    def __str__(self) -> str:
        return f"{self.path}{TITLE_JOIN}{self.title}" if self.title else self.path


class SuiteRun(Part):
    name: str
    framework: str
    outcome: SuiteOutcome
    detail: str = ""  # one sentence, safe to publish: the cause and the fix
    error: Maybe[str] = None  # the error's own words, if `detail` leaves them out; never published
    skipped_steps: list[str] = []  # detected commands, and services by name, that fail on the base too
    log: str = ""
    duration_ms: int = 0
    mode: Maybe[Literal["ci", "off"]] = None  # why it was not meant to run here


class SuiteInCi(Part):
    """What the project's own CI showed of one suite, on the change's commit."""

    name: str
    files: int
    files_seen: int
    failed: list[str] = []  # files

    @property
    def is_whole(self) -> bool:
        return self.files_seen == self.files


class ChosenTests(Part):
    suite: str
    path: str
    titles: list[str] = []  # none for the whole file


class TestRun(Part):
    status: Literal["complete", "incomplete"]
    sandbox: str
    extent: Extent = "reached"
    under_way: Maybe[bool] = None  # more tests were still running
    all_files: Maybe[int] = None  # the number of test files, if only the reached ones ran
    merged_with: Maybe[str] = None  # the base's tip, if it had moved on
    suites: list[SuiteRun] = []
    cases: list[TestCase] = []
    partial: list[str] = []  # files of which only chosen titles ran
    executed: Maybe[LineCoverage] = None  # the changed lines, as this run recorded them
    to_compare: Maybe[list[ChosenTests]] = None  # those that see the changed part of the app
    missing: list[str] = []  # one sentence for each reason that it is incomplete
    notes: list[str] = []
    duration_ms: int = 0

    @property
    def is_final(self) -> bool:
        """Whether these are the finished results of all that the change's run was meant to hold."""
        return self.extent != "chosen" and not self.under_way


class PagePictures(Part):
    """Artifacts of one size. `marked` is `after` with the changed regions outlined."""

    screen: Screen
    before: str
    after: str
    marked: str
    width: int
    height: int
    regions: list[tuple[int, int, int, int]] = []  # left, top, right, bottom


class ComparedPage(Part):
    address: str
    outcome: PageOutcome
    summary: str = ""  # what differs, or why it was not visited; safe to publish
    key: Maybe[str] = None  # of its risk or its checklist item
    # The app wrote these three, so they are never published.
    details: list[str] = []
    removed_text: list[str] = []
    added_text: list[str] = []
    pictures: list[PagePictures] = []


class Difference(Part):
    """One thing that users get otherwise after the change, however many responses show it."""

    key: str  # also of its risk or its checklist item; it stays while the difference does
    kind: DifferenceKind
    where: str  # "/projects/…/checks/", "GET /api/tags/" or "The mail “Monthly report”"
    summary: str  # follows `where` and a colon: "the button Add Check now shows on a phone"
    severity: Maybe[Severity] = None  # if it is a risk
    places: list[str] = []  # all that show it, `where` first
    times_seen: int = 1
    cause: Maybe[CodeRef] = None  # the changed line that made it
    tests: list[str] = []  # a few of those that saw it; none if only the started app showed it
    steps: list[str] = []  # how one of them got there
    # These are never published.
    before: str = ""
    after: str = ""
    details: list[str] = []
    pictures: list[PagePictures] = []


class Compared(Part):
    """How much was seen on both sides."""

    tests: int = 0
    responses: int = 0
    routes: int = 0
    browser_pages: int = 0  # that the tests' own browser showed
    mails: int = 0
    drawn: int = 0  # captured pages, in Chromium
    access_checks: int = 0  # requests that were sent signed out, or as another user


class PageComparison(Part):
    differences: list[Difference] = []  # the most important first
    compared: Maybe[Compared] = None
    places: list[str] = []  # all that the tests showed on both sides, spelled as a difference's
    not_compared: list[str] = []  # a sentence for each thing that could not be; safe to publish
    undrawn: list[str] = []  # changed templates and style sheets that no compared page used
    pages: list[ComparedPage] = []  # of the started app
    missing: list[str] = []  # one sentence for each reason that it is incomplete
    notes: list[str] = []
    duration_ms: int = 0

    def with_outcome(self, outcome: PageOutcome) -> list[ComparedPage]:
        return [page for page in self.pages if page.outcome == outcome]


class ProbedHunk(Part):
    place: CodeRef
    outcome: ProbeOutcome
    detail: str
    guard: Maybe[str] = None  # the test that `detail` speaks of


class Probe(Part):
    hunks: list[ProbedHunk] = []
    not_tried: int = 0  # hunks beyond the budget
    missing: list[str] = []
    duration_ms: int = 0


class Finding(Part):
    title: str
    severity: Literal["high", "medium", "low"]
    file: str
    line: int


class Verdict(Part):
    state: VerdictState
    reason: str
    conclusion: Literal["success", "neutral", "failure"]
    outcome: Literal["fail", "needs_attention", "info", "pass"]
    risk: Literal["high", "medium", "low"]
    findings: list[Finding]
    test_ideas: list[str]
    tests_at_risk: list[str]


class Findings(Part):
    """The sections that the rules or a reviewer write."""

    summary: str
    impact_areas: list[ImpactArea] = []
    unmapped_files: list[str] = []
    risks: list[Risk] = []
    what_to_test: list[TestToRun] = []
    if_untested: Maybe[list[TestToRun]] = None  # each joins `what_to_test` if no test executes its lines
    tests_at_risk: list[TestAtRisk] = []
    test_gaps: list[TestGap] = []
    regression_scope: RegressionScope
    release_notes_impact: ReleaseNotesImpact
    dropped: list[DroppedSignal] = []
    passes: list[ReviewPass] = []

    def claims(self) -> Iterator[Claim]:
        for section in (self.risks, self.what_to_test, self.tests_at_risk, self.test_gaps):
            yield from section

    def map_claims(self, change: Callable[[Claim], Claim | None]) -> Self:
        """A copy in which each claim is replaced, or left out for None."""
        names = ("risks", "what_to_test", "tests_at_risk", "test_gaps")
        return self.model_copy(update={n: list(filter(None, map(change, getattr(self, n)))) for n in names})


class QaReview(Findings):
    version: Literal[1] = 1
    base: str
    head: str
    stats: Stats
    behaviour_changed: bool
    has_tests: bool = False  # automated ones, anywhere in the repository
    signals: list[Signal] = []
    dropped_by_verifier: list[DroppedClaim] = []
    below_floor: list[BelowFloor] = []
    show_from: Severity = "medium"
    below_threshold: int = 0
    lenses: list[str] = []
    coverage: ReviewCoverage
    line_coverage: Maybe[LineCoverage] = None
    affected_tests: list[AffectedTest] = []
    notes: list[str] = []  # what a reader should know of the analysis, such as unresolved imports
    stale_for: Maybe[str] = None
    # verdict.py fills the rest.
    earlier_items: Maybe[list[TestToRun | TestAtRisk]] = None  # off the checklist, with their marks
    test_run: Maybe[TestRun] = None
    ci_suites: list[SuiteInCi] = []
    page_comparison: Maybe[PageComparison] = None
    differences: list[Difference] = []  # those of `page_comparison`, which says what was compared
    probe: Maybe[Probe] = None
    verdict: Maybe[Verdict] = None

    @property
    def missing_evidence(self) -> list[str]:
        """Why the tests, the page comparison or the probe did not finish."""
        parts = (self.test_run, self.page_comparison, self.probe)
        return [reason for part in parts if part for reason in part.missing]

    def area_of(self, path: str) -> str:
        """The id of the first area that holds the file, or nothing."""
        return next((area.id for area in self.impact_areas if path in area.files), "")

    @property
    def manual_items(self) -> list[TestToRun]:
        """The tester's checklist."""
        return [item for item in self.what_to_test if not item.is_automated]

    @property
    def automated_items(self) -> list[TestToRun]:
        return [item for item in self.what_to_test if item.is_automated]

    @property
    def shown_risks(self) -> list[Risk]:
        return [risk for risk in self.risks if not risk.dismissed and not self.is_below_threshold(risk)]

    def is_below_threshold(self, risk: Risk) -> bool:
        """A serious risk holds up the verdict, so no setting hides it until a person has tested it."""
        if at_least(risk.severity, self.show_from):
            return False
        if not at_least(risk.severity, "high"):
            return True
        results = {
            (test.result, test.result_source) for test in self.what_to_test if risk.id in test.risk_ids
        }
        return results == {("passed", "manual")}
