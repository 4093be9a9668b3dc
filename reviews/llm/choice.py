"""Which model to ask. Nothing is sent anywhere until a backend is named, whatever keys are set."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast, get_args

from reviews.engine.errors import InputError
from reviews.engine.passes.model import Model, ModelError, ReasoningEffort

if TYPE_CHECKING:
    from reviews.engine.change import Snapshot

RULES = "rules"
# Each has a module in backends/, imported only when it is used.
MODEL_BACKENDS = ("anthropic", "claude-cli", "codex-cli", "openai", "ollama")
BACKEND_NAMES = (RULES, *MODEL_BACKENDS)
EFFORTS: tuple[ReasoningEffort, ...] = get_args(ReasoningEffort)


class BackendChoice(NamedTuple):
    name: str
    model: str = ""  # empty for the backend's default
    verify_model: str = ""  # empty for the same model
    effort: ReasoningEffort | None = None


class ModelOptions(NamedTuple):
    model: str = ""
    effort: ReasoningEffort | None = None
    readable: "Snapshot | None" = None  # the files that a model with tools may read


class Readiness(NamedTuple):
    ready: bool
    detail: str  # what was found, or how to fix it


class Backend(Protocol):
    """What a module in backends/ offers."""

    def connect(self, options: ModelOptions) -> Model: ...

    def missing_setup(self, model: str) -> str:
        """What its settings lack, or nothing. It contacts no server and starts no program."""

    def readiness(self, model: str) -> Readiness:
        """Called only when its settings lack nothing."""


def choose_backend(
    name: str | None = None,
    model: str | None = None,
    verify_model: str | None = None,
    effort: str | None = None,
) -> BackendChoice | None:
    """None stands for `rules`. What is not given comes from the environment."""
    usual = _variable("LOCALDOST_LLM").lower()
    name = (name or usual or RULES).strip().lower()
    if name not in BACKEND_NAMES:
        raise InputError(f"There is no backend named {name!r}. Choose one of {', '.join(BACKEND_NAMES)}.")
    if name == RULES:
        return None
    effort = (effort or _variable("LOCALDOST_EFFORT")).lower() or None
    if effort not in (None, *EFFORTS):
        raise InputError(f"There is no effort level {effort!r}. Choose one of {', '.join(EFFORTS)}.")
    # The usual backend's model names would mean nothing to another backend.
    if usual in ("", RULES, name):
        model = model or _variable("LOCALDOST_MODEL")
        verify_model = verify_model or _variable("LOCALDOST_VERIFY_MODEL")
    return BackendChoice(name, model or "", verify_model or "", effort)


def backend_named(name: str) -> Backend:
    return cast(Backend, import_module(f"reviews.llm.backends.{name.replace('-', '_')}"))


def check_readiness(name: str, model: str) -> Readiness:
    """May ask a local server or start a client, so call it only when a person asks."""
    backend = backend_named(name)
    try:
        fix = backend.missing_setup(model)
        return Readiness(False, fix) if fix else backend.readiness(model)
    except (InputError, ModelError) as error:
        return Readiness(False, str(error))


def open_model(choice: BackendChoice, verifying: bool = False, readable: "Snapshot | None" = None) -> Model:
    """Sends nothing yet. A backend that is not ready says so when it is asked."""
    model = choice.verify_model if verifying and choice.verify_model else choice.model
    return backend_named(choice.name).connect(ModelOptions(model, choice.effort, readable))


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
