"""The project's own CI as evidence for a run."""

from collections.abc import Iterator

from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.evidence import AddedItems
from reviews.engine.keys import make_key
from reviews.engine.options import CoverageReport
from reviews.engine.rules.existing_tests import MAX_GAPS
from reviews.engine.schema import CodeRef, QaReview, TestGap
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
from reviews.engine.signals.whole_change import missed_lines
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.runs.repositories import change_of
from reviews.models import Run, Stage
from reviews.pipeline.ci.artifacts import CommitCi
from reviews.pipeline.ci.evidence import ci_evidence, suite_files
from watches.connections import repository_of
from watches.forges.github.errors import GitHubError
from watches.forges.github.repository import READ_ACTIONS, Repository
from watches.models import GitHubLink


def coverage_for(run: Run) -> tuple[tuple[CoverageReport, ...], list[str]]:
    """The reports that CI has for the run's commit by now, and notes on what could not be read."""
    link = run.watch.github
    if READ_ACTIONS in link.missing_permissions:
        return (), [f"CI's results and coverage were not read: the permission “{READ_ACTIONS}” is missing."]
    try:
        ci = CommitCi(repository_of(link), run.head_commit)
    except GitHubError as error:
        return (), [f"CI's coverage was not read. {error}"]
    return ci.coverage_or_note(), ci.notes


def update_runs(link: GitHubLink, repository: Repository, commit: str) -> None:
    """Adds only what is new. A run that is still under way asks for this itself when it ends."""
    ci = CommitCi(repository, commit)
    runs = link.watch.runs.filter(head_commit=commit, state=Run.State.DONE)
    for run in [run for run in runs if run.subject.latest_run_id == run.pk]:
        if READ_ACTIONS in link.missing_permissions or not (review := assessed(run)):
            continue
        if not (review.behaviour_changed or review.what_to_test or review.test_run) or not ci.finished:
            continue
        change = change_of(run)
        entries = (row.entry for row in run.evidence.filter(kind="tick", carries=False).order_by("pk"))
        known = {entry.key: (entry.result, entry.ci_url) for entry in entries if entry.kind == "tick"}
        for entry in ci_evidence(review, ci, change.head.files, suite_files(change)):
            if entry.kind == "tick":
                is_new = known.get(entry.key) != (entry.result, entry.ci_url)
            else:
                is_new = entry.suites != review.ci_suites
            if is_new:
                add_evidence(run, entry)
        if gaps := list(_late_gaps(review, change, ci)):
            add_evidence(run, AddedItems(test_gaps=gaps, by="CI"))
        _log(run, ci)


def _late_gaps(review: QaReview, change: Change, ci: CommitCi) -> Iterator[TestGap]:
    """Coverage that came after the review. The review is stored, so what it shows is added as evidence."""
    if (review.line_coverage and review.line_coverage.measured_at == "head") or not (
        reports := ci.coverage_reports()
    ):
        return
    scope = mark_behaviour(build_scope(change, load_config(change, None).ignore))
    coverage, notes = measure_changed_lines(change, scope, reports)
    ci.notes += notes
    for path, line, detail in list(missed_lines(scope, coverage))[:MAX_GAPS]:
        gap = TestGap(
            key=make_key("gap", path),
            area_id=next((area.id for area in review.impact_areas if path in area.files), ""),
            missing=f"A test that runs `{path}:{line}`: {detail}.",
            type="unit",
            proved=True,
            evidence=CodeRef(file=path, line=line),
            basis="script",
        )
        if all((old.key, old.missing) != (gap.key, gap.missing) for old in review.test_gaps):
            yield gap


def _log(run: Run, ci: CommitCi) -> None:
    lines = [*(f"{workflow.name}: {workflow.conclusion}" for workflow, _ in ci.finished), *ci.notes]
    stage, _ = run.stages.get_or_create(name="ci")
    stage.state, stage.finished_at, stage.log = (
        Stage.State.DONE,
        stage.started_at,
        "\n".join(dict.fromkeys(lines)),
    )
    stage.save()
