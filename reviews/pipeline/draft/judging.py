"""What four runs of a draft, two on each side, say about it."""

from collections.abc import Sequence
from typing import NamedTuple

from reviews.engine.drafts.records import DraftResult
from reviews.engine.wording import count
from reviews.runner.attempt import Attempt
from reviews.runner.results import Case


class Judgement(NamedTuple):
    result: DraftResult
    reason: str
    output: str = ""  # not yet masked
    is_repairable: bool = False


def failure_to_start(attempt: Attempt) -> Judgement | None:
    """For the head's first run: whether more runs would be wasted."""
    if attempt.stopped:
        stopped = attempt.stopped
        return Judgement("cannot_run", stopped.detail, attempt.error, stopped.in_own_code)
    if not attempt.cases:
        return Judgement("cannot_run", "The runner found no test in it.", is_repairable=True)
    if all(case.result == "skipped" for case in attempt.cases):
        return Judgement("not_written", "Every test in it is skipped.")
    if broken := [case for case in attempt.cases if case.failure == "setup"]:
        return Judgement("cannot_run", "It fails on the head before its test starts.", _words(broken), True)
    return None


def judge(head: Sequence[Attempt], base: Sequence[Attempt]) -> Judgement:
    for side, attempts in (("head", head), ("base", base)):
        cases = [case for attempt in attempts for case in attempt.cases]
        if len(set(map(_results, attempts))) > 1 or any(case.result == "flaky" for case in cases):
            return Judgement("flaky", f"Its runs on the {side} did not agree.", _words(cases))
    after, before = head[0].cases, base[0].cases
    passed_before = {case.title for case in before if case.result == "passed"}
    failed = [case for case in after if case.result in ("failed", "not_run")]
    if raised := [case for case in failed if case.failure != "assertion"]:
        only_now = " It passes on the base." if all(case.title in passed_before for case in raised) else ""
        reason = f"It ends in an error on the head, not in an assertion.{only_now}"
        return Judgement("cannot_run", reason, _words(raised), is_repairable=True)
    if unknown := _why_unknown(base[0]):
        reason = f"It {'fails' if failed else 'passes'} on the head, but did not run on the base. {unknown}"
        return Judgement("cannot_run", reason, base[0].error or _words(before))
    skipped = sum(case.result == "skipped" for case in after)
    rest = f" It skips {count(skipped, 'test')}." if skipped else ""
    if caught := [case for case in failed if case.title in passed_before]:
        reason = "It passes on the base, and fails on the head by an assertion. Was the change meant?"
        return Judgement("catches", reason + rest, _words(caught))
    if failed:
        reason = "It fails on the base and on the head: the test is wrong, or the fault is older."
        return Judgement("fails_on_both", reason + rest, _words(failed))
    if any(case.result == "failed" for case in before):
        return Judgement("covers", "It fails on the base, and passes on the head." + rest, _words(before))
    return Judgement("guards", "It passes on the base and on the head." + rest)


def _results(attempt: Attempt) -> frozenset[tuple[str, str]]:
    return frozenset((case.title, case.result) for case in attempt.cases)


def _why_unknown(base: Attempt) -> str:
    """An import that fails there counts as a failure: what it imports is new."""
    if base.stopped:
        return base.stopped.detail
    if any(case.lacks_surroundings for case in base.cases):
        return "Something that it needs was not running."
    return (
        "" if any(case.result in ("passed", "failed") for case in base.cases) else "No test of it ran there."
    )


def _words(cases: Sequence[Case]) -> str:
    told = (f"{case.title}\n{case.message}".strip() for case in cases if case.message)
    return "\n\n".join(dict.fromkeys(told))
