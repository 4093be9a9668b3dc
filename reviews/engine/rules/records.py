"""What a rule hands to the draft."""

from typing import NamedTuple

from reviews.engine.checklist.records import ManualCheck
from reviews.engine.schema import CodeRef, Likelihood, RiskKind, Severity, SignalKind


class RuleFinding(NamedTuple):
    """A risk that a script has shown, and how to check it."""

    identity: tuple[str, ...]  # with the kind and the file, the same in every push
    title: str
    kind: RiskKind
    severity: Severity
    likelihood: Likelihood
    why: str
    user_impact: str
    evidence: list[CodeRef]
    explains: tuple[SignalKind, ...]
    checks: list[ManualCheck]
    is_breaking: bool = False
    removed: CodeRef | None = None  # at the base
