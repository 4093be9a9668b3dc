"""A syntax tree as the running program sees it: without comments, layout or types.

A language takes part with a subclass of `Program` and a query `program.scm`, which may capture:

    @comment, @erased       cannot be seen at run time, unless it is a directive or also @kept
    @annotation             a type, seen only below @typed or in a file that has a @reflects
    @typed, @untyped        annotations below it are read at run time, or are not; on one node, @typed wins
    @wrapper                stands for its child, when only one is left
    @tuple                  a sole trailing comma in it has a meaning
    @verbatim               compared as text
    @statement              may declare a variable, and is still the same statement under another name
    @function, @method      its last part runs only when called; a method's place in its class is free
    @hoisted, @export       usable above its definition; exports its last part
    @runs                   evaluating it runs other code
    @scope, @binding        holds local names; declares them, directly or inside a @pattern
    @fixed                  the names in it are also known outside, so renaming them is behaviour
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.comments import is_directive
from reviews.engine.languages.queries import capture_ids
from reviews.engine.languages.registry import grammar_of, language_of
from reviews.engine.languages.syntax import (
    declaration_of,
    field_text,
    first_line,
    last_line,
    parse,
    text_of,
    walk,
)

if TYPE_CHECKING:
    from tree_sitter import Node


class Part(NamedTuple):
    label: str  # a node type, or all that matters of a leaf
    node: "Node | None"  # None for text between the children of a JSX element or a template
    first: int
    last: int
    is_leaf: bool = True
    typed: bool = False  # annotations below it are read at run time

    @property
    def start(self) -> int:
        """In bytes."""
        return self.node.start_byte if self.node else -1

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def defined_name(self) -> str:
        return _defined_name(self.node) if self.node else ""


class Program:
    name_types: tuple[str, ...] = ("identifier",)
    number_types: tuple[str, ...] = ()
    same_types: Mapping[str, str] = {}  # node types that differ only in what is erased
    runs_imports = False  # each where it stands, and even when nothing uses it

    def __init__(self, path: str, text: str, root: "Node") -> None:
        self.path, self.text, self.size = path, text, root.descendant_count
        self._captured = capture_ids(path, "program", root)
        self._reflects = bool(self._captured["reflects"])
        self._method_names: dict[int, Counter[str]] = {}
        self.root = Part(root.type, root, 1, last_line(root), False, self._reflects)

    def has(self, capture: str, node: "Node | None") -> bool:
        return node is not None and node.id in self._captured[capture]

    def parts(self, parent: Part) -> list[Part]:
        if parent.is_leaf or parent.node is None:
            return []
        return [self._part(child, parent.typed) for child in self._children(parent.node, parent.typed)]

    def fingerprint(self, part: Part) -> tuple[str, ...]:
        """Equal for two parts that differ only in comments, layout and types."""
        labels, pending = [], [part]
        while pending:
            part = pending.pop()
            below = self.parts(part)
            labels.append(f"{len(below)} {part.label}")
            pending.extend(below)
        return tuple(labels)

    def names_in(self, part: Part, on_loading: bool = False) -> Iterator[str]:
        """The names that it mentions at run time; `on_loading` leaves out the bodies of functions."""
        pending = [part]
        while pending:
            part = pending.pop()
            if part.node and part.node.type in self.name_types:
                yield part.text
            else:
                has_idle_body = on_loading and self.has("function", part.node)
                pending.extend(self.parts(part)[: -1 if has_idle_body else None])

    def is_export(self, part: Part) -> bool:
        return self.has("export", part.node)

    def is_hoisted(self, part: Part) -> bool:
        return part.node is not None and self.has("hoisted", declaration_of(part.node))

    def runs_on_loading(self, part: Part) -> bool:
        outside_functions = walk(part.node, lambda node: not self.has("function", node)) if part.node else ()
        return any(self.has("runs", node) for node in outside_functions)

    def class_of_method(self, part: Part) -> str:
        """Empty unless it is a method without a decorator, and the only member of its name."""
        node = part.node
        if not (node and self.has("method", node) and (body := node.parent) and (owner := body.parent)):
            return ""
        if self.has("runs", node.prev_named_sibling):
            return ""
        if body.id not in self._method_names:
            self._method_names[body.id] = Counter(map(_defined_name, body.named_children))
        return _defined_name(owner) if self._method_names[body.id][part.defined_name] == 1 else ""

    def compiles(self) -> bool:
        """False for a fault that the grammar forgives."""
        return True

    def needs_import(self, name: str, module: str, statement: Part, is_suspect: bool) -> bool:
        """Whether it matters that an import came or went, although no code here uses its name.

        `is_suspect` says that the caller has a reason to think so.
        """
        return self.runs_imports

    def _literal(self, node: "Node") -> str:
        """One label for all spellings of a string. Empty for any other node."""
        return ""

    def _children(self, node: "Node", typed: bool) -> "list[Node]":
        kept = [child for child in node.children if not self._is_erased(child, typed)]
        items = kept[:-1] if kept and kept[-1].type in ("]", "}") else kept
        ends_in_comma = len(items) > 1 and items[-1].type == "," and items[-2].is_named
        if ends_in_comma and not (self.has("tuple", node) and sum(item.type == "," for item in items) == 1):
            del kept[len(items) - 1]
        return kept

    def _is_erased(self, node: "Node", typed: bool) -> bool:
        captured, key = self._captured, node.id
        if key in captured["comment"]:
            return not is_directive(text_of(node))
        is_unseen = key in captured["erased"] or (not typed and key in captured["annotation"])
        return is_unseen and not node.has_error and key not in captured["kept"]

    def _part(self, node: "Node", typed: bool) -> Part:
        typed = self._reflects or self.has("typed", node) or (typed and not self.has("untyped", node))
        while self.has("wrapper", node) and len(inside := self._children(node, typed)) == 1:
            node = inside[0]
        label = self._leaf_label(node)
        kind = self.same_types.get(node.type, node.type)
        return Part(label or kind, node, first_line(node), last_line(node), bool(label), typed)

    def _leaf_label(self, node: "Node") -> str:
        if node.type in self.number_types:
            return f"{node.type} {text_of(node).lower().replace('_', '')}"
        is_verbatim = not node.child_count or node.is_error or self.has("verbatim", node)
        return self._literal(node) or (f"{node.type} {text_of(node)}" if is_verbatim else "")


def read_programs(old_path: str, old_text: str, path: str, text: str) -> tuple[Program, Program] | None:
    """None when two versions of a file cannot be compared as programs."""
    language = language_of(path)
    program = language.program_class() if language else None
    if not program or grammar_of(old_path) != grammar_of(path):
        return None
    old, new = parse(old_path, old_text), parse(path, text)
    if not (old and new) or old.root_node.is_error or new.root_node.is_error:
        return None
    if old.root_node.has_error != new.root_node.has_error:
        return None
    return program(old_path, old_text, old.root_node), program(path, text, new.root_node)


def _defined_name(statement: "Node") -> str:
    """The one function, class or variable that a statement defines, or nothing."""
    node = declaration_of(statement)
    if node.type in ("lexical_declaration", "expression_statement") and node.named_child_count == 1:
        inner = node.named_children[0]
        name = inner.child_by_field_name("left" if inner.type == "assignment" else "name")
        return text_of(name) if name and name.type == "identifier" else ""
    return field_text(node, "name") if node.type.endswith(("_definition", "_declaration")) else ""


def is_parsable(path: str, text: str) -> bool:
    return parse(path, text) is not None


def unescape_quotes(body: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1] if escape[1] in "'\"" else escape[0], body)
