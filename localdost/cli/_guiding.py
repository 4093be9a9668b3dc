"""One Guide or Tour from the command line."""

import json

import click

from localdost.cli import INCOMPLETE
from localdost.cli._progress import stderr_progress
from localdost.cli._request import Request
from reviews.engine.passes.budget import Budget
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import ModelError
from reviews.engine.schema import QaReview
from reviews.engine.scope.records import ChangeScope
from reviews.engine.walkthrough.schema import Guide, Kind, Tour
from reviews.llm.answers import AnswerFiles
from reviews.llm.choice import open_model
from reviews.pipeline.guide import NoWalkthrough, write_walkthrough
from reviews.pipeline.review import analyse, conclude
from reviews.render.text import one_line
from reviews.repos.facts_cache import open_facts


def run_guide(request: Request, kind: Kind, output: str) -> str:
    choice = request.backend_choice()
    with stderr_progress() as progress, request.open_change() as change, open_facts() as facts:
        options = request.review_options(change)
        analysis = analyse(change, facts, options, progress)
        review = conclude(analysis, options, None, progress)
        try:
            model = open_model(choice) if choice else None
            session = ModelSession(Budget(options.max_cost_usd), AnswerFiles()) if choice else None
            made = write_walkthrough(kind, analysis, review, options, model, session, progress)
        except (ModelError, NoWalkthrough) as error:
            click.echo(f"localdost: {one_line(str(error))}", err=True)
            raise click.exceptions.Exit(INCOMPLETE) from None
    return _rendered(made, review, analysis.scope, output)


def _rendered(made: Guide | Tour, review: QaReview, scope: ChangeScope, output: str) -> str:
    if output == "json":
        checklist = {"checklist": [item.model_dump(mode="json") for item in review.what_to_test]}
        return json.dumps(
            made.model_dump(mode="json") | (checklist if isinstance(made, Tour) else {}), indent=2
        )
    if output == "html":
        from reviews.render.walkthrough_html import walkthrough_html

        return walkthrough_html(made, review, scope)
    from reviews.render.walkthrough_markdown import walkthrough_markdown

    return walkthrough_markdown(made, review, scope)
