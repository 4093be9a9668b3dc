"""What a worker does with a queued Tour or Guide."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import compress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.engine.passes.budget import Budget
from reviews.engine.passes.converse import Session
from reviews.engine.passes.model import ModelError
from reviews.engine.redact import redact
from reviews.engine.walkthrough.ranges import spans_of, still_reviewed
from reviews.engine.walkthrough.schema import Chapter, Guide, Kind, Tour
from reviews.llm.choice import choose_backend, open_model
from reviews.models import Walkthrough
from reviews.pipeline.guide import NoWalkthrough, write_walkthrough
from reviews.pipeline.progress import Log, Progress
from reviews.pipeline.review import analyse
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts
from reviews.services.evidence import assessed
from reviews.services.options import review_options
from reviews.services.progress import MAX_STAGE_LOG_LENGTH, Stopped, failures_reported, heartbeat
from reviews.services.repositories import change_of
from reviews.services.walkthroughs.interruption import InterruptibleModel
from reviews.services.walkthroughs.jobs import end

STEPS = {
    "fetch": "Reading the change",
    "scope": "Finding what changed",
    "impact": "Tracing imports and routes",
    "signals": "Weighing the files",
    "outline": "Sorting the lines",
    "writing": "Writing, and checking every anchor",
}


def write(job_id: int) -> None:
    """The queue's task. Safe to call twice: only the first caller gets the job."""
    row = Walkthrough.objects.filter(pk=job_id)
    if not row.filter(state=Walkthrough.State.QUEUED).update(
        state=Walkthrough.State.RUNNING, heartbeat_at=timezone.now()
    ):
        return
    job, held = row.select_related("run__watch").get(), row.filter(state=Walkthrough.State.RUNNING)
    fail = partial(end, held, Walkthrough.State.FAILED)
    with (
        failures_reported(job, fail, "The job passed its time limit. Try a lower effort."),
        heartbeat(lambda: held.update(heartbeat_at=timezone.now())),
    ):
        try:
            _store(job, held, _written(job, held))
        except (ModelError, NoWalkthrough) as error:
            fail(str(error))


def _written(job: Walkthrough, held: QuerySet[Walkthrough]) -> Guide | Tour:
    run, progress = job.run, _recorder(job, held)
    options, review = review_options(run), assessed(run)
    assert review
    if not review.stats.files:
        raise InputError("Nothing changed in this range, so there is nothing to walk through.")
    choice = choose_backend(job.backend, job.model, effort=job.effort)
    model = InterruptibleModel(open_model(choice), held.exists) if choice else None
    with progress("fetch"):
        change = change_of(run)
    # With no store of answers: whoever asks again wants another text.
    session = Session(Budget(options.max_cost_usd))
    try:
        with open_facts() as facts:
            analysis = analyse(change, facts, options, progress)
            kind: Kind = "guide" if job.kind == Walkthrough.Kind.GUIDE else "tour"
            return write_walkthrough(kind, analysis, review, options, model, session, progress)
    finally:
        Walkthrough.objects.filter(pk=job.pk).update(cost_usd=session.budget.spent_usd)


def _recorder(job: Walkthrough, held: QuerySet[Walkthrough]) -> Progress:
    def say(line: str) -> None:
        job.log = f"{job.log}{line}\n"[-MAX_STAGE_LOG_LENGTH:]
        if not held.update(log=job.log):
            raise Stopped

    @contextmanager
    def progress(name: str) -> Iterator[Log]:
        say(STEPS.get(name, name))
        yield lambda line: say(f"  {one_line(redact(line))}")

    return progress


@transaction.atomic
def _store(job: Walkthrough, held: QuerySet[Walkthrough], made: Guide | Tour) -> None:
    written = {"title": made.title, "intent": made.intent, "notes": made.notes}
    if not held.update(**written, model=made.model[:100], document=made.model_dump_json()):
        return
    if isinstance(made, Guide):
        _store_chapters(job, made)
    end(held, Walkthrough.State.DONE)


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
