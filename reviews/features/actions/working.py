"""A worker's part of an outward action: the model's safety review, and the write to GitHub."""

from functools import partial

from localdost.base.exclusive import exclusive
from reviews.engine.drafts.must_not import find_breaches
from reviews.engine.errors import InputError
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import ModelError
from reviews.features.actions.gate import NEVER, State, move, pass_review, rule_for
from reviews.features.actions.pull_request import Unsafe, open_pull_request
from reviews.features.runs.spending import budget_for
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.llm.choice import choose_backend, open_model
from reviews.models import OutwardAction
from reviews.pipeline.reading import bundled_prompt
from watches.forges.github.errors import GitHubError
from watches.models.watch import ActionRule


def advance(action: OutwardAction, monitor: Monitor) -> None:
    if action.state == State.CHECKING:
        _review(action)
        return
    with exclusive(f"actions-{action.run.watch_id}"):  # two actions of one pull request write one branch
        monitor.confirm()
        _open(action)


def _end(action: OutwardAction, state: OutwardAction.State, **columns: str) -> None:
    retry_on_outage(partial(move, action.held, state, answer=True, **columns))


def _review(action: OutwardAction) -> None:
    watch, row = action.run.watch, OutwardAction.objects.filter(pk=action.pk)
    breaches = []
    if watch.must_not_rules and (choice := choose_backend(watch.backend, watch.model, watch.verify_model)):
        with budget_for(watch, row) as budget:
            model, system = open_model(choice, verifying=True), bundled_prompt("must_not")
            try:
                breaches = find_breaches(
                    model, system, ModelSession(budget), watch.must_not_rules, action.files
                )
            except ModelError as error:
                raise InputError(f"The check against the must-not list did not finish. {error}") from None
    if breaches:
        _end(action, State.REFUSED, reason=" ".join(breaches))
    else:
        retry_on_outage(lambda: pass_review(action, by_worker=True))


def _open(action: OutwardAction) -> None:
    if rule_for(action.run, action.kind) == ActionRule.NEVER:
        _end(action, State.REFUSED, reason=NEVER)
        return
    try:
        _end(action, State.DONE, url=open_pull_request(action))
    except Unsafe as error:
        _end(action, State.REFUSED, reason=str(error))
    except GitHubError as error:
        raise InputError(str(error)) from None
