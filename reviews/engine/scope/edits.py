"""One source file on both sides of a change."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from reviews.engine.languages.syntax import FUNCTIONS, defined_name, grammar_of, parse, text_of
from reviews.engine.scope.compare import NAMES, Comparison
from reviews.engine.scope.imports import read_imports
from reviews.engine.scope.parts import Part, Program
from reviews.engine.scope.records import FileScope

if TYPE_CHECKING:
    from tree_sitter import Node, Tree


class Version:
    def __init__(self, path: str, text: str, root: "Node") -> None:
        self.path, self.text, self.nodes = path, text, root.descendant_count
        self.program = Program(root, text, grammar_of(path) == "python")
        statements = self.program.parts(self.program.root)
        self.imports = read_imports(path, statements, self.program.is_python)

    @cached_property
    def definitions(self) -> dict[str, list[Part]]:
        found: dict[str, list[Part]] = {}
        for part in self.imports.rest:
            if part.node and (name := defined_name(part.node)):
                found.setdefault(name, []).append(part)
        return found

    @cached_property
    def directives(self) -> set[str]:
        return set(re.findall(r"""^["']use (\w+)["']""", self.text, re.MULTILINE))

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self.text))

    @cached_property
    def used_names(self) -> set[str]:
        """The names that its code mentions at run time."""
        return {name for part in self.imports.rest for name in self.names_in(part)}

    @cached_property
    def first_use_on_loading(self) -> dict[str, int]:
        """The line at which loading the module first needs each name, through the functions it calls too."""
        lines: dict[str, int] = {}
        for part in self.imports.rest:
            own_name = defined_name(part.node) if part.node else ""
            pending = [name for name in self.names_in(part, on_loading=True) if name != own_name]
            while pending:
                name = pending.pop()
                if name not in lines:
                    lines[name] = part.first
                    pending.extend(
                        n for inner in self.definitions.get(name, ()) for n in self.names_in(inner)
                    )
        return lines

    def names_in(self, part: Part, on_loading: bool = False) -> Iterator[str]:
        pending = [part]
        while pending:
            part = pending.pop()
            if part.node and part.node.type in NAMES:
                yield text_of(part.node)
            else:
                has_idle_body = on_loading and part.label in FUNCTIONS
                pending.extend(self.program.parts(part)[: -1 if has_idle_body else None])


class Edit:
    def __init__(self, file: FileScope, old: Version, new: Version) -> None:
        self.file, self.old, self.new = file, old, new
        comparison = Comparison(old.program, new.program, file.hunks)
        self.differences = list(comparison.differences(old.imports.rest, new.imports.rest))

    @property
    def may_involve_others(self) -> bool:
        """A top-level statement or an import came or went, as when code moves to another file."""
        was, now = (
            {name: bound[:2] for name, bound in side.imports.bindings.items()}
            for side in (self.old, self.new)
        )
        return was != now or any(not difference.parent for difference in self.differences)


def read_edit(file: FileScope) -> Edit | None:
    """None when the two sides cannot be compared as programs."""
    if grammar_of(file.old_path) != grammar_of(file.path):
        return None
    old = parse(file.old_path, file.old_text)
    new = parse(file.path, file.new_text, lambda: _with_edits(old, file))
    if not (old and new) or "ERROR" in (old.root_node.type, new.root_node.type):
        return None
    if new.root_node.has_error != old.root_node.has_error:
        return None
    return Edit(
        file,
        Version(file.old_path, file.old_text, old.root_node),
        Version(file.path, file.new_text, new.root_node),
    )


def _with_edits(tree: "Tree | None", file: FileScope) -> "Tree | None":
    if not (tree and file.hunks and file.old_lines and file.new_lines) or tree.root_node.has_error:
        return None
    tree = tree.copy()
    offsets = list(accumulate((len(line.encode()) + 1 for line in file.old_lines), initial=0))
    for hunk in reversed(file.hunks):  # from the end, so that the offsets above stay true
        row = hunk.old_start - bool(hunk.removed)
        start, end_row = offsets[row], row + len(hunk.removed)
        size = sum(len(line.encode()) + 1 for line in hunk.added)
        tree.edit(start, offsets[end_row], start + size, (row, 0), (end_row, 0), (row + len(hunk.added), 0))
    return tree
