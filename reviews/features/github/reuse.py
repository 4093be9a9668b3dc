"""What a post-merge run takes over from its pull request: the model's reading."""

from collections.abc import Callable

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.wording import count
from reviews.models import Run
from reviews.pipeline.after_merge import reusing, unchanged_since
from reviews.pipeline.review import Reader


def reader_after_merge(
    run: Run, analysis: Analysis, reader: Reader | None, analyse: Callable[[Change], Analysis]
) -> Reader | None:
    """`reader` itself where there is nothing to reuse. A person who asks again gets a fresh reading."""
    of_pull = run.watch.runs.filter(subject__key__startswith="pr:", subject__url=run.subject.url)
    earlier = of_pull.filter(state=Run.State.DONE).order_by("pk").last()
    if run.trigger != Run.Trigger.POST_MERGE or not earlier:
        return reader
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
