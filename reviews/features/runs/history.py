"""Which evidence counts for a run: what people said of its change, and what was shown about its commit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from django.db.models import Q, QuerySet

from reviews.engine.evidence import EarlierClaims, Items, TestResults, Tick
from reviews.engine.evidence import Evidence as Entry
from reviews.engine.index.classes import classify
from reviews.engine.marks import Marks
from reviews.engine.overlay import item_files
from reviews.engine.schema import Claim, CodeRef, Mark, QaReview, Risk, TestAtRisk, TestToRun
from reviews.models import Evidence, Run, StoredReview, Subject

ON_ITEMS = ("tick", "item_note")
BRING_ITEMS = ("added_items", "pages_compared", "test_results", "probed")

Blobs = dict[str, str]  # path to blob id


def runs_of_change(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(subject__in=run.subject.of_same_change())


def runs_up_to(run: Run) -> QuerySet[Run]:
    """Those whose marks count for this run. A merge has all of its branch's, whenever they were made."""
    subjects = run.subject.of_same_change()
    merged = subjects[1:] if run.subject_id == subjects[0] else []
    return Run.objects.filter(Q(pk__lte=run.pk) | Q(subject__in=merged), subject__in=subjects)


def runs_reached_by(row: Evidence) -> QuerySet[Run]:
    """Those besides its own for which the row may count."""
    run = row.run
    if row.carries:
        merge = Q(subject__merged=run.subject_id)
        return runs_of_change(run).filter(Q(pk__gt=run.pk) | merge).distinct().order_by("pk")
    return run.subject.runs.filter(head_commit=run.head_commit, pk__gt=run.pk).order_by("pk")


def manual_evidence(runs: QuerySet[Run]) -> QuerySet[Evidence]:
    """What people said on these runs' pages, oldest first."""
    return Evidence.objects.filter(run__in=runs, carries=True).order_by("pk")


def standing_failures(subject: Subject) -> dict[str, Mark]:
    """By item, its last mark on any page of the change, where that is a failure."""
    runs = Run.objects.filter(subject__in=subject.of_same_change())
    marks = Marks([row.entry for row in manual_evidence(runs).filter(kind__in=("tick", "removed_item"))])
    return {key: history[-1] for key, history in marks.history.items() if history[-1].result == "failed"}


def refresh_failures(subject: Subject) -> None:
    """Copies to the change's subjects whether any failure stands, for the inbox."""
    subjects = Subject.objects.filter(pk__in=subject.of_same_change())
    subjects.update(has_failure=bool(standing_failures(subject)))


def entries_for(run: Run, stored: StoredReview) -> list[Entry]:
    """Oldest first, on whichever run's page each was made."""
    runs = runs_up_to(run)
    rows = sorted([*manual_evidence(runs), *_commit_evidence(run)], key=lambda row: row.pk)
    entries = [row.entry for row in rows]
    naming = [row for row in rows if row.kind == "proof" or (row.carries and row.kind in ON_ITEMS)]
    if not naming:
        return entries
    known = _with_items(stored.review, entries)
    sources = chain([known], _reviews_of(dict.fromkeys(row.run_id for row in reversed(naming))))
    earlier = _claims_named({row.key for row in naming}, stored.review, sources)
    return [earlier, *_flag_outdated(entries, _with_items(known, [earlier]), stored.blobs, runs)]


def _commit_evidence(run: Run) -> list[Evidence]:
    rows = Evidence.objects.filter(run__in=run.attempts, carries=False)
    # Each attempt says for itself what it has not finished. Tests ran on a merge with the base's tip.
    outlives = ~Q(kind="unfinished") & (~Q(kind="test_results") | Q(run__base_commit=run.base_commit))
    return [row for row in rows.filter(Q(run=run) | outlives) if row.run_id == run.pk or not _is_interim(row)]


def _is_interim(row: Evidence) -> bool:
    entry = row.entry if row.kind == "test_results" else None
    return isinstance(entry, TestResults) and bool(entry.run.under_way)


