"""What a rule hands to the draft."""

from typing import NamedTuple

from reviews.engine.schema import CodeRef, Likelihood, RiskKind, Severity, SignalKind, TestType


class Check(NamedTuple):
    """Something to try."""

    scenario: str
    steps: list[str]
    expected: str
    data: str = ""
    type: TestType = "manual"


class Proof(NamedTuple):
    """A risk that a script has shown, and how to see whether it bites."""

    identity: tuple[str, ...]  # with the kind and the file, the same in every push
    title: str
    kind: RiskKind
    severity: Severity
    likelihood: Likelihood
    why: str
    user_impact: str
    evidence: list[CodeRef]
    explains: tuple[SignalKind, ...]
    checks: list[Check]
    is_breaking: bool = False
    removed: CodeRef | None = None  # at the base
