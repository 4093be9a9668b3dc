"""Where a literal ends up when a test keeps it in a variable, a loop or a table of cases."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from reviews.engine.deadline import check_deadline
from reviews.engine.languages.expectations.calls import ARGUMENTS, ASSIGNMENTS, CONTAINERS, value_around
from reviews.engine.languages.nodes import called_name, children, field
from reviews.engine.languages.syntax import FUNCTIONS, field_text, text_of

LOCATOR = r".(?:[.#[]|[a-z]+-[a-z])"
LOOPS = ("for_statement", "for_in_statement")


class Variables:
    def __init__(self, root: Node, source: bytes) -> None:
        self._root = root
        self._source = source
        self._offsets: dict[str, list[int]] = {}

    def uses(self, literal: Node) -> list[Node]:
        """The expressions that stand for the literal further on."""
        nest = [value_around(literal)]  # from the literal out to the table that holds it
        while (parent := nest[-1].parent) and parent.type in ("pair", *CONTAINERS):
            nest.append(value_around(parent))
        *cell, whole = nest
        if not parent or parent.type not in ASSIGNMENTS:
            return list(self._in_loop(whole, cell))
        target = field_text(parent, ASSIGNMENTS[parent.type])
        is_property = parent.type.endswith("definition") or target.startswith(("this.", "self.", "cls."))
        name = "." * is_property + target.rpartition(".")[2]
        if not cell:
            return list(self._after(name, whole))
        if len(cell) == 2 and cell[1].type == "pair":
            # Other values in an object are mostly data that the test feeds in.
            is_locator = re.match(LOCATOR, text_of(literal))
            return list(self._after("." + field_text(cell[1], "key"), whole)) if is_locator else []
        return [use for table in self._after(name, whole) for use in self._in_loop(table, cell)]

    def _after(self, name: str, value: Node) -> Iterator[Node]:
        """The uses up to the next assignment."""
        for use in self._within(name, value.end_byte, len(self._source)):
            parent = use.parent
            if parent and parent.type in ASSIGNMENTS and field(parent, ASSIGNMENTS[parent.type]) == use:
                return
            yield use

    def _in_loop(self, table: Node, cell: list[Node]) -> Iterator[Node]:
        """`cell` is a row of one value, a value and its row, or a value, its pair and their row."""
        names, body = _loop_over(table)
        if not body or not 0 < len(cell) <= 3:
            return
        if cell[1:] and cell[1].type == "pair":
            key = field_text(cell[1], "key").strip("'\"")
            names = [key, f".{key}"]
        elif len(cell) == 2:
            row = children(cell[1])
            names = names[row.index(cell[0]) :][:1] if cell[0] in row else []
        elif cell[1:] or names[1:]:
            names = names[: len(cell) == 1]
        for name in names:
            yield from self._within(name, body.start_byte, body.end_byte)

    def _within(self, name: str, start: int, end: int) -> Iterator[Node]:
        """A name that starts with a dot is a property, and the use is the whole of `owner.name`."""
        if name not in self._offsets:
            found = re.finditer(re.escape(name.encode()) + rb"(?![\w$])", self._source)
            self._offsets[name] = [match.end() for match in found]
        offsets, word = self._offsets[name], name.removeprefix(".")
        for index in range(bisect_left(offsets, start + 1), bisect_left(offsets, end + 1)):
            check_deadline()
            node = self._root.descendant_for_byte_range(offsets[index] - 1, offsets[index])
            if not node or not node.type.endswith("identifier") or text_of(node) != word:
                continue
            if word != name:
                yield node.parent or node
            elif node.type != "property_identifier" and not _is_keyword(node):
                yield node


def _is_keyword(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type == "keyword_argument" and field(parent, "name") == node


def _loop_over(table: Node) -> tuple[list[str], Node | None]:
    """The names that each row is given, and the code that runs with them."""
    parent = table.parent
    call = parent.parent if parent else None
    if not parent or not call:
        return [], None
    if parent.type in LOOPS:
        return _names(field(parent, "left")), field(parent, "body")
    name = called_name(call)
    if name == "parametrize" and parent.type in ARGUMENTS:
        test = call.parent.parent if call.parent else None
        return re.findall(r"\w+", text_of(children(parent)[0])), field(field(test, "definition"), "body")
    if name in ("each", "for") and parent.type in ARGUMENTS:
        call = call.parent
    elif name not in ("forEach", "map") or parent.type != "member_expression":
        return [], None
    callback = next((each for each in children(field(call, "arguments")) if each.type in FUNCTIONS), None)
    return _names(field(callback, "parameters") or field(callback, "parameter")), field(callback, "body")


def _names(pattern: Node | None) -> list[str]:
    return re.findall(r"(?:^|[,(\[])\s*+(\w+)", text_of(pattern))
