"""Which hunks cannot be undone without which others, judged by the names that they define and use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.syntax import (
    FUNCTIONS,
    ancestors,
    field_text,
    first_line,
    last_line,
    parse,
    text_of,
    walk,
)
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope, Hunk

if TYPE_CHECKING:
    from tree_sitter import Node

# The nodes that define names, each with the field that holds them.
DEFINES = {
    **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
    **dict.fromkeys(("function_declaration", "generator_function_declaration", "class_declaration"), "name"),
    **dict.fromkeys(("variable_declarator", "enum_declaration", "method_definition"), "name"),
    **dict.fromkeys(("public_field_definition", "import_statement", "import_from_statement"), "name"),
    **dict.fromkeys(("assignment", "assignment_expression", "for_statement", "for_in_statement"), "left"),
    **dict.fromkeys(("default_parameter", "typed_default_parameter"), "name"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    "as_pattern": "alias",
}
# And those whose own children are the names.
LISTS_NAMES = ("parameters", "typed_parameter", "import_clause", "import_specifier", "namespace_import")


class FileHunk(NamedTuple):
    file: FileScope
    hunk: Hunk

    @property
    def place(self) -> CodeRef:
        first, last = self.hunk.anchors[0], self.hunk.anchors[-1]
        return CodeRef(file=self.file.path, line=first, line_end=last if last > first else None)


class _Definition(NamedTuple):
    function: str  # empty for a name that is not local to one
    name: str


class _Version:
    """One side of a changed file."""

    def __init__(self, file: FileScope, is_new: bool) -> None:
        self.text = file.new_text if is_new else file.old_text
        self.uses: dict[str, list[tuple[int, Hunk]]] = defaultdict(list)
        self.defines: dict[Hunk, list[tuple[_Definition, range]]] = defaultdict(list)
        self.definitions: set[_Definition] = set()
        self.parameters: dict[str, tuple[list[str], set[Hunk]]] = {}
        hunk_at = {
            line: hunk
            for hunk in file.hunks
            for line, _ in (hunk.added_lines() if is_new else hunk.removed_lines())
        }
        tree = parse(file.path, self.text)
        for node in walk(tree.root_node) if tree else ():
            if _is_name(node) and (hunk := hunk_at.get(first_line(node))):
                self.uses[text_of(node)].append((first_line(node), hunk))
            for name in _defined_by(node):
                function = _function_around(name, node)
                definition = _Definition(_name_of(function) or "?" if function else "", text_of(name))
                self.definitions.add(definition)
                if hunk := hunk_at.get(first_line(name)):
                    self.defines[hunk].append((definition, _lines(function) if function else range(0)))
            if node.type in FUNCTIONS and (listed := node.child_by_field_name("parameters")):
                names = [next(map(text_of, _names_in(each)), "") for each in listed.named_children]
                self.parameters[_name_of(node)] = names, {hunk_at[n] for n in _lines(listed) if n in hunk_at}


class HunkLinks:
    def __init__(self, files: Sequence[FileScope]) -> None:
        self._needs: dict[FileHunk, list[FileHunk]] = defaultdict(list)
        self._versions = {file: (_Version(file, False), _Version(file, True)) for file in files}
        for file, (old, new) in self._versions.items():
            for hunk in file.hunks:
                part = FileHunk(file, hunk)
                # Its undo takes a new name from those that use it, and an old use needs its name back.
                for definition, lines in new.defines[hunk]:
                    if definition not in old.definitions:
                        self._needs[part] += self._users(file, definition.name, lines, is_new=True)
                for definition, lines in old.defines[hunk]:
                    if definition not in new.definitions:
                        for user in self._users(file, definition.name, lines, is_new=False):
                            self._needs[user].append(part)
            for name in old.parameters.keys() & new.parameters.keys():
                (before, removed), (after, added) = old.parameters[name], new.parameters[name]
                if before != after:
                    self._link_callers(file, name, [FileHunk(file, hunk) for hunk in removed | added])

    def needed_by(self, part: FileHunk) -> list[FileHunk]:
        """The other hunks that must be undone with it, in the order of their files and lines."""
        found, pending = {part}, [part]
        while pending:
            more = set(self._needs[pending.pop()]) - found
            found |= more
            pending += more
        return sorted(found - {part}, key=lambda each: (each.file.path, each.hunk.new_start))

    def _link_callers(self, file: FileScope, name: str, signature: list[FileHunk]) -> None:
        """A call that was edited on both sides followed the parameters. A new one only needs them."""
        earlier = set(self._users(file, name, range(0), is_new=False))
        for caller in self._users(file, name, range(0), is_new=True):
            for part in signature:
                self._needs[part].append(caller)
            if caller in earlier:
                self._needs[caller] += signature

    def _users(self, home: FileScope, name: str, local_to: range, is_new: bool) -> Iterator[FileHunk]:
        module = re.compile(rf"\b{re.escape(_module_name(home.path))}\b")
        for file in [home] if local_to else self._versions:
            version = self._versions[file][is_new]
            if name in version.uses and (file is home or module.search(version.text)):
                uses = version.uses[name]
                yield from (FileHunk(file, hunk) for line, hunk in uses if not local_to or line in local_to)


def _is_name(node: "Node") -> bool:
    return "identifier" in node.type and not node.named_child_count


def _names_in(node: "Node") -> Iterator["Node"]:
    return filter(_is_name, walk(node))


def _defined_by(node: "Node") -> Iterator["Node"]:
    if node.type in LISTS_NAMES:
        yield from filter(_is_name, node.named_children)
    for target in node.children_by_field_name(DEFINES[node.type]) if node.type in DEFINES else ():
        if member := target.child_by_field_name("attribute") or target.child_by_field_name("property"):
            yield member
        elif not target.type.startswith("subscript"):
            yield from _names_in(target)


def _function_around(name: "Node", definer: "Node") -> "Node | None":
    """To which the name is local. An attribute is local to none."""
    if name.parent and name.parent.type in ("attribute", "member_expression"):
        return None
    return next((node for node in ancestors(definer) if node.type in FUNCTIONS), None)


def _name_of(function: "Node") -> str:
    """A constructor is called by its class's name, and an arrow function by its variable's."""
    named = (field_text(node, "name") for node in (function, *ancestors(function)))
    return next((name for name in named if name not in ("", "__init__", "constructor")), "")


def _lines(node: "Node") -> range:
    return range(first_line(node), last_line(node) + 1)


def _module_name(path: str) -> str:
    """The word that a file which imports it will hold."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name in ("__init__", "index") else name
