"""Which of two prompts wrote the better review. A judge favours a position, so it is asked in both orders."""

from importlib.resources import files
from pathlib import Path
from statistics import mean

from pydantic import Field

from reviews.engine.change import decode
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_CONFIG_BYTES
from reviews.engine.passes.conversation import ModelSession, Question, Received, Validated, ask_model
from reviews.engine.passes.model import Model, ModelError
from reviews.engine.passes.prompt_text import joined, section
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.schema import QaReview
from reviews.repos.local_files import read_file

ROLES = ("reviewer", "verifier")
# What a tester reads, and nothing that tells which prompt wrote it.
JUDGED = {
    "summary": True,
    "risks": {"__all__": {"title", "severity", "why", "user_impact", "evidence"}},
    "what_to_test": {"__all__": {"scenario", "priority", "existing_test", "steps", "data", "expected"}},
    "tests_at_risk": {"__all__": {"path", "test_line", "reason"}},
    "test_gaps": {"__all__": {"missing"}},
}


class Grades(AnswerSchema):
    difference: str
    a_much_better: float = Field(ge=0)
    a_better: float = Field(ge=0)
    equal: float = Field(ge=0)
    b_better: float = Field(ge=0)
    b_much_better: float = Field(ge=0)


def load_variant(folder: Path) -> dict[str, str]:
    paths = {role: path for role in ROLES if (path := folder / f"{role}.md").is_file()}
    prompts = {role: decode(read_file(str(path), MAX_CONFIG_BYTES)) for role, path in paths.items()}
    if not (prompts and all(map(str.strip, prompts.values()))):
        raise InputError(f"{folder} holds no prompt to compare. Write a reviewer.md or a verifier.md there.")
    return prompts


def preference(judge: Model, session: ModelSession, code: str, bundled: QaReview, variant: QaReview) -> float:
    """From -1 (the bundled prompts are much better) to 1 (the variant is). Raises ModelError."""
    first, second = _report(bundled), _report(variant)
    if first == second:
        return 0.0
    return mean([_for_b(judge, session, code, first, second), -_for_b(judge, session, code, second, first)])


def _report(review: QaReview) -> str:
    shown = review.model_copy(update={"risks": review.shown_risks})
    return shown.model_dump_json(include=JUDGED, indent=1)  # type: ignore[arg-type]


def _for_b(judge: Model, session: ModelSession, code: str, a: str, b: str) -> float:
    system = files(__package__).joinpath("prompts", "judge.md").read_text("utf-8")
    message = joined(section("Diff and related code", code), section("Report A", a), section("Report B", b))
    outcome = ask_model(judge, Question(system, [message], Grades, _expectation), session)
    if outcome.value is None or outcome.errors:
        raise ModelError(outcome.failure or "The judge gave no grade any weight.")
    return outcome.value


def _expectation(grades: Grades, received: Received) -> Validated[float]:
    weights = (grades.a_much_better, grades.a_better, grades.equal, grades.b_better, grades.b_much_better)
    if not any(weights):
        return Validated(0.0, ["Share 100 points among the five grades."])
    return Validated(
        sum(w * grade for w, grade in zip(weights, (-1, -0.5, 0, 0.5, 1), strict=True)) / sum(weights)
    )
