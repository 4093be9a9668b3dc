"""The reading step: a model reviews the change, and a second call checks its claims."""

from collections.abc import Mapping
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.errors import InputError
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.budget import Budget
from reviews.llm.choice import BackendChoice, open_model
from reviews.pipeline.progress import Progress

if TYPE_CHECKING:
    from reviews.pipeline.review import Reader


def build_reader(
    choice: BackendChoice | None,
    options: ReviewOptions,
    prompts: Mapping[str, str] | None = None,
    reuse_answers: bool = True,
    budget: Budget | None = None,
) -> "Reader | None":
    """None for the `rules` backend. `prompts` stand in for the bundled ones, by role.

    A caller that passes its own `budget` can read what was spent, even if the review is cancelled.
    """
    if choice is None:
        return None
    if options.tool_mode == "read" and choice.name != "claude-cli":
        raise InputError(f"The {choice.name} backend has no tools. Use claude-cli, or turn tool mode off.")
    return partial(_read, choice, options, prompts or {}, reuse_answers, budget)


def bundled_prompt(name: str) -> str:
    return files("reviews.engine.passes").joinpath("prompts", f"{name}.md").read_text("utf-8")


def _read(
    choice: BackendChoice,
    options: ReviewOptions,
    prompts: Mapping[str, str],
    reuse_answers: bool,
    budget: Budget | None,
    analysis: Analysis,
    rules: Draft,
    progress: Progress,
) -> Draft:
    # Imported here so that a review by the rules alone does not wait for them.
    from reviews.engine.passes.conversation import ModelSession
    from reviews.engine.passes.model_review import ModelReview, ModelRole
    from reviews.llm.answers import AnswerFiles

    readable = analysis.change.head if options.tool_mode == "read" else None
    reviewer, verifier = (
        ModelRole(open_model(choice, role == "verifier", readable), prompts.get(role) or bundled_prompt(role))
        for role in ("reviewer", "verifier")
    )
    session = ModelSession(budget or Budget(options.max_cost_usd), AnswerFiles() if reuse_answers else None)
    return ModelReview(reviewer, verifier, session, options).read(analysis, rules, progress)
