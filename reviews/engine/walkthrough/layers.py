"""Where a file stands in the order of reading: data, logic, pages, and then what supports them."""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import TypeVar

from reviews.engine.index.classes import is_translation
from reviews.engine.languages.registry import language_of
from reviews.engine.scope.records import FileScope
from reviews.engine.walkthrough.ranges import is_generated

T = TypeVar("T")

SCHEMA_FILE = r"\.(?:prisma|sql|proto|graphqls?)$|(?:^|/)db/schema\.\w+$"
HELP_PAGE = r"(?:^|/)docs?/.*\.(?:mdx?|rst|html[\w-]*)$"  # also where the product serves it
MODEL_FILE = r"(?:^|/)(?:models\.py|models/[^/]+\.(?:py|rb))$"
PAGE_FILE = (
    r"\.(?:[jt]sx|vue|svelte|html?|erb|jinja2?|s?css|sass|less|svg)$|(?:^|/)(?:templates|static|public)/"
)


class Layer(IntEnum):
    SCHEMA = 0
    LOGIC = 1
    PAGES = 2
    SETTINGS = 3
    TRANSLATIONS = 4
    NO_BEHAVIOUR = 5
    TESTS = 6
    DOCS = 7
    GENERATED = 8


def layer_of(file: FileScope, migrates: bool) -> Layer:
    """In a change with no migration, what changed in a model's class is logic."""
    if is_generated(file):
        return Layer.GENERATED
    if file.file_class in ("test", "docs"):
        return Layer.TESTS if file.file_class == "test" else Layer.DOCS
    if re.search(HELP_PAGE, file.path):
        return Layer.DOCS
    if is_translation(file.path) and not language_of(file.path):
        return Layer.TRANSLATIONS
    if not file.behavioural:
        return Layer.NO_BEHAVIOUR
    if file.file_class == "migration" or re.search(SCHEMA_FILE, file.path):
        return Layer.SCHEMA
    if migrates and re.search(MODEL_FILE, file.path):
        return Layer.SCHEMA
    if file.file_class == "config":
        return Layer.SETTINGS
    return Layer.PAGES if file.file_class == "binary" or re.search(PAGE_FILE, file.path) else Layer.LOGIC


def dependencies_first(ranked: Collection[T], needs: Mapping[T, Collection[T]]) -> list[T]:
    """The items in their rank's order, except that each comes after those it needs. A cycle is cut."""
    rank = {item: place for place, item in enumerate(ranked)}
    ordered: dict[T, None] = {}
    entered: set[T] = set()
    stack = list(reversed(rank))
    while stack:
        item = stack[-1]
        if item in entered:
            ordered.setdefault(stack.pop())
        else:
            entered.add(item)
            waiting = (other for other in needs[item] if other in rank and other not in entered)
            stack += sorted(waiting, key=rank.__getitem__, reverse=True)
    return list(ordered)
