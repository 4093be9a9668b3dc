"""Which hunks cannot be undone without which others, judged by the names that they define and use."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.languages.bindings import import_statements
from reviews.engine.languages.definitions import FUNCTIONS, Definition, read_definitions
from reviews.engine.languages.module_names import module_name
from reviews.engine.languages.uses import member_uses, names_on
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope, Hunk


class FileHunk(NamedTuple):
    file: FileScope
    hunk: Hunk

    @property
    def place(self) -> CodeRef:
        first, last = self.hunk.anchors[0], self.hunk.anchors[-1]
        return CodeRef(file=self.file.path, line=first, line_end=last if last > first else None)


class _ScopedName(NamedTuple):
    function: str  # empty for a name that is not local to one
    name: str


class _Version:
    """One side of a changed file."""

    def __init__(self, file: FileScope, is_new: bool) -> None:
        self.text = file.new_text if is_new else file.old_text
        self.uses: dict[str, list[tuple[int, Hunk]]] = defaultdict(list)
        self.defines: dict[Hunk, list[tuple[_ScopedName, range]]] = defaultdict(list)
        self.definitions: set[_ScopedName] = set()
        self.parameters: dict[str, tuple[list[str], set[Hunk]]] = {}
        hunk_at = {
            line: hunk
            for hunk in file.hunks
            for line, _ in (hunk.added_lines() if is_new else hunk.removed_lines())
        }
        for name, line in names_on(file.path, self.text, sorted(hunk_at)):
            self.uses[name].append((line, hunk_at[line]))
        for name, line, function in _names_defined(file.path, self.text):
            definition = _ScopedName(_name_of(function) or "?" if function else "", name)
            self.definitions.add(definition)
            if hunk := hunk_at.get(line):
                self.defines[hunk].append((definition, function.lines if function else range(0)))
        for function in read_definitions(file.path, self.text).all:
            if function.kind in FUNCTIONS:
                hunks = {hunk_at[line] for line in function.parameter_lines if line in hunk_at}
                self.parameters[_name_of(function)] = [each.name for each in function.parameters], hunks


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
        module = re.compile(rf"\b{re.escape(module_name(home.path))}\b")
        for file in [home] if local_to else self._versions:
            version = self._versions[file][is_new]
            if name in version.uses and (file is home or module.search(version.text)):
                uses = version.uses[name]
                yield from (FileHunk(file, hunk) for line, hunk in uses if not local_to or line in local_to)


def _names_defined(path: str, text: str) -> Iterator[tuple[str, int, Definition | None]]:
    """Each with its line, and the function to which it is local. An attribute is local to none."""
    defined = read_definitions(path, text)
    for each in defined.all:
        # A type is gone when the code runs, so nothing fails without it.
        if each.name and each.kind not in ("type", "field"):
            yield each.name, each.line, each.function
    for statement in import_statements(path, text):
        for local, _, _, line in statement.imports:
            yield from ((name, line, defined.function_at(line)) for name in local.split("."))
    yield from ((use.name, use.line, None) for use in member_uses(path, text) if use.role == "assigned")


def _name_of(function: Definition | None) -> str:
    """A constructor is called by its class's name, and an arrow function by its variable's."""
    while function and function.name in ("", "__init__", "constructor"):
        function = function.parent
    return function.name if function else ""
