"""Drafts, plans, and their jobs and actions belong to a commit, whichever review of it made them."""

from typing import TypeVar

from django.db.models import QuerySet

from reviews.models import DraftJob, OutwardAction, ReportPage, Run, StoredDraft

Row = TypeVar("Row", DraftJob, OutwardAction, ReportPage, StoredDraft)


def of_commit(model: type[Row], run: Run) -> QuerySet[Row]:
    return model.objects.filter(run__subject=run.subject_id, run__head_commit=run.head_commit)


def active_jobs(run: Run) -> QuerySet[DraftJob]:
    return of_commit(DraftJob, run).filter(state__in=DraftJob.ACTIVE)


def drafts_of(run: Run) -> dict[str, StoredDraft]:
    """By scenario. Release 0.1.0 kept one for each review of a commit, and such a run still shows its own."""
    rows = list(of_commit(StoredDraft, run))
    return {row.key: row for row in rows} | {row.key: row for row in rows if row.run_id == run.pk}


def pages_of(run: Run) -> dict[str, ReportPage]:
    """By kind, and chosen as the drafts are."""
    rows = list(of_commit(ReportPage, run))
    return {row.kind: row for row in rows} | {row.kind: row for row in rows if row.run_id == run.pk}


def last_attempt(run: Run) -> Run:
    return run.subject.runs.filter(head_commit=run.head_commit).latest("id")


def run_showing(row: StoredDraft | ReportPage) -> Run:
    """Where a link back from it should lead."""
    last = last_attempt(row.run)
    shown = drafts_of(last) if isinstance(row, StoredDraft) else pages_of(last)
    return last if row in shown.values() else row.run
