"""A second, fresh model call holds an outward action against the owner's must-not list."""

from collections.abc import Mapping, Sequence
from functools import partial

from reviews.engine.passes.conversation import ModelSession, Question, Received, Validated, ask_model
from reviews.engine.passes.model import Model, ModelError
from reviews.engine.passes.prompt_text import inline, joined, section
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.redact import redact
from reviews.engine.wording import clip


class Breach(AnswerSchema):
    reason: str
    rule: int


class Ruling(AnswerSchema):
    breaches: list[Breach]


def find_breaches(
    model: Model, system: str, session: ModelSession, rules: Sequence[str], texts: Mapping[str, str]
) -> list[str]:
    """One sentence for each broken rule. Raises ModelError, since no answer is not a yes."""
    numbered = "\n".join(f"{number}. {inline(rule)}" for number, rule in enumerate(rules, 1))
    message = joined(
        section("Must not", numbered, trust="owner-notes"),
        section("To be written", joined(*(f"### {inline(name)}\n{text}" for name, text in texts.items()))),
    )
    outcome = ask_model(model, Question(system, [message], Ruling, partial(_check, rules), "medium"), session)
    if outcome.value is None or outcome.errors:
        raise ModelError(outcome.failure or "The model named a rule that is not on the list.")
    return outcome.value


def _check(rules: Sequence[str], ruling: Ruling, received: Received) -> Validated[list[str]]:
    if any(not 1 <= breach.rule <= len(rules) for breach in ruling.breaches):
        return Validated([], [f"Give each `rule` as a number from 1 to {len(rules)}."])
    reasons = {breach.rule: " ".join(redact(breach.reason).split()) for breach in ruling.breaches}
    return Validated([f"It goes against “{rules[n - 1]}”: {clip(why, 300)}" for n, why in reasons.items()])