def _with_items(review: QaReview, entries: Iterable[Entry]) -> QaReview:
    """For looking items up: every one that the entries bring, the newest first."""
    brought = [entry for entry in entries if isinstance(entry, Items)][::-1]
    at_risk = [test for entry in brought if isinstance(entry, EarlierClaims) for test in entry.tests_at_risk]
    return review.model_copy(
        update={
            "what_to_test": [*review.what_to_test, *(t for entry in brought for t in entry.what_to_test)],
            "tests_at_risk": [*review.tests_at_risk, *at_risk],
            "risks": [*review.risks, *(risk for entry in brought for risk in entry.risks)],
        }
    )


def _reviews_of(run_ids: Iterable[int]) -> Iterator[QaReview]:
    for run_id in run_ids:
        if stored := StoredReview.objects.filter(run=run_id).select_related("run").first():
            rows = Evidence.objects.filter(run__in=stored.run.attempts, kind__in=BRING_ITEMS).order_by("pk")
            yield _with_items(stored.review, [row.entry for row in rows])


def _claims_named(keys: set[str], review: QaReview, sources: Iterator[QaReview]) -> EarlierClaims:
    """Those that the review lacks, each from the first source that has it."""
    wanted = keys - {claim.key for claim in review.claims()}
    found: dict[str, Claim] = {}
    while wanted - found.keys() and (source := next(sources, None)):
        for claim in source.claims():
            if claim.key in wanted and claim.key not in found:
                found[claim.key] = _renumbered(claim, source, review)
    return EarlierClaims(
        what_to_test=[claim for claim in found.values() if isinstance(claim, TestToRun)],
        tests_at_risk=[claim for claim in found.values() if isinstance(claim, TestAtRisk)],
        risks=[claim for claim in found.values() if isinstance(claim, Risk)],
    )


def _renumbered(claim: Claim, source: QaReview, review: QaReview) -> Claim:
    """Ids and line numbers mean something only in the review that gave them."""
    if isinstance(claim, TestToRun):
        files = sorted(item_files(source, claim.key) - {claim.existing_test})
        linked = {risk.key for risk in source.risks if risk.id in claim.risk_ids}
        risk_ids = [risk.id for risk in review.risks if risk.key in linked]
        area_id = review.area_of(files[0]) if files else ""
        return claim.model_copy(update={"files": files, "risk_ids": risk_ids, "area_id": area_id})
    if isinstance(claim, TestAtRisk) and source.head != review.head:
        file = CodeRef(file=claim.evidence.file, line=0) if claim.evidence else None
        return claim.model_copy(update={"evidence": file, "test_line": None})
    if isinstance(claim, Risk):
        area_id = review.area_of(claim.evidence[0].file)
        return claim.model_copy(update={"area_id": area_id or None, "signals": []})
    return claim


def _flag_outdated(
    entries: Sequence[Entry], known: QaReview, now: Blobs, runs: QuerySet[Run]
) -> Iterator[Entry]:
    """Flags each mark that was made on other code than this run's."""
    commits = {entry.commit for entry in entries if isinstance(entry, Tick)} - {known.head}
    blobs = blobs_by_commit(runs.filter(head_commit__in=commits)) if commits else {}
    for entry in entries:
        if isinstance(entry, Tick) and entry.commit in blobs:
            then = blobs[entry.commit]
            changed = {path for path in then.keys() | now.keys() if then.get(path) != now.get(path)}
            entry = entry.model_copy(update={"outdated": _is_touched(known, entry.key, changed)})
        yield entry


def _is_touched(known: QaReview, key: str, changed: set[str]) -> bool:
    # An item that names no files, such as a tester's own, is about the whole change.
    if not (files := item_files(known, key)):
        return bool(changed)
    # Any of the product's files can alter what was seen in a browser.
    was_seen = any(test.key == key and test.basis == "ran" for test in known.what_to_test)
    return any(path in files or (was_seen and classify(path) not in ("docs", "test")) for path in changed)


def blobs_by_commit(runs: QuerySet[Run]) -> dict[str, Blobs]:
    found: dict[str, Blobs] = {}
    for commit, blobs in StoredReview.objects.filter(run__in=runs).values_list("run__head_commit", "blobs"):
        found.setdefault(commit, {}).update(blobs)
    return found
