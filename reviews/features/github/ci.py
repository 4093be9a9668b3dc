"""The project's own CI as evidence for a run."""

from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.evidence import Measured
from reviews.engine.options import CoverageReport
from reviews.engine.schema import LineCoverage
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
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
        if coverage := _late_coverage(run, change, ci):
            add_evidence(run, Measured(coverage=coverage, by="CI"))
        _log(run, ci)


def _late_coverage(run: Run, change: Change, ci: CommitCi) -> LineCoverage | None:
    """Coverage that came after the review, unless the run has it already."""
    stored = run.stored_review.review.line_coverage
    if (stored and stored.measured_at == "head") or not (reports := ci.coverage_reports()):
        return None
    scope = mark_behaviour(build_scope(change, load_config(change, None).ignore))
    coverage, notes = measure_changed_lines(change, scope, reports)
    ci.notes += notes
    known = (row.entry for row in run.evidence.filter(kind="measured"))
    return None if any(isinstance(e, Measured) and e.coverage == coverage for e in known) else coverage


def _log(run: Run, ci: CommitCi) -> None:
    lines = [*(f"{workflow.name}: {workflow.conclusion}" for workflow, _ in ci.finished), *ci.notes]
    stage, _ = run.stages.get_or_create(name="ci")
    stage.state, stage.finished_at, stage.log = (
        Stage.State.DONE,
        stage.started_at,
        "\n".join(dict.fromkeys(lines)),
    )
    stage.save()
