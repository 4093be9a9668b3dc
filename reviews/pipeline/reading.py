"""The reading step: a model reviews the change, and a second call checks its claims."""

from functools import partial
from typing import TYPE_CHECKING

from reviews.engine.errors import InputError
from reviews.llm.choice import BackendChoice, choose_backend, open_model

if TYPE_CHECKING:
    from reviews.engine.analysis import Analysis, Draft
    from reviews.engine.options import ReviewOptions
    from reviews.pipeline.progress import Progress
    from reviews.pipeline.review import Reader

__all__ = ["BackendChoice", "build_reader", "choose_backend"]


def build_reader(choice: BackendChoice | None, options: "ReviewOptions") -> "Reader | None":
    """None for the `rules` backend, which needs no reader."""
    if choice is None:
        return None
    if options.tool_mode == "read" and choice.name != "claude-cli":
        raise InputError(f"The {choice.name} backend has no tools. Use claude-cli, or turn tool mode off.")
    return partial(_read, choice, options)


def _read(
    choice: BackendChoice,
    options: "ReviewOptions",
    analysis: "Analysis",
    rules: "Draft",
    progress: "Progress",
) -> "Draft":
    from reviews.pipeline.passes import Readers, open_session, run_passes

    readable = analysis.change.head if options.tool_mode == "read" else None
    readers = Readers(open_model(choice, False, readable), open_model(choice, True, readable))
    with open_session(options.max_cost_usd) as session:
        return run_passes(readers, session, options, analysis, rules, progress)
