"""The control: the same model, given only the diff and one sentence. The pipeline has to beat it."""

from reviews.engine.change import Change, decode
from reviews.engine.passes.conversation import ModelOutcome, ModelSession, Question, Validated, ask_model
from reviews.engine.passes.model import Model
from reviews.engine.passes.prompt_text import tagged
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.schema import CodeRef, Risk, RiskKind, Severity, at_least
from reviews.repos.objects import DIFF_TREE
from reviews.repos.ranges import git_of

SENTENCE = (
    "Review this diff and list what it could break, each with its file and its line in the new version."
)


class ControlRisk(AnswerSchema):
    title: str
    file: str
    line: int
    kind: RiskKind
    severity: Severity


class ControlAnswer(AnswerSchema):
    risks: list[ControlRisk]


def ask_control(model: Model, change: Change) -> ModelOutcome[list[Risk]]:
    diff = decode(git_of(change).run(*DIFF_TREE, "-p", "-M", change.base.commit, change.head.commit))
    question = Question(
        SENTENCE, [tagged("diff", diff)], ControlAnswer, lambda answer, _: Validated(_shown(answer))
    )
    return ask_model(model, question, ModelSession())


def _shown(answer: ControlAnswer) -> list[Risk]:
    """Under the same display threshold as a real review."""
    return [
        Risk(
            title=risk.title,
            kind=risk.kind,
            severity=risk.severity,
            likelihood="possible",
            why="",
            user_impact="",
            evidence=[CodeRef(file=risk.file.removeprefix("b/"), line=risk.line)],
            confidence=1,
        )
        for risk in answer.risks
        if at_least(risk.severity, "medium")
    ]
