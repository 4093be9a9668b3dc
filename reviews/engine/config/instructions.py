"""`.localdost/review.md`: the owner's words for a model, read from the base branch."""

from reviews.engine.change import Snapshot, encoding_problem
from reviews.engine.config.location import settings_files
from reviews.engine.limits import KB, MAX_INSTRUCTIONS_BYTES

INSTRUCTIONS_PATH = ".localdost/review.md"


def instructions(base_tip: Snapshot) -> str:
    path = settings_files(base_tip.files).get(INSTRUCTIONS_PATH, "")
    text = base_tip.text(path) or ""
    return "" if encoding_problem(path, text) else "\n".join(text.splitlines()).strip()


def notes_on_instructions(base_tip: Snapshot) -> list[str]:
    if not (path := settings_files(base_tip.files).get(INSTRUCTIONS_PATH)):
        return []
    if (text := base_tip.text(path)) is None:
        return [f"{path} is too large, or absent from this copy, so no model gets it."]
    if problem := encoding_problem(path, text):
        return [f"{problem} Until then, no model gets it."]
    is_cut = len(instructions(base_tip)) > MAX_INSTRUCTIONS_BYTES
    return [f"A model gets only the first {MAX_INSTRUCTIONS_BYTES // KB} KB of {path}."] if is_cut else []
