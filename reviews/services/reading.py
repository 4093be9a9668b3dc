"""A watch's model as a review's reader, with what it spends counted against the watch's ceilings."""

from contextlib import nullcontext
from functools import partial

from django.db.models import F

from localdost.locks import locked
from localdost.paths import home
from reviews.engine.analysis import Analysis, Draft
from reviews.engine.errors import InputError
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.budget import Budget
from reviews.models import Run
from reviews.pipeline.progress import Progress
from reviews.pipeline.reading import BackendChoice, build_reader, choose_backend
from reviews.pipeline.review import Reader
from reviews.services.spending import money_left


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
    watch = run.watch
    # Two reviews at once would each count on all that is left of the day.
    with nullcontext() if watch.max_daily_cost_usd is None else locked(home(f"spending-{watch.pk}.lock")):
        budget = Budget(money_left(watch, run.cost_usd))
        try:
            reader = build_reader(choice, options, budget=budget)
            assert reader
            return reader(analysis, rules, progress)
        except InputError as error:
            return _rules_only(str(error), analysis, rules, progress)
        finally:
            # Also when the run is cancelled or superseded between two calls: the money is spent.
            Run.objects.filter(pk=run.pk).update(cost_usd=F("cost_usd") + budget.spent_usd)


def _rules_only(cause: str, analysis: Analysis, rules: Draft, progress: Progress) -> Draft:
    if not analysis.scope.behavioural_files:
        return rules
    return rules.model_copy(update={"missing": [*rules.missing, f"{cause} Only the rules ran."]})
