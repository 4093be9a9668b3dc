"""The `if` statements and assertions of a file, from its language's `queries/branches.scm`.

- `@branch`: has the fields `condition`, `consequence` and perhaps `alternative`. An `elif` is also a
  `@continuation`. An `@assertion` has its condition first, and is its own way out.
- `@block`: holds statements. `@return` and `@raise` leave the function.
- `@handler`: catches an error.
- `@or`: has the fields `left` and `right`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.definitions import FUNCTIONS, Definition, read_definitions
from reviews.engine.languages.nodes import children, field
from reviews.engine.languages.queries import capture_ids
from reviews.engine.languages.syntax import ancestors, first_line, last_line, nodes_on, root_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Calls of web frameworks that never return.
STOPS = re.compile(r"(?:await )?(?:abort|notFound|redirect|forbidden|unauthorized)\(")
MAX_FOLLOWING = 50


class Exit(NamedTuple):
    text: str
    first: int
    last: int
    is_return: bool


class IfBranch(NamedTuple):
    text: str
    first: int
    last: int
    condition: str
    clauses: list[str]  # the parts of `a or b or c`
    body: str
    exit: Exit | None  # the statement with which it leaves its function, if it has no `else`
    has_else: bool
    is_assertion: bool
    is_in_handler: bool
    function: Definition | None
    following: list[int]  # the lines of the next statements, apart from other branches with an exit


class Branches:
    def __init__(self, path: str, text: str) -> None:
        self._path, self._text, self._root = path, text, root_of(path, text)

    def on(self, lines: Sequence[int]) -> Iterator[IfBranch]:
        """Those that touch any of these lines, which are in rising order."""
        nodes = nodes_on(self._root, lines) if self._root and lines else ()
        return (self._branch(node) for node in nodes if self._has("branch", node))

    @cached_property
    def _captured(self) -> dict[str, set[int]]:
        return capture_ids(self._path, "branches", self._root) if self._root else {}

    def _has(self, capture: str, node: "Node") -> bool:
        return node.id in self._captured[capture]

    def _branch(self, node: "Node") -> IfBranch:
        is_assertion = self._has("assertion", node)
        condition = node.named_child(0) if is_assertion else field(node, "condition")
        if condition and condition.type == "parenthesized_expression" and not is_assertion:
            condition = next(iter(children(condition)), condition)
        above, end = list(ancestors(node)), node if is_assertion else self._exit(node)
        spans = {each.byte_range for each in above}
        around = reversed(read_definitions(self._path, self._text).around(first_line(node)))
        return IfBranch(
            text_of(node),
            first_line(node),
            last_line(node),
            text_of(condition),
            self._clauses(condition),
            text_of(field(node, "consequence")),
            Exit(text_of(end), first_line(end), last_line(end), self._has("return", end)) if end else None,
            field(node, "alternative") is not None,
            is_assertion,
            any(self._has("handler", each) for each in above),
            next((each for each in around if each.kind in FUNCTIONS and each.node.byte_range in spans), None),
            list(self._following(above[0] if self._has("continuation", node) else node)),
        )

    def _clauses(self, condition: "Node | None") -> list[str]:
        clauses = []
        while condition and self._has("or", condition):
            clauses.append(text_of(field(condition, "right")))
            condition = field(condition, "left")
        return [text_of(condition), *reversed(clauses)]

    def _exit(self, node: "Node") -> "Node | None":
        last = field(node, "consequence") if self._has("branch", node) else None
        while last and self._has("block", last):
            last = next(reversed(children(last)), None)
        if not last or field(node, "alternative"):
            return None
        leaves = self._has("return", last) or self._has("raise", last) or STOPS.match(text_of(last))
        return last if leaves else None

    def _following(self, node: "Node") -> Iterator[int]:
        for _ in range(MAX_FOLLOWING):
            if not (sibling := node.next_named_sibling):
                return
            node = sibling
            if not (node.is_extra or self._exit(node)):
                yield first_line(node)
