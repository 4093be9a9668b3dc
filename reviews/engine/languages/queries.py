"""Runs a language's tree-sitter queries, which stand in its `queries/` folder.

A query is `NAME.scm`, plus `NAME.GRAMMAR.scm` for the patterns that only one of its grammars knows.
A language without the file matches nothing.
"""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from reviews.engine.languages.language import Language
from reviews.engine.languages.registry import language_of
from reviews.engine.languages.syntax import load_grammar

if TYPE_CHECKING:
    from tree_sitter import Node, Query, QueryCursor


def matches(path: str, name: str, node: "Node") -> "list[dict[str, list[Node]]]":
    """Each match at or below a node of the file at `path`, with its nodes by capture name."""
    cursor = _cursor(path, name)
    return [captured for _, captured in cursor.matches(node)] if cursor else []


def captures(path: str, name: str, node: "Node") -> "dict[str, list[Node]]":
    """All captured nodes by name, in source order."""
    cursor = _cursor(path, name)
    found = cursor.captures(node) if cursor else {}
    return {
        capture: sorted(nodes, key=lambda each: (each.start_byte, -each.end_byte))
        for capture, nodes in found.items()
    }


def capture_ids(path: str, name: str, node: "Node") -> dict[str, set[int]]:
    """The ids of all captured nodes by name, to ask what a node is. Any other name gives an empty set."""
    cursor = _cursor(path, name)
    found = cursor.captures(node) if cursor else {}
    return defaultdict(set, {capture: {each.id for each in nodes} for capture, nodes in found.items()})


def _cursor(path: str, name: str) -> "QueryCursor | None":
    from tree_sitter import QueryCursor

    language = language_of(path)
    grammar = language and language.grammar(path)
    query = _compile(language, grammar, name) if grammar else None
    return QueryCursor(query) if query else None


@cache
def _compile(language: Language, grammar: str, name: str) -> "Query | None":
    from importlib.resources import files

    from tree_sitter import Query

    folder = files(type(language).__module__) / "queries"
    parts = [file for file in (folder / f"{name}.scm", folder / f"{name}.{grammar}.scm") if file.is_file()]
    source = "\n".join(file.read_text("utf-8") for file in parts)
    return Query(load_grammar(language, grammar), source) if parts else None
