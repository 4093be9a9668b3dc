"""Edits a test file before it is run."""

from collections.abc import Callable

from tree_sitter import Node

from reviews.engine.languages.syntax import root_of, text_of


def replace_statements(path: str, code: str, replacement: Callable[[Node], list[str]]) -> str:
    """Of the top level. One that gets no lines stays, and so does one that shares a line with another."""
    root, lines = root_of(path, code), code.split("\n")
    for node in reversed(root.named_children) if root else ():
        rows = slice(node.start_point[0], node.end_point[0] + 1)
        stands_alone = "".join(text_of(node).split()) == "".join(
            "".join(lines[rows]).partition("#")[0].split()
        )
        if stands_alone and (new := replacement(node)):
            lines[rows] = new
    return "\n".join(lines)
