"""A file's statements: the lines of each, and the lines whose running shows that it ran.

A language takes part with a query `statements.scm`, which may capture:

    @statement      runs as a whole, however it is wrapped
    @idle           a statement that does nothing by itself, such as `pass` or `try`
    @declaration    a statement that only brings a name in, such as an import
    @clause         a heading that has run only if its block has, such as `except`
    @function       its heading is evaluated where it is defined, but counts with its body
    @callback       the same outside any function; inside one, it is part of the statement that passes it on
    @body           of any function; unless it is a @block, it is one statement
    @name           what a statement assigns to
    @text           a token, though it has children

What `program.scm` erases is no part of any statement.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from reviews.engine.languages.queries import capture_ids
from reviews.engine.languages.syntax import first_line, last_line, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal["statement", "idle", "declaration", "clause", "function"]
KINDS: tuple[Kind, ...] = ("clause", "idle", "declaration", "statement")  # of several, the first counts
UNSEEN = ("comment", "erased", "annotation")


@dataclass(eq=False)
class Statement:
    kind: Kind
    start: int
    parent: "Statement | None" = None
    in_function: bool = False
    name: str = ""
    opens: int = 0  # the last line of a function's heading
    lines: set[int] = field(default_factory=set)  # with code of its own, not of the statements inside it
    children: list["Statement"] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.parent:
            self.parent.children.append(self)

    @property
    def can_run(self) -> bool:
        """A function with an empty body is only declared."""
        if self.kind == "function":
            return any(child.kind != "idle" or child.children for child in self.children)
        return self.kind != "idle"

    @property
    def is_outermost(self) -> bool:
        """Whether every load of the file runs it, or defines it."""
        outer = self.parent if self.kind == "function" and self.parent else self
        return not outer.parent

    def witnesses(self) -> Iterator[int]:
        """It ran if any of these lines did. A function that is all on its heading's line has none."""
        if self.kind in ("function", "clause") and self.children:
            last = max([self.opens, *self.lines])
            inside = [line for child in self.children for line in child._all_lines() if line > last]
            yield from inside or (self.lines if self.kind == "clause" else ())
        else:
            last = self.parent.opens if self.parent else 0
            yield from (line for line in (self.start, *self.lines) if line > last)

    def _all_lines(self) -> Iterator[int]:
        yield from (self.start, *self.lines)
        for child in self.children if self.kind == "idle" else ():
            yield from child._all_lines()


def read_statements(path: str, text: str) -> dict[int, Statement] | None:
    """By line, for the lines that can execute. None for a language without the query, or a broken file."""
    tree = parse(path, text)
    marked = capture_ids(path, "statements", tree.root_node) if tree else {}
    if not tree or not marked or tree.root_node.is_error:
        return None
    erased = capture_ids(path, "program", tree.root_node)
    unseen = set().union(*(erased[name] for name in UNSEEN)) - marked["idle"]
    found: list[Statement] = []
    pending: list[tuple[Node, Statement | None, bool]] = [(tree.root_node, None, False)]
    while pending:
        node, owner, in_function = pending.pop()
        key = node.id
        if key in unseen or not node.is_named:
            continue
        line = first_line(node)
        kind = next((kind for kind in KINDS if key in marked[kind]), None)
        if key in marked["body"]:
            in_function = True
            if owner and owner.kind == "function":
                owner.opens = last_line(node.prev_sibling or node)
                kind = kind if key in marked["block"] else "statement"
        if kind:
            kind = "statement" if kind == "declaration" and in_function else kind
            found.append(owner := Statement(kind, line, owner, in_function))
        if owner and owner.kind != "function" and _is_deferred(node, marked, in_function):
            found.append(owner := Statement("function", line, owner, in_function))
        if owner and (kind or owner.start == line) and key not in marked["body"]:
            owner.lines.add(line)
        if owner and key in marked["name"]:
            owner.name = text_of(node)
        if node.child_count and key not in marked["text"]:
            pending += ((child, owner, in_function) for child in reversed(node.named_children))
        elif owner:
            owner.lines.update(line + n for n, piece in enumerate(text_of(node).split("\n")) if piece.strip())
    return _by_line(found)


def _is_deferred(node: "Node", marked: dict[str, set[int]], in_function: bool) -> bool:
    """Inside a function, one that fits on a line is part of its statement: no record tells them apart."""
    if in_function:
        return node.id in marked["function"] and node.end_point[0] > node.start_point[0]
    return node.id in marked["function"] or node.id in marked["callback"]


def _by_line(found: list[Statement]) -> dict[int, Statement]:
    """A shared line is the outermost statement's, unless a function's heading is on it."""
    owners: dict[int, Statement] = {}
    for statement in sorted(found, key=lambda each: each.kind != "function"):
        if statement.kind != "idle":
            for line in statement.lines:
                owners.setdefault(line, statement)
    return {line: statement for line, statement in owners.items() if statement.can_run}
