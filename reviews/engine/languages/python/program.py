"""What a query cannot say about the meaning of Python code."""

import ast
import re
import warnings
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from reviews.engine.languages.program import Part, Program, unescape_quotes
from reviews.engine.languages.syntax import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

TYPING_MODULES = ("typing", "typing_extensions", "collections/abc")
IMPORTED_FOR_EFFECT = r"signal|receiver|handler|task|admin|model|regist|patch|setup|hook|plugin|check"


class PythonProgram(Program):
    number_types = ("integer", "float")
    same_types = {
        "typed_default_parameter": "default_parameter",
        "expression_list": "tuple",
        "pattern_list": "tuple_pattern",
    }
    runs_imports = True

    def __init__(self, path: str, text: str, root: "Node") -> None:
        super().__init__(path, text, root)
        if "__doc__" not in text:
            self._captured["erased"] |= self._captured["docstring"]

    def compiles(self) -> bool:
        """The grammar forgives wrong indentation; Python does not."""
        with warnings.catch_warnings(action="ignore"):
            try:
                ast.parse(self.text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return False
        return True

    def needs_import(self, name: str, module: str, statement: Part, is_suspect: bool) -> bool:
        """Python runs it all the same, and lets other modules import the name from here."""
        if module in TYPING_MODULES:
            return False
        root, written = name.partition(".")[0], " ".join(self._lines[statement.first - 1 : statement.last])
        if self._word_counts[root] > written.count(root):
            return "__all__" in self.text  # otherwise, annotations use it
        is_marked = self.path.endswith("__init__.py") or "noqa" in written
        return is_suspect or is_marked or bool(re.search(IMPORTED_FOR_EFFECT, name))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self.text))

    def _literal(self, node: "Node") -> str:
        """A string with interpolations is code, so it gets no label."""
        if node.type in ("string_start", "string_end"):
            return node.type + text_of(node).lower().rstrip("'\"")
        if node.type not in ("string", "concatenated_string"):
            return ""
        prefixes, bodies = set(), []
        for piece in [node] if node.type == "string" else node.named_children:
            if piece.type == "comment":
                continue
            opening = text_of(piece.children[0])
            prefix = opening.rstrip("'\"").lower().replace("u", "")
            body = text_of(piece)[len(opening) : len(opening.rstrip("'\"")) - len(opening)]
            if "{" in body and ("f" in prefix or "t" in prefix):
                return ""
            prefixes.add(prefix if "}" in body else prefix.replace("f", ""))
            bodies.append(body if "r" in prefix else unescape_quotes(body))
        return f"{prefixes.pop()}'{''.join(bodies)}" if len(prefixes) == 1 else ""
