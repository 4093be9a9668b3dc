"""Where two versions of a program differ, once comments, layout, types and local names are set aside."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.syntax import FUNCTIONS, defined_name, text_of, walk
from reviews.engine.scope.parts import Part, Program
from reviews.engine.scope.records import Hunk

if TYPE_CHECKING:
    from tree_sitter import Node

SCRIPT_SCOPES = FUNCTIONS | {"statement_block", "for_statement", "for_in_statement", "catch_clause"}
PYTHON_SCOPES = {
    *("function_definition", "list_comprehension", "set_comprehension", "dictionary_comprehension"),
    "generator_expression",
}
# For each node that declares names, the field that holds them.
DECLARES = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "for_in_statement": "left",
    "for_in_clause": "left",
    "for_statement": "left",
    "assignment": "left",
    "as_pattern": "alias",
}
PATTERNS = {
    *("identifier", "array_pattern", "rest_pattern", "tuple_pattern", "pattern_list", "list_pattern"),
    *("as_pattern_target", "object_pattern", "pair_pattern"),
}
NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
SEES_NAMES = re.compile(r"\b(?:(?:locals|vars|eval|exec)\(|global |nonlocal )")


class Difference(NamedTuple):
    old: list[Part]
    new: list[Part]
    parent: str  # the label of the part that holds them


class Scope(NamedTuple):
    old: "Node"
    new: "Node"
    outer: "Scope | None"


class Names(NamedTuple):
    declared: set[str]
    mentioned: set[str]
    fixed: set[str]  # also written as a keyword or an attribute, or visible to the code as text


class Comparison:
    def __init__(self, old: Program, new: Program, hunks: Sequence[Hunk]) -> None:
        self.old, self.new = old, new
        self._scope_types = PYTHON_SCOPES if old.is_python else SCRIPT_SCOPES
        self._old_ends = [h.old_start + (len(h.removed) or 1) for h in hunks]
        self._new_ends = [h.new_start + (len(h.added) or 1) for h in hunks]
        self._names: dict[tuple[bool, int], Names] = {}
        self._renamed: dict[tuple[int, str], str] = {}

    def differences(self, old_parts: list[Part], new_parts: list[Part]) -> Iterator[Difference]:
        pending: list[tuple[list[Part], list[Part], str, Scope | None]] = [(old_parts, new_parts, "", None)]
        while pending:
            old_parts, new_parts, parent, scope = pending.pop()
            for olds, news in self._between_untouched(old_parts, new_parts):
                pairs, olds, news = _pair_ends(olds, news)
                if olds or news:
                    yield Difference(olds, news, parent)
                for old, new in pairs:
                    if old.is_leaf:
                        if old.label != new.label and not self._is_rename(old, new, scope):
                            yield Difference([old], [new], parent)
                    elif old.node and new.node and not _identical(old, new):
                        inner = Scope(old.node, new.node, scope) if old.label in self._scope_types else scope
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

    def _new_line(self, line: int) -> int:
        passed = bisect_right(self._old_ends, line)
        return line + self._new_ends[passed - 1] - self._old_ends[passed - 1] if passed else line

    def _is_rename(self, old: Part, new: Part, scope: Scope | None) -> bool:
        """A local variable has a fresh name, everywhere in the scope that declares it."""
        if not (old.node and new.node and old.node.type == new.node.type == "identifier"):
            return False
        was, now = text_of(old.node), text_of(new.node)
        while scope and was not in self._names_in(scope.old, False).declared:
            scope = scope.outer
        if not scope:
            return False
        before, after = self._names_in(scope.old, False), self._names_in(scope.new, True)
        if was in before.fixed or was in after.mentioned or now in before.mentioned:
            return False
        # JSX reads <name> as an HTML tag and <Name> as a variable.
        if (
            not self.old.is_python
            and was[0].isupper() != now[0].isupper()
            and f"<{was}" in text_of(scope.old)
        ):
            return False
        forth = self._renamed.setdefault((scope.old.id, was), now)
        return forth == now and self._renamed.setdefault((scope.old.id, now), was) == was

    def _names_in(self, scope: "Node", is_new: bool) -> Names:
        if (is_new, scope.id) not in self._names:
            self._names[is_new, scope.id] = self._read_names(scope)
        return self._names[is_new, scope.id]

    def _read_names(self, scope: "Node") -> Names:
        names = Names(set(), set(), set())
        for node in walk(scope, lambda n: n == scope or n.type not in self._scope_types):
            is_declaration = node.type != "for_in_statement" or node.child_by_field_name("kind")
            if is_declaration and (target := node.child_by_field_name(DECLARES.get(node.type, "none"))):
                names.declared.update(map(text_of, walk(target, lambda n: n.type in PATTERNS)))
        for node in walk(scope):
            if node.type in NAMES:
                names.mentioned.add(text_of(node))
            elif node.type in ("attribute", "keyword_argument"):
                label = node.child_by_field_name("attribute") or node.child_by_field_name("name")
                names.fixed.add(text_of(label))
            elif node.type in ("parameters", "class_definition"):  # callers may name these
                names.fixed.update(text_of(n) for n in walk(node) if n.type == "identifier")
        if SEES_NAMES.search(text_of(scope)):
            names.fixed.update(names.declared)
        return names


def _identical(old: Part, new: Part) -> bool:
    if not (old.node and new.node and old.label == new.label and old.typed == new.typed):
        return False
    size = old.node.end_byte - old.node.start_byte
    if size != new.node.end_byte - new.node.start_byte or old.node.text != new.node.text:
        return False
    # The same Python text means something else when only its first line is indented anew.
    return old.first == old.last or old.node.descendant_count == new.node.descendant_count


def _pair_ends(olds: list[Part], news: list[Part]) -> tuple[list[tuple[Part, Part]], list[Part], list[Part]]:
    """Pairs like with like from both ends, and returns what is left in the middle."""
    most = min(len(olds), len(news))
    head = next((i for i in range(most) if not _alike(olds[i], news[i])), most)
    tail = next((i for i in range(most - head) if not _alike(olds[-1 - i], news[-1 - i])), most - head)
    old_end, new_end = len(olds) - tail, len(news) - tail
    pairs = list(zip(olds[:head] + olds[old_end:], news[:head] + news[new_end:], strict=True))
    return pairs, olds[head:old_end], news[head:new_end]


def _alike(old: Part, new: Part) -> bool:
    if old.is_leaf or new.is_leaf:
        both_names = all(part.label.startswith("identifier ") for part in (old, new))
        return old.is_leaf == new.is_leaf and (both_names or old.label == new.label)
    if old.label != new.label or not (old.node and new.node):
        return False
    is_local = old.label in ("lexical_declaration", "expression_statement") and old.node.start_point[1] > 0
    return is_local or defined_name(old.node) == defined_name(new.node)
