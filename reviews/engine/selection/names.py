"""Links by name and text: a test beside its subject, and code whose imports are not followed."""

import re

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_server_code, other_language
from reviews.engine.paths import folder_of, name_of
from reviews.engine.selection.choice import IMPORTS, NEIGHBOUR, Selection

TEST_AFFIX = r"^(?:e2e_)?tests?_|_(?:tests?|spec)$|(?<=[a-z])(?:Tests?|Spec|IT)$"
TEST_FOLDER = r"(?<![^/])(?:__tests__|tests?|spec|unit|src|main|app|lib)/"


def choose_neighbours(selection: Selection, changed: list[str]) -> None:
    """cart.ts has cart.test.ts beside it, in a test folder there, or at the same place in a test tree."""
    subjects = {
        (_stem(path), _place(path)): path for path in reversed(changed) if path not in selection.specs
    }
    stems = {stem for stem, _ in subjects}
    for spec in selection.specs:
        stem = _stem(spec)
        for name in (stem, _without_affix(stem)):
            if name in stems and (path := subjects.get((name, _place(spec)))):
                selection.offer(spec, (path,), NEIGHBOUR, "is named after it")


def choose_by_mention(selection: Selection, snapshot: Snapshot, changed: list[str]) -> None:
    """Where imports are not followed: `OrderItem`, `order_item` and `order_items` name order_item.rb."""
    code = [path for path in reversed(changed) if other_language(path) and path not in selection.specs]
    by_word = {re.sub(r"[_-]", "", _stem(path)).lower(): path for path in code}
    by_word = {f"{word}s": path for word, path in by_word.items()} | by_word
    languages = set(map(other_language, code))
    specs = [spec for spec in selection.specs if other_language(spec) in languages] if code else []
    for spec, text in snapshot.texts(specs).items():
        if words := by_word.keys() & re.findall(r"\w+", text.replace("_", "").lower()):
            selection.offer(spec, (by_word[min(words)],), IMPORTS, "names it")


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]


def _without_affix(stem: str) -> str:
    return re.sub(TEST_AFFIX, "", stem) if "est" in stem or "pec" in stem or "IT" in stem else stem


def _place(path: str) -> tuple[str, bool]:
    return re.sub(TEST_FOLDER, "", folder_of(path)), is_server_code(path)
