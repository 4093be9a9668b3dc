"""Which model backends are ready. No model is asked, and no hosted service is contacted."""

from collections.abc import Iterator

from localdost.doctor import Diagnosis, State
from reviews.engine.errors import InputError
from reviews.llm.choice import MODEL_BACKENDS, RULES, Readiness, check_readiness, choose_backend, open_model

TITLE = "Backends"


def checks() -> Iterator[Diagnosis]:
    usual = choose_backend()
    hint = "" if usual else " To have a model read changes, set LOCALDOST_LLM to a backend below."
    yield Diagnosis(
        RULES if usual else f"{RULES} (in use)", "ready", f"Needs no model and sends nothing.{hint}"
    )
    for name in MODEL_BACKENDS:
        in_use = bool(usual and usual.name == name)
        ready, detail = _readiness(name)
        state: State = "ready" if ready else "broken" if in_use else "off"
        yield Diagnosis(f"{name} (in use)" if in_use else name, state, detail)


def _readiness(name: str) -> Readiness:
    try:
        choice = choose_backend(name)
        assert choice
        open_model(choice)  # reads the backend's settings
        return check_readiness(name, choice.model)
    except InputError as error:
        return Readiness(False, str(error))
