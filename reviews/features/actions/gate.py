"""Every outward action passes here: the safety review, then the watch's rule, then perhaps a person."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.features.actions.pages import write_page
from reviews.features.runs.same_commit import of_commit
from reviews.jobs import outbox
from reviews.jobs.lifecycle import lock, wake_worker
from reviews.models import OutwardAction, Run
from reviews.models.job import JobState
from watches.models.watch import ActionRule

State = OutwardAction.State
NEVER = "This watch's rule for that is “never”. An admin can change it in the watch's settings."
BULKY = ("files", "description", "replaces_text")
REPLACED = "A later request replaced it."


def rule_for(run: Run, kind: str) -> str:
    watch = run.watch
    watch.refresh_from_db(fields=["open_pr_rule", "report_edit_rule"])
    return watch.open_pr_rule if kind == OutwardAction.Kind.OPEN_PR else watch.report_edit_rule


def record_refusal(run: Run, kind: str, summary: str, by: str, reason: str) -> OutwardAction:
    """Without the text, which may hold a secret."""
    return run.actions.create(
        kind=kind, summary=summary, asked_by=by, rule=rule_for(run, kind), state=State.REFUSED, reason=reason
    )


@transaction.atomic
def propose(run: Run, kind: str, summary: str, by: str, objections: list[str], **what: Any) -> OutwardAction:
    """`objections` are the script's part of the safety review. The same request is not made twice."""
    lock(run)
    rule = rule_for(run, kind)
    if objections or rule == ActionRule.NEVER:
        return record_refusal(run, kind, summary, by, " ".join(objections) or NEVER)
    earlier = of_commit(OutwardAction, run).filter(kind=kind, state__in=[*OutwardAction.OPEN, State.DONE])
    last = earlier.order_by("id").last()
    if last and (last.files, last.replaces_version) == (what["files"], what.get("replaces_version")):
        return last
    if kind == OutwardAction.Kind.OPEN_PR:
        withdraw(earlier, REPLACED)
    action = run.actions.create(kind=kind, summary=summary, asked_by=by, rule=rule, **what)
    if run.watch.must_not_rules:
        wake_worker("reviews")
    else:
        pass_review(action)
    action.refresh_from_db()
    return action


@transaction.atomic
def pass_review(action: OutwardAction, by_worker: bool = False) -> None:
    lock(action.run)
    checking = action.held if by_worker else OutwardAction.objects.filter(pk=action.pk)
    if rule_for(action.run, action.kind) == ActionRule.ASK:
        move(checking, State.WAITING, answer=by_worker)
    elif move(checking, State.APPROVED):
        _carry_out(action)


@transaction.atomic
def decide(action: OutwardAction, is_approved: bool, by: str) -> None:
    """For an admin, which the caller checks."""
    lock(action.run)
    waiting = OutwardAction.objects.filter(pk=action.pk, state=State.WAITING)
    state = State.APPROVED if is_approved else State.DECLINED
    if not move(waiting, state, decided_by=by, decided_at=timezone.now()):
        raise InputError("This action does not wait for a decision. Reload the page.")
    if is_approved:
        _carry_out(action)
    action.refresh_from_db()


@transaction.atomic
def move(
    actions: QuerySet[OutwardAction], state: OutwardAction.State, answer: bool = False, **fields: Any
) -> bool:
    """This also ends a worker's claim. With `answer`, a comment that asked for one of them is told."""
    moving = list(actions.select_for_update(of=["self"]).only("run", "replies"))
    rows = OutwardAction.objects.filter(pk__in=[action.pk for action in moving])
    rows.update(state=state, phase=JobState.QUEUED, updated_at=timezone.now(), **fields)
    for action in moving:
        if answer and action.replies:
            outbox.add(outbox.Kind.ACTION_ANSWER, str(action.pk), key=str(action.pk), run_id=action.run_id)
    return bool(moving)


def withdraw(actions: QuerySet[OutwardAction], reason: str, **fields: Any) -> None:
    """Those that nobody has approved yet."""
    move(actions.filter(state__in=[State.CHECKING, State.WAITING]), State.DECLINED, reason=reason, **fields)


def fail(actions: QuerySet[OutwardAction], cause: str) -> bool:
    return move(actions, State.FAILED, reason=cause, answer=True)


def waiting_actions() -> QuerySet[OutwardAction]:
    return listed(OutwardAction.objects.filter(state=State.WAITING))


def listed(actions: QuerySet[OutwardAction]) -> QuerySet[OutwardAction]:
    return actions.select_related("run__watch", "run__subject").defer(*BULKY).order_by("-id")


def _carry_out(action: OutwardAction) -> None:
    approved = OutwardAction.objects.filter(pk=action.pk, state=State.APPROVED)
    if rule_for(action.run, action.kind) == ActionRule.NEVER:
        move(approved, State.REFUSED, reason=NEVER, answer=True)
    elif action.kind == OutwardAction.Kind.OPEN_PR:
        wake_worker("reviews")
    else:
        try:
            move(approved, State.DONE, url=write_page(action).get_absolute_url())
        except InputError as error:
            move(approved, State.FAILED, reason=str(error))
