"""A worker's part of an outward action: the model's safety review, and the write to GitHub."""

from functools import partial

from localdost.locks import locked
from localdost.paths import home
from reviews.engine.drafts.must_not import find_breaches
from reviews.engine.errors import InputError
from reviews.engine.passes.converse import Session
from reviews.engine.passes.model import ModelError
from reviews.llm.choice import choose_backend, open_model
from reviews.models import OutwardAction
from reviews.pipeline.reading import bundled_prompt
from reviews.services.actions.gate import NEVER, State, move, pass_review, rule_for
from reviews.services.actions.pull_request import Unsafe, open_pull_request
from reviews.services.github.replies import news_of, reply
from reviews.services.progress import failures_reported
from reviews.services.spending import budget_for
from watches.github.errors import GitHubError
from watches.models.watch import ActionRule


def advance(action_id: int) -> None:
    """The queue's task. Safe to call twice."""
    row = OutwardAction.objects.filter(pk=action_id).select_related("run__watch", "run__subject")
    active = row.filter(state__in=OutwardAction.ACTIVE)
    if not (action := active.first()):
        return
    # Two actions of one pull request write one branch.
    with locked(home(f"actions-{action.run.watch_id}.lock")):
        if not (action := active.first()):
            return
        too_long = "It passed the queue's time limit. Ask again."
        with failures_reported(action, lambda cause: move(active, State.FAILED, reason=cause), too_long):
            (_review if action.state == State.CHECKING else _open)(action)
        if (action := row.first()) and action.replies and not action.is_active:
            reply(action.run, news_of(action))


def _review(action: OutwardAction) -> None:
    watch, row = action.run.watch, OutwardAction.objects.filter(pk=action.pk)
    breaches = []
    if watch.must_not_rules and (choice := choose_backend(watch.backend, watch.model, watch.verify_model)):
        with budget_for(watch, row) as budget:
            model, system = open_model(choice, verifying=True), bundled_prompt("must_not")
            try:
                breaches = find_breaches(model, system, Session(budget), watch.must_not_rules, action.files)
            except ModelError as error:
                raise InputError(f"The check against the must-not list did not finish. {error}") from None
    if breaches:
        move(row.filter(state=State.CHECKING), State.REFUSED, reason=" ".join(breaches))
    else:
        pass_review(action)


def _open(action: OutwardAction) -> None:
    end = partial(move, OutwardAction.objects.filter(pk=action.pk, state=State.APPROVED))
    if rule_for(action.run, action.kind) == ActionRule.NEVER:
        end(State.REFUSED, reason=NEVER)
        return
    try:
        end(State.DONE, url=open_pull_request(action))
    except Unsafe as error:
        end(State.REFUSED, reason=str(error))
    except GitHubError as error:
        raise InputError(str(error)) from None
