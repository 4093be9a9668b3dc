"""A watch's model as a review's reader, with what it spends counted against the watch's ceilings."""

from functools import partial

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.errors import InputError
from reviews.engine.options import ReviewOptions
from reviews.features.runs.spending import budget_for
from reviews.llm.choice import BackendChoice, choose_backend
from reviews.models import Run
from reviews.pipeline.progress import Progress
from reviews.pipeline.reading import build_reader
from reviews.pipeline.review import Reader


def reader_for(run: Run, options: ReviewOptions) -> Reader | None:
    """None for the `rules` backend."""
    watch = run.watch
    try:
        choice = choose_backend(watch.backend, watch.model, watch.verify_model)
    except InputError as error:
        return partial(_rules_only, str(error))
    return partial(_read, run, choice, options) if choice else None


def _read(
    run: Run,
    choice: BackendChoice,
    options: ReviewOptions,
    analysis: Analysis,
    rules: Draft,
    progress: Progress,
) -> Draft:
    with budget_for(run.watch, Run.objects.filter(pk=run.pk), run.cost_usd) as budget:
        try:
            reader = build_reader(choice, options, budget=budget)
            assert reader
            return reader(analysis, rules, progress)
        except InputError as error:
            return _rules_only(str(error), analysis, rules, progress)


def _rules_only(cause: str, analysis: Analysis, rules: Draft, progress: Progress) -> Draft:
    if not analysis.scope.behavioural_files:
        return rules
    return rules.model_copy(update={"missing": [*rules.missing, f"{cause} Only the rules ran."]})
