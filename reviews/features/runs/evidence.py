"""Adding evidence to a run, and reading the run's review with its evidence laid over it."""

from django.db import transaction
from django.utils import timezone

from localdost.accounts.models import User
from reviews.engine import evidence as entries
from reviews.engine.errors import InputError
from reviews.engine.redact import redact_model
from reviews.engine.schema import QaReview, at_least
from reviews.engine.verdict import assess, open_must_tests, open_tests_at_risk
from reviews.features.runs.dismissals import share_dismissals
from reviews.features.runs.history import entries_for, refresh_failures, runs_reached_by
from reviews.features.runs.options import block_on
from reviews.jobs.lifecycle import lock
from reviews.models import Evidence, Run, StoredReview, Subject
from reviews.render.problems import broken_tests, problem_line, problems
from reviews.signals import announce, evidence_added


def assessed(run: Run) -> QaReview | None:
    """None while the run has no review."""
    stored = StoredReview.objects.filter(run=run).first()
    return assess(stored.review, entries_for(run, stored), block_on(run.watch)) if stored else None


def missed_lines(run: Run, review: QaReview | None = None) -> dict[str, frozenset[int]]:
    """By file, the changed lines that no test executed. Read once for all the diffs of a page."""
    if review or "missed_lines" not in vars(run):
        coverage = found.line_coverage if (found := review or assessed(run)) else None
        files = coverage.files if coverage and coverage.measured_at == "head" else []
        vars(run)["missed_lines"] = {file.file: frozenset(file.missed) for file in files if file.missed}
    missed: dict[str, frozenset[int]] = vars(run)["missed_lines"]
    return missed


def required_review(run: Run) -> QaReview:
    if not (review := assessed(run)):
        raise InputError("This run has no review yet. Wait for it, or review again.")
    return review


def lock_change(run: Run) -> None:
    """Its subject, and those that share its marks."""
    subjects = Subject.objects.filter(pk__in=run.subject.of_same_change())
    list(subjects.select_for_update().order_by("pk").values_list("pk"))


@transaction.atomic
def add_evidence(run: Run, entry: entries.Evidence, user: User | None = None) -> Evidence:
    """Fills in who, when and which commit where the entry does not say. The review may come later."""
    carries = _carries(entry, user)
    (lock_change if carries else lock)(run)  # so that no summary is computed from a stale list
    stamp = {
        "by": entry.by or (user.username if user else ""),
        "at": entry.at or timezone.now().isoformat(timespec="seconds"),
        "commit": entry.commit or run.head_commit,
    }
    row = run.evidence.create(
        kind=entry.kind,
        key=entry.stage if isinstance(entry, entries.Unfinished) else getattr(entry, "key", ""),
        document=redact_model(entry.model_copy(update=stamp)).model_dump_json(),
        carries=carries,
        user=user,
    )
    if carries:
        refresh_failures(run.subject)
    for affected in (run, *runs_reached_by(row)):
        update_verdict(affected)
    return row


def update_verdict(run: Run) -> None:
    """After something that bears on the run's verdict has changed."""
    refresh_summary(run)
    announce(evidence_added, run)


def refresh_summary(run: Run) -> None:
    """Copies the verdict and the counts onto the run's row, for lists."""
    review = assessed(run)
    if review and share_dismissals(run, review):
        review = assessed(run)
    if not review or not review.verdict:
        return
    cases = review.test_run.cases if review.test_run else []
    breaks = [case.first_group for case in broken_tests(review)]
    summary = {
        "verdict": review.verdict.state,
        "verdict_reason": review.verdict.reason,
        "problem": problem_line(review) if problems(review) else "",
        "risks": len(review.shown_risks),
        "high_risks": sum(at_least(risk.severity, "high") for risk in review.shown_risks),
        "risks_dismissed": sum(bool(risk.dismissed) for risk in review.risks),
        "items": len(review.manual_items),
        "items_done": sum(test.result not in (None, "not_run", "skipped") for test in review.manual_items),
        "open_must_tests": len(open_must_tests(review)),
        "tests_at_risk": len(open_tests_at_risk(review)),
        "tests_passed": sum(case.result in ("passed", "flaky") for case in cases),
        "tests_flaky": sum(case.result == "flaky" for case in cases),
        "tests_failed": sum(case.result == "failed" for case in cases),
        "breaks_in_first_group": breaks.count(True),
        "breaks_outside_first_group": breaks.count(False),
    }
    for name, value in summary.items():
        setattr(run, name, value)
    run.save(update_fields=list(summary))


def _carries(entry: entries.Evidence, user: User | None) -> bool:
    """What a person said outlives a push; what a machine measured is true of one commit."""
    if isinstance(entry, entries.Tick):
        return entry.source == "manual"
    return isinstance(entry, entries.ItemNote | entries.NotARisk | entries.RemovedItem) or (
        isinstance(entry, entries.AddedItems) and user is not None
    )
