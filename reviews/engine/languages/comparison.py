"""Where two versions of a program differ, once comments, layout, types and local names are set aside."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.program import Part, Program
from reviews.engine.languages.syntax import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

SEES_NAMES = re.compile(r"\b(?:(?:locals|vars|eval|exec)\(|global |nonlocal )")


class PartsDifference(NamedTuple):
    old: list[Part]
    new: list[Part]
    parent: str  # the label of the part that holds them


class ScopePair(NamedTuple):
    old: "Node"
    new: "Node"
    outer: "ScopePair | None"


class LocalNames(NamedTuple):
    declared: set[str]
    mentioned: set[str]
    fixed: set[str]  # also written as a keyword or an attribute, or visible to the code as text


class Comparison:
    def __init__(self, old: Program, new: Program, new_line: Callable[[int], int]) -> None:
        """`new_line` tells where an untouched line of the old version stands in the new."""
        self.old, self.new, self._new_line = old, new, new_line
        self._names_in = cache(_local_names)
        self._renamed: dict[tuple[int, str], str] = {}

    def differences(self, old_parts: list[Part], new_parts: list[Part]) -> Iterator[PartsDifference]:
        pending: list[tuple[list[Part], list[Part], str, ScopePair | None]] = [
            (old_parts, new_parts, "", None)
        ]
        while pending:
            old_parts, new_parts, parent, scope = pending.pop()
            for olds, news in self._between_untouched(old_parts, new_parts):
                pairs, olds, news = self._pair_ends(olds, news)
                if olds or news:
                    yield PartsDifference(olds, news, parent)
                for old, new in pairs:
                    if old.is_leaf:
                        if old.label != new.label and not self._is_rename(old, new, scope):
                            yield PartsDifference([old], [new], parent)
                    elif old.node and new.node and not _identical(old, new):
                        inner = (
                            ScopePair(old.node, new.node, scope) if self.old.has("scope", old.node) else scope
                        )
                        pending.append((self.old.parts(old), self.new.parts(new), old.label, inner))

    def _between_untouched(
        self, olds: list[Part], news: list[Part]
    ) -> Iterator[tuple[list[Part], list[Part]]]:
        """Git has already aligned the lines, so a part on untouched lines finds its twin by position."""
        places = {(p.first, p.node.start_point[1]): i for i, p in enumerate(news) if p.node}
        old_from = new_from = 0
        for index, old in enumerate(olds):
            twin = places.get((self._new_line(old.first), old.node.start_point[1]), -1) if old.node else -1
            if old.node and old.node.is_named and twin >= new_from and _identical(old, news[twin]):
                yield olds[old_from:index], news[new_from:twin]
                old_from, new_from = index + 1, twin + 1
        yield olds[old_from:], news[new_from:]

    def _is_rename(self, old: Part, new: Part, scope: ScopePair | None) -> bool:
        """A local variable has a fresh name, everywhere in the scope that declares it."""
        if not (old.node and new.node and old.node.type == new.node.type == "identifier"):
            return False
        was, now = text_of(old.node), text_of(new.node)
        while scope and was not in self._names_in(self.old, scope.old).declared:
            scope = scope.outer
        if not scope:
            return False
        before, after = self._names_in(self.old, scope.old), self._names_in(self.new, scope.new)
        if was in before.fixed or was in after.mentioned or now in before.mentioned:
            return False
        # JSX reads <name> as an HTML tag and <Name> as a variable.
        if was[0].isupper() != now[0].isupper() and f"<{was}" in text_of(scope.old):
            return False
        forth = self._renamed.setdefault((scope.old.id, was), now)
        return forth == now and self._renamed.setdefault((scope.old.id, now), was) == was

    def _pair_ends(
        self, olds: list[Part], news: list[Part]
    ) -> tuple[list[tuple[Part, Part]], list[Part], list[Part]]:
        """Pairs like with like from both ends, and returns what is left in the middle."""
        most = min(len(olds), len(news))
        head = next((i for i in range(most) if not self._alike(olds[i], news[i])), most)
        tail = next((i for i in range(most - head) if not self._alike(olds[~i], news[~i])), most - head)
        old_end, new_end = len(olds) - tail, len(news) - tail
        pairs = list(zip(olds[:head] + olds[old_end:], news[:head] + news[new_end:], strict=True))
        return pairs, olds[head:old_end], news[head:new_end]

    def _alike(self, old: Part, new: Part) -> bool:
        if old.is_leaf or new.is_leaf:
            both_names = all(part.label.startswith("identifier ") for part in (old, new))
            return old.is_leaf == new.is_leaf and (both_names or old.label == new.label)
        is_local = old.node and self.old.has("statement", old.node) and old.node.start_point[1] > 0
        return old.label == new.label and (is_local or old.defined_name == new.defined_name)


def _local_names(program: Program, scope: "Node") -> LocalNames:
    def names(nodes: "Iterable[Node]") -> set[str]:
        return {text_of(node) for node in nodes if node.type in program.name_types}

    declared, fixed = set(), set()
    for node in walk(scope, lambda node: node == scope or not program.has("scope", node)):
        if program.has("binding", node):
            declared |= names(walk(node, lambda n: n.type == "identifier" or program.has("pattern", n)))
    for node in walk(scope):
        if program.has("fixed", node):
            fixed |= names(walk(node))
    return LocalNames(declared, names(walk(scope)), declared if SEES_NAMES.search(text_of(scope)) else fixed)


def _identical(old: Part, new: Part) -> bool:
    if not (old.node and new.node and old.label == new.label and old.typed == new.typed):
        return False
    size = old.node.end_byte - old.node.start_byte
    if size != new.node.end_byte - new.node.start_byte or old.node.text != new.node.text:
        return False
    # The same Python text means something else when only its first line is indented anew.
    return old.first == old.last or old.node.descendant_count == new.node.descendant_count
