"""The port through which the engine asks a model."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Protocol

ReasoningEffort = Literal["low", "medium", "high", "xhigh", "max"]

MAX_OUTPUT_TOKENS = 32_000  # thinking counts against it
BYTES_PER_TOKEN = 3  # low for code, so that estimates err on the dear side


def estimate_tokens(*texts: str) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts) // BYTES_PER_TOKEN


class Turn(NamedTuple):
    role: Literal["user", "assistant"]
    text: str


class Request(NamedTuple):
    system: str
    turns: tuple[Turn, ...]
    schema: Mapping[str, Any]
    effort: ReasoningEffort = "high"  # what the task deserves; the owner's choice overrides it
    max_output_tokens: int = MAX_OUTPUT_TOKENS
    max_cost_usd: float | None = None

    @property
    def estimated_tokens(self) -> int:
        return estimate_tokens(self.system, *(turn.text for turn in self.turns))


class Price(NamedTuple):
    """US dollars per million tokens."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


class Usage(NamedTuple):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cost_usd + other.cost_usd,
        )


NO_USAGE = Usage()


class FileRead(NamedTuple):
    """Lines at the head that the model fetched for itself."""

    file: str
    first: int
    last: int


class Reply(NamedTuple):
    text: str
    usage: Usage = NO_USAGE
    cut_off: bool = False
    reads: tuple[FileRead, ...] = ()


class ModelError(Exception):
    """The message is one plain sentence that may be published: the cause, and the fix if there is one."""

    def __init__(self, sentence: str, usage: Usage = NO_USAGE) -> None:
        super().__init__(sentence)
        self.usage = usage  # a refusal is billed too


class Model(Protocol):
    backend: str
    name: str
    price: Price
    identity: str  # everything besides the request that shapes a reply, for the cache of answers

    def ask(self, request: Request) -> Reply:
        """Raises ModelError."""
