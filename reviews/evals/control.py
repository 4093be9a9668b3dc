"""The control: the same model, given only the diff and one sentence. The pipeline has to beat it."""

from reviews.engine.change import Change, decode
from reviews.engine.passes.converse import Checked, Outcome, Question, Session, converse
from reviews.engine.passes.fence import fence
from reviews.engine.passes.model import Model
from reviews.engine.passes.shape import Shape
from reviews.engine.schema import CodeRef, Risk, RiskKind, Severity, at_least
from reviews.repos.objects import DIFF_TREE
from reviews.repos.ranges import git_of

SENTENCE = (
    "Review this diff and list what it could break, each with its file and its line in the new version."
)


class PlainRisk(Shape):
    title: str
    file: str
    line: int
    kind: RiskKind
    severity: Severity


class PlainAnswer(Shape):
    risks: list[PlainRisk]


def ask_plainly(model: Model, change: Change) -> Outcome[list[Risk]]:
    diff = decode(git_of(change).run(*DIFF_TREE, "-p", "-M", change.base.commit, change.head.commit))
    question = Question(
        SENTENCE, [fence("diff", diff)], PlainAnswer, lambda answer, _: Checked(_shown(answer))
    )
    return converse(model, question, Session())


def _shown(answer: PlainAnswer) -> list[Risk]:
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
