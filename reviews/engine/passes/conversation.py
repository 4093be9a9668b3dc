"""The loop around every model call: ask, validate the answer, and retry with the errors."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from reviews.engine.passes.budget import CEILING_REACHED, Budget
from reviews.engine.passes.model import (
    NO_USAGE,
    FileRead,
    Model,
    ModelError,
    ReasoningEffort,
    Reply,
    Request,
    Turn,
    Usage,
)
from reviews.engine.passes.prompt_text import inline, joined, tagged
from reviews.engine.passes.structured_output import S, UnreadableReply, extract_json, portable_schema
from reviews.engine.ports import FactStore
from reviews.engine.redact import redact
from reviews.engine.wording import clip, count

MAX_ROUNDS = 3  # the first answer and two corrections
MAX_ERRORS_SENT = 40
ANSWERS = "answers"
STORED_REPLY = TypeAdapter(tuple[str, tuple[FileRead, ...]])

BROKEN = "Model output incomplete: the reply stopped before its JSON was whole."
PROSE = "The model replied in prose, not in the JSON that was asked for."
RETRY_MESSAGES = {
    BROKEN: "Your reply was cut off or not valid JSON. Answer again, more briefly, with the whole object.",
    PROSE: "Your reply held no JSON object. Answer again with the object and nothing else.",
}

V = TypeVar("V")


class Received(NamedTuple):
    """What the model had seen when it answered."""

    messages: int  # how many of the question's messages
    reads: tuple[FileRead, ...]


class Validated(NamedTuple, Generic[V]):
    value: V  # what can be used of the answer, without the parts that failed
    errors: Sequence[str] = ()  # worth another round
    remarks: Sequence[str] = ()  # sent along if there is another round anyway


@dataclass(frozen=True)
class Question(Generic[S, V]):
    system: str
    messages: Sequence[str]  # one a round, for material that does not fit the first
    schema: type[S]
    check: Callable[[S, Received], Validated[V]]
    effort: ReasoningEffort = "high"
    aside: str = ""  # sent with the first message, but no reason to pay for an answer again


@dataclass
class ModelOutcome(Generic[V]):
    value: V | None = None  # from the last answer that could be read
    received: Received = field(default_factory=lambda: Received(0, ()))
    errors: Sequence[str] = ()  # the checks that the last such answer failed
    failure: str = ""  # one sentence, when the conversation broke off
    rounds: int = 0
    paid_rounds: int = 0
    usage: Usage = NO_USAGE
    duration_ms: int = 0


@dataclass
class ModelSession:
    """What the conversations of one job share."""

    budget: Budget = field(default_factory=Budget)
    answers: FactStore | None = None  # replies already paid for


def ask_model(
    model: Model,
    question: Question[S, V],
    session: ModelSession,
    log: Callable[[str], None] = lambda line: None,
) -> ModelOutcome[V]:
    """Never raises for a model's failure: the outcome names it. `log` may raise to cancel."""
    conversation = _Conversation(model, question, session, log)
    started = time.monotonic()
    try:
        conversation.run()
    except ModelError as error:
        conversation.pay(error.usage)
        conversation.outcome.failure = clip(" ".join(redact(str(error)).split()), 400)
        log(conversation.outcome.failure)
    conversation.outcome.duration_ms = round((time.monotonic() - started) * 1000)
    return conversation.outcome


class _Conversation(Generic[S, V]):
    def __init__(
        self, model: Model, question: Question[S, V], session: ModelSession, log: Callable[[str], None]
    ) -> None:
        self.model, self.question, self.session, self.log = model, question, session, log
        self.schema = portable_schema(question.schema)
        self.turns = [Turn("user", redact(question.messages[0]))]
        self.received = Received(1, ())
        self.outcome: ModelOutcome[V] = ModelOutcome()

    def run(self) -> None:
        retried = False
        while True:
            key = self._key()
            reply = self._cached(key) or self._ask()
            self.outcome.rounds += 1
            self.received = self.received._replace(reads=self.received.reads + reply.reads)
            is_last = self.outcome.rounds == MAX_ROUNDS
            try:
                errors, remarks = self._validate(reply)
            except UnreadableReply as unreadable:
                cause = BROKEN if unreadable.broken else PROSE
                if retried or is_last:
                    raise ModelError(cause) from None
                retried = True
                self.log(cause)
                self._continue("(no usable reply)", RETRY_MESSAGES[cause])
                continue
            # A last answer that still fails is not kept, so that a re-run can do better.
            if not (errors and is_last):
                self._cache(key, reply)
            self.log(f"round {self.outcome.rounds}: {count(len(errors), 'failed check')}")
            more = self.question.messages[self.received.messages : self.received.messages + 1]
            if is_last or not (errors or more):
                break
            self.received = self.received._replace(messages=self.received.messages + len(more))
            self._continue(reply.text, _follow_up([*errors, *remarks], more))
        if self.outcome.value is None:
            raise ModelError(f"The model's answer still had the wrong shape after {MAX_ROUNDS} rounds.")

    def pay(self, usage: Usage) -> None:
        self.outcome.usage = self.outcome.usage.plus(usage)
        self.session.budget.spent_usd += usage.cost_usd

    def _ask(self) -> Reply:
        first = Turn("user", joined(self.turns[0].text, redact(self.question.aside)))
        request = Request(self.question.system, (first, *self.turns[1:]), self.schema, self.question.effort)
        admitted = self.session.budget.admit(request, self.model.price)
        self.log(f"asking {self.model.name} (about {request.estimated_tokens:,} tokens)")
        self.outcome.paid_rounds += 1
        reply = self.model.ask(admitted)
        if reply.cut_off and admitted.max_output_tokens < request.max_output_tokens:
            raise ModelError(CEILING_REACHED, reply.usage)
        self.pay(reply.usage)
        return reply

    def _validate(self, reply: Reply) -> tuple[Sequence[str], Sequence[str]]:
        if reply.cut_off:
            raise UnreadableReply(broken=True)
        try:
            answer = self.question.schema.model_validate(extract_json(reply.text))
        except ValidationError as invalid:
            return [f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in invalid.errors()], ()
        validated = self.question.check(answer, self.received)
        self.outcome.value, self.outcome.received = validated.value, self.received
        self.outcome.errors = [redact(error) for error in validated.errors]
        return validated.errors, validated.remarks

    def _continue(self, said: str, message: str) -> None:
        self.turns += [Turn("assistant", redact(said)), Turn("user", redact(message))]

    def _key(self) -> str:
        asked = (self.model.identity, self.question.system, self.question.effort, self.schema, self.turns)
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    def _cached(self, key: str) -> Reply | None:
        stored = self.session.answers and self.session.answers.get(ANSWERS, [key]).get(key)
        try:
            text, reads = STORED_REPLY.validate_json(stored or b"")
        except ValidationError:  # none, or one that was damaged on disk
            return None
        return Reply(text, reads=reads)

    def _cache(self, key: str, reply: Reply) -> None:
        if self.session.answers:
            self.session.answers.put(ANSWERS, {key: json.dumps([reply.text, reply.reads]).encode()})


def _follow_up(errors: Sequence[str], more: Sequence[str]) -> str:
    numbered = [f"{number}. {inline(error)}" for number, error in enumerate(errors[:MAX_ERRORS_SENT], 1)]
    return joined(
        "A script checked your answer. Mend each point, or withdraw the item if the code does not bear it "
        "out. The points quote your answer, so they are fenced.\n" + tagged("checks", "\n".join(numbered))
        if numbered
        else "",
        *more,
        "Answer again with the whole JSON object. It replaces your last answer, so repeat what still holds.",
    )
