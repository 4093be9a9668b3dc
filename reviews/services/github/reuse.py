"""What a post-merge run takes over from its pull request: the model's reading, and the ticks."""

from collections.abc import Callable

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.evidence import Tick
from reviews.engine.schema import QaReview, TestAtRisk, TestToRun
from reviews.engine.verdict import item_files
from reviews.engine.wording import count
from reviews.models import Run
from reviews.pipeline.after_merge import reusing, unchanged_since
from reviews.pipeline.review import Reader
from reviews.services.evidence import add_evidence, assessed
from reviews.services.repositories import change_of


def reader_after_merge(
    run: Run, analysis: Analysis, reader: Reader | None, analyse: Callable[[Change], Analysis]
) -> Reader | None:
    """`reader` itself where there is nothing to reuse. A person who asks again gets a fresh reading."""
    of_pull = run.watch.runs.filter(subject__key__startswith="pr:", subject__url=run.subject.url)
    earlier = of_pull.filter(state=Run.State.DONE).order_by("pk").last()
    if run.trigger != Run.Trigger.POST_MERGE or not earlier or not (settled := assessed(earlier)):
        return reader
    _carry_ticks(run, settled, change_of(earlier), analysis.change)
    reviewed = earlier.stored_review.review
    same = unchanged_since(reviewed, analysis.change)
    # Where scripts made the review, they make it again: that is quick, and says the same of the same files.
    if run.attempt > 1 or not same or not reviewed.passes or reviewed.coverage.status != "complete":
        return reader
    differing = tuple(path for path in analysis.change.paths if path.path not in same)
    analysis.notes.append(
        f"Reused the review of {earlier.subject.label} at {reviewed.head[:7]} for {count(len(same), 'file')}"
        + (f"; {count(len(differing), 'other')} had to be reviewed anew." if differing else ".")
    )
    part = analyse(analysis.change._replace(paths=differing)) if differing else None
    return reusing(reviewed, same, part, reader)


def _carry_ticks(run: Run, settled: QaReview, pull: Change, merge: Change) -> None:
    if run.subject.runs.filter(evidence__carries=True).exists():
        return
    items: list[TestToRun | TestAtRisk] = [*settled.what_to_test, *settled.tests_at_risk]
    for item in items:
        if item.result_source == "manual":
            files = item_files(settled, item.key) or {path.path for path in merge.paths}
            tick = Tick(
                key=item.key,
                result=item.result,
                by=item.result_by or "",
                at=item.result_at or "",
                commit=item.result_commit or "",
                note=item.result_note or "",
                outdated=any(pull.head.files.get(file) != merge.head.files.get(file) for file in files),
            )
            add_evidence(run, tick)
