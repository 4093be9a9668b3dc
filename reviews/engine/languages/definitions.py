"""What a file defines, at any depth, from its language's `queries/definitions.scm`.

The query marks each defining node as `@definition.KIND` (see `Kind`). Every other capture belongs to the
innermost such node around it, so it may stand in a pattern of its own:

- `@name`: the name. `@default` stands for the name "default".
- `@binding`: one of the names that a pattern unpacks, as in `a, b = pair`.
- `@receiver`: the type of a method that is written outside it, as in Go.
- `@value`, `@type` and `@base`: what it is set to, its stated type, and each class that it extends.
- `@open`: a sign that it accepts names which it does not spell, such as `**kwargs`.

`@wrapper` marks a node that adds decorators or an `export` to the definition directly inside it.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, get_args

from reviews.engine.languages.queries import captures
from reviews.engine.languages.syntax import first_line, last_line, root_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal[
    "function",  # or a method
    "closure",  # a function that is a value: its name, if any, means nothing around it
    "class",
    "enum",
    "type",  # gone when the code runs
    "namespace",
    "variable",  # declared, as with `const`
    "field",  # of a type or an enum
    "assignment",  # defined by being assigned
    "parameter",
    "local",  # of a comprehension, a loop or a handler
]
FUNCTIONS = ("function", "closure")
DEFAULT = "default"
_HAVE_MEMBERS = ("class", "enum", "type")
_HOLD_NOTHING = ("assignment", "parameter", "local")
_UNPACK = ("variable", *_HOLD_NOTHING)


@dataclass(eq=False)
class Definition:
    name: str  # empty for one that has none
    kind: Kind
    line: int  # of its name
    lines: range  # with its decorators
    parent: "Definition | None"
    # Only for the readers in this package: the defining node, and its captures.
    node: "Node" = field(repr=False)
    parts: "dict[str, list[Node]]" = field(repr=False)
    children: "list[Definition]" = field(default_factory=list, repr=False)

    @property
    def full_name(self) -> str:
        """Such as "total", or "Cart.total" for a member."""
        owner = self.parent.name if self.parent else self._text("receiver")
        return f"{owner}.{self.name}" if owner else self.name

    @property
    def text(self) -> str:
        """With its decorators."""
        return self._text("wrapper") or text_of(self.node)

    @property
    def value(self) -> str:
        return self._text("value")

    @property
    def stated_type(self) -> str:
        return self._text("type")

    @property
    def bases(self) -> list[str]:
        return [text_of(base) for base in self.parts.get("base", ()) if not base.is_extra]

    @property
    def is_open(self) -> bool:
        """It may have members, or take parameters, that cannot be read from its text."""
        return "open" in self.parts or self.node.has_error

    @property
    def parameters(self) -> "list[Definition]":
        return [child for child in self.children if child.kind == "parameter" and child.name]

    @property
    def parameter_lines(self) -> range:
        listed = self.node.child_by_field_name("parameters")
        return range(first_line(listed), last_line(listed) + 1) if listed else range(self.line, self.line + 1)

    @property
    def members(self) -> "list[Definition]":
        """The names that stand directly in a class, an enum or a type."""
        return [child for child in self.children if child.is_member]

    @property
    def is_member(self) -> bool:
        return self.parent is not None and self.parent.kind in _HAVE_MEMBERS and _is_declared(self)

    @property
    def function(self) -> "Definition | None":
        """The innermost function that it stands in."""
        above = self.parent
        while above and above.kind not in FUNCTIONS:
            above = above.parent
        return above

    def _text(self, capture: str) -> str:
        return text_of(self.parts[capture][0]) if capture in self.parts else ""


class FileDefinitions:
    def __init__(self, definitions: list[Definition], has_error: bool | None) -> None:
        self.all = definitions  # in source order, so each stands before those inside it
        self.has_error = has_error  # of syntax; None when the file was not parsed

    @cached_property
    def top_level(self) -> list[Definition]:
        return [each for each in self.all if not each.parent and _is_declared(each)]

    @cached_property
    def symbols(self) -> list[Definition]:
        """What other files can call: the top level, and the methods of each class before that class."""
        found = []
        for top in self.top_level:
            found += [each for each in top.members if each.kind == "function" and top.kind == "class"]
            found.append(top)
        return found

    def named(self, name: str) -> list[Definition]:
        return self._by_name.get(name, [])

    def around(self, line: int) -> list[Definition]:
        """All that touch a line, the outermost first.

        A decorator does not count: a deleted neighbour is cited at that line.
        """
        return self._by_line.get(line, [])

    def function_at(self, line: int) -> Definition | None:
        """The innermost function that touches a line."""
        return next((each for each in reversed(self.around(line)) if each.kind in FUNCTIONS), None)

    def symbol_at(self, line: int) -> str:
        """The full name of the innermost of the `symbols` on a line, or nothing."""
        return self._symbol_by_line.get(line, "")

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition in self.all:
            found.setdefault(definition.name, []).append(definition)
        return found

    @cached_property
    def _by_line(self) -> dict[int, list[Definition]]:
        found: dict[int, list[Definition]] = {}
        for definition in self.all:
            first = max(first_line(definition.node), definition.lines.start)
            for line in range(first, definition.lines.stop):
                found.setdefault(line, []).append(definition)
        return found

    @cached_property
    def _symbol_by_line(self) -> dict[int, str]:
        spans = {each.lines: each.full_name for each in reversed(self.symbols)}
        return {line: name for lines, name in spans.items() for line in lines}


@lru_cache(maxsize=8)
def read_definitions(path: str, text: str) -> FileDefinitions:
    """Empty for a file that has no grammar, or that is too long or too deep to parse."""
    root = root_of(path, text)
    if not root:
        return FileDefinitions([], None)
    captured = captures(path, "definitions", root)
    wrappers = {inner: outer for outer in captured.pop("wrapper", ()) for inner in outer.named_children}
    found: list[Definition] = []
    enclosing: list[Definition] = []
    for kind, node, parts in _defining_nodes(captured):
        while enclosing and enclosing[-1].node.end_byte <= node.start_byte:
            enclosing.pop()
        parent = enclosing[-1] if enclosing else None
        if node in wrappers:
            parts["wrapper"] = [wrappers[node]]
        lines = range(first_line(wrappers.get(node, node)), last_line(node) + 1)
        own = parts["name"][0] if "name" in parts else None
        name = DEFAULT if DEFAULT in parts else text_of(own)
        fresh = [Definition(name, kind, first_line(own or node), lines, parent, node, parts)]
        for bound in parts.get("binding", ()) if kind in _UNPACK else ():
            at = first_line(bound)
            span = range(at, at + 1) if parent else lines
            fresh.append(Definition(text_of(bound), kind, at, span, parent, node, {"name": [bound]}))
        found += fresh
        if parent:
            parent.children += fresh
        if kind not in _HOLD_NOTHING:
            enclosing.append(fresh[0])
    return FileDefinitions(found, root.has_error)


def _defining_nodes(captured: "dict[str, list[Node]]") -> "list[tuple[Kind, Node, dict[str, list[Node]]]]":
    """Each with the other captures that belong to it."""
    kinds: dict[str, Kind] = {f"definition.{kind}": kind for kind in get_args(Kind)}
    # One node can be the value of a definition, a definition itself, and that one's name: in this order.
    ordered = sorted(
        (node.start_byte, -node.end_byte, 1 if capture in kinds else 2 * (capture == "name"), capture, index)
        for capture, nodes in captured.items()
        for index, node in enumerate(nodes)
    )
    found: list[tuple[Kind, Node, dict[str, list[Node]]]] = []
    enclosing: list[tuple[Kind, Node, dict[str, list[Node]]]] = []
    for start, _, _, capture, index in ordered:
        node = captured[capture][index]
        while enclosing and enclosing[-1][1].end_byte <= start:
            enclosing.pop()
        if capture not in kinds:
            if enclosing:
                enclosing[-1][2].setdefault(capture, []).append(node)
        elif not enclosing or enclosing[-1][1] != node:  # two patterns may mark one node
            enclosing.append((kinds[capture], node, {}))
            found.append(enclosing[-1])
    return found


def _is_declared(definition: Definition) -> bool:
    return bool(definition.name) and definition.kind not in ("closure", "parameter", "local")
