"""All that a run's page shows, each part read once and only when it is asked for."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar
from urllib.parse import quote

from django.db.models import Max

from reviews.engine.evidence import Entry
from reviews.engine.marks import Marks
from reviews.engine.schema import (
    PR_BODY,
    PRIORITIES,
    Claim,
    CodeRef,
    Difference,
    ImpactArea,
    Mark,
    Risk,
    Signal,
    TestAtRisk,
    TestGap,
    TestToRun,
)
from reviews.engine.since import Since
from reviews.features.runs.evidence import assessed
from reviews.features.runs.history import ON_ITEMS, manual_evidence, runs_of_change, runs_up_to
from reviews.features.runs.pushes import since_last_push
from reviews.models import Evidence, Run, Stage, StoredFile
from reviews.render.differences import other_items
from reviews.render.problems import BROKEN, Problem, problems
from watches.models import Watch

MAX_PUSHES_LISTED = 20
ROWS_PER_LIST = 30


class Row(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def key(self) -> str: ...


C = TypeVar("C", bound=Row)


class ClaimPage(Generic[C]):
    """One page of a list: the one with the row asked for, or else the first."""

    def __init__(self, claims: Sequence[C], at: str, size: int = 0) -> None:
        size = size or ROWS_PER_LIST
        place = next((n for n, claim in enumerate(claims) if at in (claim.id, claim.key)), 0)
        start = place - place % size
        self.rows = claims[start : start + size]
        self.first, self.last, self.total = start + 1, start + len(self.rows), len(claims)
        self.earlier = claims[start - size].id if start else ""
        self.later = claims[self.last].id if self.last < self.total else ""


class ChecklistCounts(NamedTuple):
    """The checklist in numbers. A skipped item is not a tested one."""

    total: int
    passed: int
    failed: int
    skipped: int

    @property
    def tested(self) -> int:
        return self.passed + self.failed


def version_of(run: Run) -> str:
    """Changes whenever an open page of this run is out of date."""
    evidence = Evidence.objects.filter(run__in=runs_of_change(run)).aggregate(last=Max("id", default=0))
    followed_by = f"{run.subject.latest_run_id}.{run.subject.merged_into_id or 0}"
    return f"{run.state}.{run.status}.{run.is_testing:d}.{followed_by}.{evidence['last']}"


class RunPage:
    def __init__(self, run: Run, at: str = "") -> None:
        """`at` is the id or the key of a row that must be among those shown."""
        self.run, self.at = run, at
        self.review = assessed(run)

    @cached_property
    def problems(self) -> list[Problem]:
        return problems(self.review) if self.review else []

    @property
    def has_broken(self) -> bool:
        """A failure by hand is not enough: its own row shows it, and the list should not move after a tap."""
        return any(problem.anchor == BROKEN for problem in self.problems)

    @cached_property
    def site(self) -> str:
        return self.run.preview_site

    @cached_property
    def stages(self) -> list[Stage]:
        return list(self.run.stages.all())

    @cached_property
    def pushes(self) -> list[Run]:
        return list(runs_of_change(self.run).defer("body").order_by("-id")[:MAX_PUSHES_LISTED])

    @cached_property
    def last_reviewed(self) -> int:
        """The id of the change's newest run that has a checklist."""
        return runs_of_change(self.run).filter(state=Run.State.DONE).latest("id").pk

    @cached_property
    def since(self) -> Since | None:
        return since_last_push(self.run, self.review) if self.review else None

    @cached_property
    def new_ids(self) -> set[str]:
        return {problem.anchor for problem in self.since.new} if self.since else set()

    @cached_property
    def tally(self) -> ChecklistCounts:
        items = self.review.manual_items if self.review else []
        results = Counter(item.result for item in items)
        return ChecklistCounts(
            len(items), results["passed"] + results["flaky"], results["failed"], results["skipped"]
        )

    @cached_property
    def marks(self) -> dict[str, list[Mark]]:
        """By item, all that people have said of it, on later pushes too."""
        rows = manual_evidence(runs_of_change(self.run)).filter(kind__in=ON_ITEMS)
        return Marks([row.entry for row in rows]).history

    @cached_property
    def dismissals(self) -> dict[str, Entry]:
        """By risk, who last judged it and when."""
        return {row.key: row.entry for row in manual_evidence(runs_up_to(self.run)).filter(kind="not_a_risk")}

    @cached_property
    def cited_files(self) -> dict[str, StoredFile]:
        risks, tests = (*self.listed_risks.rows, *self.quiet_risks.rows), self.tests_at_risk.rows
        paths = {ref.file for risk in risks for ref in risk.evidence} | {test.path for test in tests}
        paths |= {test.evidence.file for test in tests if test.evidence}
        return {file.path: file for file in self.run.files.filter(path__in=paths)}

    @cached_property
    def areas(self) -> dict[str, ImpactArea]:
        return {area.id: area for area in self.review.impact_areas} if self.review else {}

    @cached_property
    def risks(self) -> dict[str, Risk]:
        return {risk.id: risk for risk in self.review.risks} if self.review else {}

    @cached_property
    def claims(self) -> dict[str, Claim]:
        """By key."""
        return {claim.key: claim for claim in self.review.claims()} if self.review else {}

    @cached_property
    def differences(self) -> dict[str, Difference]:
        return {found.key: found for found in self.review.differences} if self.review else {}

    @cached_property
    def kept_artifacts(self) -> set[str]:
        return set(self.run.kept_artifacts.values_list("name", flat=True))

    @cached_property
    def dismissed_risks(self) -> list[Risk]:
        return [risk for risk in self.risks.values() if risk.dismissed]

    @cached_property
    def listed_risks(self) -> ClaimPage[Risk]:
        """The open and the dismissed. A dismissed one moves down, but stays on its page."""
        page = ClaimPage([risk for risk in self.risks.values() if not self._is_quiet(risk)], self.at)
        page.rows = sorted(page.rows, key=lambda risk: bool(risk.dismissed))
        return page

    @cached_property
    def quiet_risks(self) -> ClaimPage[Risk]:
        return ClaimPage([risk for risk in self.risks.values() if self._is_quiet(risk)], self.at)

    def _is_quiet(self, risk: Risk) -> bool:
        assert self.review
        return not risk.dismissed and self.review.is_below_threshold(risk)

    @cached_property
    def checklist(self) -> ClaimPage[TestToRun]:
        """What failed before the review lost sight of it comes first, and stays there once it is cleared."""

        def failed_earlier(item: TestToRun) -> bool:
            return bool(item.carried) and any(mark.result == "failed" for mark in item.marks or [])

        items = other_items(self.review) if self.review else []
        items.sort(key=lambda item: (not failed_earlier(item), PRIORITIES.index(item.priority)))
        return ClaimPage(items, self.at)

    @cached_property
    def automated(self) -> ClaimPage[TestToRun]:
        return ClaimPage(self.review.automated_items if self.review else [], self.at)

    @cached_property
    def tests_at_risk(self) -> ClaimPage[TestAtRisk]:
        return ClaimPage(self.review.tests_at_risk if self.review else [], self.at)

    @cached_property
    def gaps(self) -> ClaimPage[TestGap]:
        return ClaimPage(self.review.test_gaps if self.review else [], self.at)

    @cached_property
    def dispositions(self) -> list[tuple[Signal, str]]:
        """Each signal, with what became of it."""
        if not self.review:
            return []
        fates = {dropped.signal: dropped.reason for dropped in self.review.dropped}
        fates |= {id_: f"Became risk {risk.id}." for risk in self.review.risks for id_ in risk.signals}
        return [(signal, fates.get(signal.id, "Not answered.")) for signal in self.review.signals]

    def github_url(self, ref: CodeRef) -> str:
        """The cited lines at the reviewed commit. Empty for a repository that is not on GitHub."""
        watch = self.run.watch
        is_on_github = watch.source == Watch.Source.GITHUB or watch.location.startswith("https://github.com/")
        if not is_on_github or not self.review or ref.file == PR_BODY:
            return ""
        commit = self.review.head if ref.line else self.review.base
        lines = f"#L{ref.line}-L{ref.line_end or ref.line}" if ref.line else ""
        return (
            f"{watch.location.removesuffix('.git')}/blob/{commit}/{quote(ref.file, errors='replace')}{lines}"
        )
