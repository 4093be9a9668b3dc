"""Which definitions of a file one test runs."""

import re
from collections.abc import Set
from functools import lru_cache

from reviews.engine.index.symbols.uses import defined_by
from reviews.engine.index.walk import distances
from reviews.engine.languages.syntax import parse, text_of

NAME = r"[\w$]+"


def definitions_run(path: str, text: str, called: Set[str]) -> set[str]:
    """The called names that the file defines, and all of its definitions that those mention in turn."""
    mentions = _mentions(path, text)
    return set(distances((name for name in called if name in mentions), mentions.__getitem__))


@lru_cache(maxsize=16)
def _mentions(path: str, text: str) -> dict[str, set[str]]:
    tree = parse(path, text)
    found: dict[str, set[str]] = {}
    for statement in tree.root_node.named_children if tree else ():
        # A statement of several definitions gives its pieces no owner, so they always count.
        for name, _ in defined_by(path, statement)[:1]:
            found.setdefault(name, set()).update(re.findall(NAME, text_of(statement)))
    return {name: {word for word in mentioned if word in found} for name, mentioned in found.items()}
