"""Syntax trees, for every language that has a grammar."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from reviews.engine.languages.language import Language
from reviews.engine.languages.registry import grammar_of, language_of
from reviews.engine.limits import MAX_PARSED_CHARS, MAX_TREE_DEPTH

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node, Tree

# Trees are the largest thing that a review keeps: up to 150 bytes for each character.
CACHED_TREES, CACHED_LARGE_TREES, LARGE_CHARS = 48, 4, 50_000
FUNCTIONS = {
    *("function_definition", "lambda", "function_declaration", "generator_function_declaration"),
    *("function_expression", "generator_function", "arrow_function", "method_definition"),
}


def parse(path: str, text: str) -> "Tree | None":
    """None for another language, or a file that is too long or too deep. The latest trees are cached."""
    grammar = grammar_of(path)
    if not grammar or len(text) > MAX_PARSED_CHARS:
        return None
    return (_parse_large if len(text) > LARGE_CHARS else _parse)(language_of(path), grammar, text)


@lru_cache(maxsize=2)
def root_of(path: str, text: str) -> "Node | None":
    """For many searches of one file: a node remembers its children, but a tree makes a new root each time."""
    tree = parse(path, text)
    return tree.root_node if tree else None


def _is_too_deep(root: "Node") -> bool:
    level = [root]
    for depth in range(MAX_TREE_DEPTH):
        # A node with few descendants cannot reach the limit.
        level = [node for node in level if node.descendant_count > MAX_TREE_DEPTH - depth]
        if not level:
            return False
        level = [child for node in level for child in node.named_children]
    return True


@lru_cache(maxsize=CACHED_TREES)
def _parse(language: Language, grammar: str, text: str) -> "Tree | None":
    from tree_sitter import Parser

    tree = Parser(load_grammar(language, grammar)).parse(f"{text}\n".encode(errors="replace"))
    return None if _is_too_deep(tree.root_node) else tree


_parse_large = lru_cache(CACHED_LARGE_TREES)(_parse.__wrapped__)


@cache
def load_grammar(language: Language, grammar: str) -> "Grammar":
    import tree_sitter

    return tree_sitter.Language(language.load_grammar(grammar))


def text_of(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def field_text(node: "Node", field: str) -> str:
    return text_of(node.child_by_field_name(field))


def first_line(node: "Node") -> int:
    return node.start_point[0] + 1


def last_line(node: "Node") -> int:
    return node.end_point[0] + 1


def walk(root: "Node", enter: "Callable[[Node], bool] | None" = None) -> "Iterator[Node]":
    """Named nodes in source order. One that `enter` refuses is left out, with all below it."""
    pending = [root]
    while pending:
        node = pending.pop()
        if enter is None or enter(node):
            yield node
            pending.extend(reversed(node.named_children))


def nodes_on(root: "Node", lines: Sequence[int]) -> "Iterator[Node]":
    """The named nodes that touch any of these lines, which are in rising order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if bisect_left(lines, first_line(node)) < bisect_right(lines, last_line(node)):
            yield node
            children = node.children
            start, end = (
                bisect_left(children, lines[0], key=last_line),
                bisect_right(children, lines[-1], key=first_line),
            )
            pending.extend(child for child in reversed(children[start:end]) if child.is_named)


def ancestors(node: "Node") -> "Iterator[Node]":
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def declaration_of(statement: "Node") -> "Node":
    """A statement without its `export` or its decorators."""
    return (
        statement.child_by_field_name("declaration")
        or statement.child_by_field_name("definition")
        or statement
    )
