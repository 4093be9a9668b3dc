"""The step that shows what a change does for users: before and after, from its tests and the started app."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from reviews.engine.analysis import Analysis
from reviews.engine.evidence import PagesCompared
from reviews.engine.index.classes import is_template
from reviews.engine.pages.web_server import find_app
from reviews.engine.schema import PageComparison, QaReview
from reviews.engine.wording import count
from reviews.pipeline.pages.from_app import AppPages
from reviews.pipeline.pages.from_tests import TestPages
from reviews.pipeline.progress import Progress, silent
from reviews.repos.ranges import git_of
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.context import RunContext
from reviews.runner.options import RunOptions

STAGE = "pages"


def compare_pages(
    analysis: Analysis,
    review: QaReview,
    options: RunOptions,
    progress: Progress = silent,
    cancel: threading.Event | None = None,
    starts_app: bool = True,
) -> PagesCompared:
    """The review's test run names the tests. Raises InputError if nothing says how to start the app."""
    change, started = analysis.change, time.monotonic()
    settings = find_app(analysis.config, change.base_tip) if starts_app else None
    with progress(STAGE) as log, ThreadPoolExecutor(2) as cleaner:
        context = RunContext(change, git_of(change), options, log, cancel)
        context.clean_up = cleaner.submit
        store, tests = ArtifactStore(context), TestPages(context, analysis, review.test_run)
        tests.capture(store)
        app = AppPages(context, analysis, settings) if settings else None
        found = tests.comparison.result(review, tests.drawn, app.visit(store) if app else ())
    comparison = found.comparison
    said = review.test_run.notes if review.test_run else []
    update = {
        "missing": [*tests.missing, *(app.missing if app else ())],
        "not_compared": [*tests.not_compared, *comparison.not_compared, *_partly_drawn(review, comparison)],
        "notes": [*(note for note in context.notes if note not in said), *comparison.notes],
        "duration_ms": round((time.monotonic() - started) * 1000),
    }
    risks = [*(app.risks if app else ()), *found.risks]
    return found.model_copy(update={"comparison": comparison.model_copy(update=update), "risks": risks})


def _partly_drawn(review: QaReview, comparison: PageComparison) -> Iterator[str]:
    """A template's changed branch may need a state that no test builds."""
    for file in review.line_coverage.files if review.line_coverage and comparison.places else ():
        lines = len(file.missed) + len(file.unreached)
        if lines and is_template(file.file) and file.file not in comparison.undrawn:
            yield f"No test drew {count(lines, 'changed line')} of {file.file}."
