"""When several files have a value, the signs of which one a test gets it from."""

import re
from collections.abc import Callable
from typing import NamedTuple

from reviews.engine.languages.expectations.records import Wanted
from reviews.engine.languages.literals import words
from reviews.engine.languages.markup.html import Piece
from reviews.engine.stale_tests.matching import gives, wanted_words

# Words of file names that say nothing about the feature.
PLAIN_NAMES = {
    *("test", "spec", "index", "page", "view", "component", "app", "src", "route", "main", "util"),
    *("helper", "common", "base", "template", "smoke", "integration", "command", "support", "client"),
}


class Scene(NamedTuple):
    """Where a test stands when it looks for a value. What is seldom asked for is read on demand."""

    test: str
    neighbours: Callable[[], list[Wanted]]  # what it looks for just before and after
    losing_files: int  # how many files of the change lost the value
    called: Callable[
        [], frozenset[str]
    ]  # the names in the test's body, and the views of the routes that it visits


def shows(pieces: list[Piece], wanted: Wanted) -> bool:
    """A plain word counts only where it stands alone."""
    telling = (
        pieces if is_distinctive(wanted) else (piece for piece in pieces if len(words(piece.value)) == 1)
    )
    return any(gives(piece, wanted) for piece in telling)


def is_named_alike(test: str, path: str) -> bool:
    """As `invoices.spec.ts` and `InvoiceList.vue` are, or `invoices/page.tsx`."""
    return not _name_words(test, 1).isdisjoint(_name_words(path, 2))


def _name_words(path: str, depth: int) -> set[str]:
    name = " ".join(path.rpartition(".")[0].split("/")[-depth:])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return {
        word.removesuffix("s") for word in words(spaced) if len(word) > 2 and word.isalpha()
    } - PLAIN_NAMES


def is_distinctive(wanted: Wanted) -> bool:
    return len(wanted_words(wanted)) > 1 or re.search(r"[a-z][A-Z]", wanted.value) is not None
