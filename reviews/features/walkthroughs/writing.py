"""What a worker does with a queued Tour or Guide."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import compress

from reviews.engine.errors import InputError
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import ModelError
from reviews.engine.walkthrough.ranges import spans_of, still_reviewed
from reviews.engine.walkthrough.schema import Chapter, Guide, Kind, Tour
from reviews.features.runs.evidence import assessed
from reviews.features.runs.options import review_options
from reviews.features.runs.repositories import change_of
from reviews.features.runs.spending import budget_for
from reviews.jobs.interruption import InterruptibleModel
from reviews.jobs.lifecycle import end
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.llm.choice import choose_backend, open_model
from reviews.models import Walkthrough
from reviews.pipeline.guide import NoWalkthrough, write_walkthrough
from reviews.pipeline.progress import Log, Progress
from reviews.pipeline.review import recall
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts

STEPS = {
    "fetch": "Reading the change",
    "scope": "Finding what changed",
    "impact": "Tracing imports and routes",
    "outline": "Sorting the lines",
    "writing": "Writing, and checking every anchor",
}


def write(job: Walkthrough, monitor: Monitor) -> None:
    try:
        made = _written(job, monitor)
    except (ModelError, NoWalkthrough) as error:
        raise InputError(str(error)) from None
    monitor.commit(_store, job, made)


def _written(job: Walkthrough, monitor: Monitor) -> Guide | Tour:
    run, progress = job.run, _recorder(monitor)
    options, review = review_options(run), assessed(run)
    assert review
    if not review.stats.files:
        raise InputError("Nothing changed in this range, so there is nothing to walk through.")
    choice = choose_backend(job.backend, job.model, effort=job.effort)
    model = InterruptibleModel(open_model(choice), monitor.is_wanted) if choice else None
    with progress("fetch"):
        change = change_of(run)
    with open_facts() as facts:
        analysis = recall(run.stored_review.review, change, facts, options, progress)
        kind: Kind = "guide" if job.kind == Walkthrough.Kind.GUIDE else "tour"
        row = Walkthrough.objects.filter(pk=job.pk)
        with budget_for(run.watch, row, job.cost_usd) if model else nullcontext() as budget:
            # With no store of answers: whoever asks again wants another text.
            session = ModelSession(budget) if budget else ModelSession()
            return write_walkthrough(kind, analysis, review, options, model, session, progress)


def _recorder(monitor: Monitor) -> Progress:
    def say(line: str) -> None:
        monitor.log(line)
        retry_on_outage(monitor.confirm)

    @contextmanager
    def progress(name: str) -> Iterator[Log]:
        monitor.stage = name
        say(STEPS.get(name, name))
        yield lambda line: say(f"  {one_line(line)}")

    return progress


def _store(job: Walkthrough, made: Guide | Tour) -> None:
    if isinstance(made, Guide):
        _store_chapters(job, made)
    written = {"title": made.title, "intent": made.intent, "notes": made.notes}
    end(job.held, Walkthrough.State.DONE, **written, model=made.model[:100], document=made.model_dump_json())


def _store_chapters(job: Walkthrough, guide: Guide) -> None:
    rows = [
        job.chapters.create(
            number=number,
            title=chapter.title,
            explanation=chapter.explanation,
            generated=chapter.generated,
            files=len(chapter.files),
            additions=chapter.additions,
            deletions=chapter.deletions,
            spans=[[span.file, span.line, span.line_end] for span in spans],
        )
        for number, (chapter, spans) in enumerate(
            zip(guide.chapters, spans_of(guide.chapters), strict=True), 1
        )
    ]
    guides = Walkthrough.objects.filter(run__subject=job.run.subject_id, kind=job.kind, run__lte=job.run_id)
    earlier = guides.filter(state=Walkthrough.State.DONE).order_by("run_id", "id").last()
    if not earlier or not isinstance(earlier.result, Guide):
        return
    reviewed: dict[int, list[Chapter]] = {}
    for number, user_id in earlier.chapters.exclude(reviewed_by=None).values_list("number", "reviewed_by"):
        reviewed.setdefault(user_id, []).append(earlier.result.chapters[number - 1])
    for user_id, chapters in reviewed.items():
        for row in compress(rows, still_reviewed(chapters, guide.chapters)):
            row.reviewed_by.add(user_id)
