"""Dismissing a risk: the evidence, the watch's memory and the eval candidate change together."""

from django.db import transaction

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.evidence import NotARisk
from reviews.engine.redact import redact
from reviews.engine.schema import Risk
from reviews.features.checklist.service import locked_review
from reviews.features.runs.dismissals import others_with_risk
from reviews.features.runs.evidence import add_evidence, lock_change, update_verdict
from reviews.models import EvalCandidate, Run
from reviews.render.text import one_line
from watches.models import Memory, Watch

MAX_REASON_LENGTH = 1000


@transaction.atomic
def dismiss_risk(run: Run, key: str, reason: str, user: User | None = None, by: str = "") -> EvalCandidate:
    """`by` names somebody without an account, such as a GitHub login."""
    risk = _risk_of(run, key)
    reason = one_line(reason).strip()
    if not reason or len(reason) > MAX_REASON_LENGTH:
        raise InputError(f"Say why this is not a risk, in at most {MAX_REASON_LENGTH:,} characters.")
    reason = redact(reason)
    _record_decision(run, NotARisk(key=key, reason=reason, by=by), user)
    place = f" ({risk.evidence[0].file})" if risk.evidence else ""
    run.watch.memories.create(
        kind=Memory.Kind.DECISION,
        key=_memory_key(key),
        text=one_line(f"Not a risk: {risk.title.rstrip('.')}{place}. {reason}"),
        author=user,
    )
    return run.eval_candidates.create(key=key, document=risk.model_dump_json(), reason=reason)


@transaction.atomic
def restore_risk(run: Run, key: str, user: User | None = None, by: str = "") -> None:
    if _risk_of(run, key).dismissed:
        _record_decision(run, NotARisk(key=key, reason=None, by=by), user)


def _risk_of(run: Run, key: str) -> Risk:
    # One decision in a watch at a time, since each goes on to lock other changes.
    Watch.objects.select_for_update(no_key=True).get(pk=run.watch_id)
    if not (risk := next((risk for risk in locked_review(run).risks if risk.key == key), None)):
        raise InputError("This run has no such risk. Reload the page.")
    return risk


def _record_decision(run: Run, entry: NotARisk, user: User | None) -> None:
    """Replaces what was said of the risk before, on every open change that has it."""
    add_evidence(run, entry, user)
    for other in others_with_risk(run, entry.key):
        lock_change(other)
        update_verdict(other)
    run.watch.memories.filter(kind=Memory.Kind.DECISION, key=_memory_key(entry.key)).delete()
    EvalCandidate.objects.filter(run__watch=run.watch_id, key=entry.key).delete()


def _memory_key(key: str) -> str:
    return f"risk:{key}"
