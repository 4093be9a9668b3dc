"""A syntax tree as the running program sees it: without comments, layout or types."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.syntax import field_text, first_line, last_line, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Comments that a compiler, a bundler, a test runner or a migration tool acts on.
DIRECTIVE = re.compile(
    r"^#!|^#.{0,40}coding[:=]|@jsx|@(?:jest|vitest)-environment|webpack[A-Z]\w+:|@vite-ignore|__PURE__"
    r"|pragma: no|(?:istanbul|[cv]8) ignore|^//(?:go:|export | ?\+build)|^/\*[!+]|^#\s*(?:syntax|escape)="
    r"|frozen_string_literal|^--\s*(?:\+|migrate:|name:)|^<!--\s*(?:\[if|#)|^# ///|^#\s*cython:"
)
# Code that reads annotations while it runs.
REFLECTS = re.compile(
    r"^(?:from|import) (?:fastapi|pydantic|ninja|typer|litestar|strawberry|injector|dependency_injector)\b"
    r"|__annotations__|get_type_hints",
    re.MULTILINE,
)
SCRIPT_DECORATOR = re.compile(r"\n[ \t]*@[A-Za-z][\w.]*[(\n]")
PLAIN_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:(?:static|class|abstract)method|(?:cached_)?property|setter|(?:lru_)?cache|wraps|override"
    r"|(?:async)?contextmanager|\w+_required|require_\w+|csrf_exempt|atomic|action|display|fixture|patch)\b"
)
ERASED = {
    *("interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"),
    *("method_signature", "abstract_method_signature", "index_signature", "implements_clause"),
    *("type_arguments", "type_parameters", "asserts_annotation", "type_predicate_annotation"),
    *("override_modifier", "line_continuation", "pass_statement", "future_import_statement"),
}
ANNOTATIONS = {"type_annotation", "type"}
WRAPPERS = {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
PARAMETERS = {"required_parameter", "optional_parameter", "typed_parameter", "formal_parameters"}
ANNOTATED = {"typed_parameter", "typed_default_parameter", "assignment"}
SAME_AS = {
    "typed_default_parameter": "default_parameter",
    "optional_parameter": "required_parameter",
    "expression_list": "tuple",
    "pattern_list": "tuple_pattern",
}
VERBATIM = {"ERROR", "comment", "format_specifier", "regex"}
DOCUMENTED = {"module", "block"}


class Part(NamedTuple):
    label: str  # a node type, or all that matters of a leaf
    node: "Node | None"  # None for text between the children of a JSX element or a template
    first: int
    last: int
    is_leaf: bool = True
    typed: bool = False  # annotations below it are read at run time


class Program:
    def __init__(self, root: "Node", text: str, is_python: bool) -> None:
        self.is_python = is_python
        self.reflects = bool((REFLECTS if is_python else SCRIPT_DECORATOR).search("\n" + text))
        self.reads_docstrings = "__doc__" in text
        self.root = Part(root.type, root, 1, last_line(root), False, self.reflects)

    def parts(self, parent: Part) -> list[Part]:
        node = parent.node
        if parent.is_leaf or node is None:
            return []
        if node.type in ("jsx_element", "template_string"):
            return list(self._with_text(node, parent.typed))
        kept = [child for child in node.children if not self.is_erased(child, node, parent.typed)]
        if _has_spare_comma(node, kept):
            kept.pop(-1 if kept[-1].type == "," else -2)
        return [self._part(child, self._typed(child, node, parent.typed)) for child in kept]

    def fingerprint(self, part: Part) -> tuple[str, ...]:
        """Equal for two parts that differ only in comments, layout and types."""
        labels, pending = [], [part]
        while pending:
            part = pending.pop()
            below = self.parts(part)
            labels.append(f"{len(below)} {part.label}")
            pending.extend(below)
        return tuple(labels)

    def is_erased(self, node: "Node", parent: "Node", typed: bool) -> bool:
        kind = node.type
        if not node.is_named:
            return not node.is_missing and self._is_spare_token(kind, parent.type, typed)
        if kind == "comment":
            return not DIRECTIVE.search(text_of(node))
        if kind in ERASED or kind in ANNOTATIONS:
            return not (node.has_error or (typed and kind in ANNOTATIONS))
        if kind == "accessibility_modifier":
            return parent.type not in PARAMETERS
        if kind == "empty_statement":
            return parent.type in ("program", "statement_block")
        if kind == "export_statement":
            declaration = node.child_by_field_name("declaration")
            return declaration.type in ERASED if declaration else node.children[1].type == "type"
        return self.is_python and parent.type in DOCUMENTED and self._is_for_readers(node)

    def _is_spare_token(self, token: str, parent: str, typed: bool) -> bool:
        if token in ("(", ")", ";"):
            return token != ";" or parent != "for_statement"
        if token in ("?", "!", "readonly"):
            return parent == "public_field_definition" or (token, parent) == ("?", "optional_parameter")
        return not typed and (token == "->" or (token == ":" and parent in ANNOTATED))

    def _is_for_readers(self, node: "Node") -> bool:
        """A docstring, an overload or a block for the type checker."""
        if node.type == "expression_statement":
            if node.child_count != 1 or node.children[0].type != "string" or self.reads_docstrings:
                return False
            text = text_of(node)
            return ">>>" not in text and text[0] not in "fF"
        if node.type == "if_statement":
            is_guarded = field_text(node, "condition") in ("TYPE_CHECKING", "typing.TYPE_CHECKING")
            return is_guarded and not node.child_by_field_name("alternative")
        return node.type == "decorated_definition" and text_of(node.children[0]).endswith(
            ("@overload", ".overload")
        )

    def _typed(self, node: "Node", parent: "Node", inherited: bool) -> bool:
        if not self.is_python or self.reflects:
            return self.reflects
        if node.type == "function_definition":
            decorators = parent.children[:-1] if parent.type == "decorated_definition" else []
            return not all(PLAIN_DECORATOR.match(text_of(d)) for d in decorators if d.type == "decorator")
        if node.type == "block" and parent.type == "function_definition":
            return False
        return inherited or node.type == "class_definition"  # dataclasses and their like

    def _part(self, node: "Node", typed: bool) -> Part:
        while inner := self._unwrapped(node, typed):
            node = inner
        label = self._leaf_label(node)
        kind = SAME_AS.get(node.type, node.type)
        return Part(label or kind, node, first_line(node), last_line(node), bool(label), typed)

    def _unwrapped(self, node: "Node", typed: bool) -> "Node | None":
        if node.type in WRAPPERS and not node.has_error:
            inside = [child for child in node.named_children if not child.is_extra]
            # In (a?.b).c the parentheses end the optional chain.
            ends_chain = node.type == "parenthesized_expression" and _continues_chain(node, inside)
            return None if ends_chain or not inside else inside[0]
        if node.type in PARAMETERS:
            inside = [c for c in node.children if c.type != "," and not self.is_erased(c, node, typed)]
            return inside[0] if len(inside) == 1 else None
        return None

    def _leaf_label(self, node: "Node") -> str:
        kind = node.type
        if kind in ("string", "concatenated_string"):
            return _python_string(node) if self.is_python else "'" + _unquote(text_of(node)[1:-1])
        if kind == "property_identifier":
            return "'" + text_of(node)
        if kind in ("string_start", "string_end"):
            return kind + text_of(node).lower().rstrip("'\"")
        if kind in ("number", "integer", "float"):
            return f"{kind} {text_of(node).lower().replace('_', '')}"
        if kind == "block" or kind == "module" or kind == "program":
            return ""
        is_verbatim = kind in VERBATIM or kind == "string_content" or _prints_its_source(node)
        return f"{kind} {text_of(node)}" if is_verbatim or not node.child_count else ""

    def _with_text(self, node: "Node", typed: bool) -> Iterator[Part]:
        """Text is cut from the source, because the grammar leaves some of its white space out."""
        source, start = node.text or b"", node.start_byte
        position, line, since, text = start, first_line(node), first_line(node), ""
        for child in node.children:
            if child.type in ("jsx_text", "html_character_reference", "string_fragment", "escape_sequence"):
                continue
            between = source[position - start : child.start_byte - start].decode(errors="replace")
            text += _jsx_text(between) if node.type == "jsx_element" else between
            position, line = child.end_byte, last_line(child)
            if child.type == "jsx_expression":
                inside = [text_of(inner) for inner in child.named_children if inner.type != "comment"]
                if inside in ([], ['" "'], ["' '"]):
                    text += " " * len(inside)
                    continue
            if text:
                yield Part("text " + text, None, since, first_line(child))
            yield self._part(child, typed)
            since, text = line, ""


def _continues_chain(node: "Node", inside: "list[Node]") -> bool:
    if not inside or inside[0].type not in ("member_expression", "call_expression", "subscript_expression"):
        return False
    following = node.next_sibling if "?." in text_of(node) else None
    return following is not None and following.type in (".", "[", "arguments")


def _prints_its_source(node: "Node") -> bool:
    return node.type == "interpolation" and any(child.type == "=" for child in node.children)


def _has_spare_comma(node: "Node", kept: "list[Node]") -> bool:
    items = kept[:-1] if kept and kept[-1].type in ("]", "}") else kept
    if len(items) < 2 or items[-1].type != "," or not items[-2].is_named:
        return False
    # In x[1,] and (a,) = pair, the comma makes a tuple.
    is_only_comma = sum(item.type == "," for item in items) == 1
    return not (is_only_comma and node.type in ("subscript", "tuple_pattern", "expression_statement"))


def _unquote(body: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1] if escape[1] in "'\"" else escape[0], body)


def _python_string(node: "Node") -> str:
    """Empty when it has interpolations, which are code."""
    pieces = node.named_children if node.type == "concatenated_string" else [node]
    prefixes, bodies = set(), []
    for piece in pieces:
        if piece.type == "comment":
            continue
        opening = text_of(piece.children[0])
        prefix = opening.rstrip("'\"").lower().replace("u", "")
        body = text_of(piece)[len(opening) : len(opening.rstrip("'\"")) - len(opening)]
        if "{" in body and ("f" in prefix or "t" in prefix):
            return ""
        prefixes.add(prefix if "}" in body else prefix.replace("f", ""))
        bodies.append(body if "r" in prefix else _unquote(body))
    return f"{prefixes.pop()}'{''.join(bodies)}" if len(prefixes) == 1 else ""


def _jsx_text(raw: str) -> str:
    """JSX drops the white space around each line break, and joins the lines with one space."""
    if "\n" not in raw:
        return raw
    first, *middle, last = raw.split("\n")
    lines = (first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t"))
    return " ".join(filter(None, lines))
