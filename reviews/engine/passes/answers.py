"""What the reviewer and the verifier write. The prompts explain each field.

Fields stand in the order in which they are best thought of: evidence before judgement, the summary last.
"""

from typing import Literal

from pydantic import Field

from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.schema import Audience, Likelihood, Priority, RiskKind, ScopeLevel, Severity, TestType


class Cited(AnswerSchema):
    file: str
    line: int
    line_end: int = 0


class RiskAnswer(AnswerSchema):
    id: str
    evidence: list[Cited]
    why: str
    user_impact: str
    title: str
    kind: RiskKind
    severity: Severity
    likelihood: Likelihood
    confidence: float = Field(ge=0, le=1)
    signals: list[str] = []
    lens: str = ""
    same_as: str = ""


class DroppedAnswer(AnswerSchema):
    signals: list[str]
    evidence: Cited
    reason: str


class TestAnswer(AnswerSchema):
    why: str = ""
    where: str = ""
    who: str = ""
    scenario: str
    files: list[str] = []
    risk_ids: list[str] = []
    type: TestType
    priority: Priority
    existing_test: str = ""
    existing_title: str = ""
    steps: list[str] = []
    data: str = ""
    expected: str = ""
    same_as: str = ""


class TestAtRiskAnswer(AnswerSchema):
    path: str
    test_line: int = 0
    title: str = ""
    evidence: Cited
    reason: str
    same_as: str = ""


class GapAnswer(AnswerSchema):
    missing: str
    files: list[str] = []
    risk_ids: list[str] = []
    type: TestType
    same_as: str = ""


class AreaAnswer(AnswerSchema):
    area: str
    files: list[str]
    user_flows: list[str] = []


class ScopeAnswer(AnswerSchema):
    reason: str
    level: ScopeLevel


class ReleaseNotesAnswer(AnswerSchema):
    user_visible: bool
    note: str = ""
    audience: Audience = "none"
    breaking: bool = False


class ReviewAnswer(AnswerSchema):
    risks: list[RiskAnswer]
    dropped: list[DroppedAnswer] = []
    what_to_test: list[TestAnswer] = []
    tests_at_risk: list[TestAtRiskAnswer] = []
    test_gaps: list[GapAnswer] = []
    impact_areas: list[AreaAnswer] = []
    regression_scope: ScopeAnswer
    release_notes_impact: ReleaseNotesAnswer
    summary: str


class ClaimRuling(AnswerSchema):
    id: str
    evidence: list[Cited] = []
    reason: str
    status: Literal["confirmed", "refuted", "uncertain"]
    named_test: str = ""
    missing: str = ""
    severity: Literal["unchanged", "critical", "high", "medium", "low"] = "unchanged"


class VerifierAnswer(AnswerSchema):
    results: list[ClaimRuling]
