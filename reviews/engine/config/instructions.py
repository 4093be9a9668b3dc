"""`.localdost/review.md`: the owner's words for a model, read from the base branch."""

from reviews.engine.change import Snapshot
from reviews.engine.limits import KB, MAX_INSTRUCTIONS_BYTES

INSTRUCTIONS_PATH = ".localdost/review.md"


def instructions(base_tip: Snapshot) -> str:
    return "\n".join((base_tip.text(INSTRUCTIONS_PATH) or "").splitlines()).strip()


def notes_on_instructions(base_tip: Snapshot) -> list[str]:
    if INSTRUCTIONS_PATH not in base_tip.files:
        return []
    if base_tip.text(INSTRUCTIONS_PATH) is None:
        return [f"{INSTRUCTIONS_PATH} is too large, or absent from this copy, so no model gets it."]
    is_cut = len(instructions(base_tip)) > MAX_INSTRUCTIONS_BYTES
    return (
        [f"A model gets only the first {MAX_INSTRUCTIONS_BYTES // KB} KB of {INSTRUCTIONS_PATH}."]
        if is_cut
        else []
    )
