"""Which definitions of a file one test runs."""

import re
from collections.abc import Set
from functools import lru_cache

from reviews.engine.index.walk import distances
from reviews.engine.languages.definitions import read_definitions

NAME = r"[\w$]+"


def definitions_run(path: str, text: str, called: Set[str]) -> set[str]:
    """The called names that the file defines, and all of its definitions that those mention in turn."""
    mentions = _mentions(path, text)
    return set(distances((name for name in called if name in mentions), mentions.__getitem__))


@lru_cache(maxsize=16)
def _mentions(path: str, text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for definition in read_definitions(path, text).top_level:
        found.setdefault(definition.name, set()).update(re.findall(NAME, definition.text))
    return {name: {word for word in mentioned if word in found} for name, mentioned in found.items()}
