"""The names that a file imports and exports, from its language's `queries/bindings.scm`.

Each match is one of these:

- `@statement`: an import statement, with its `@source` if all its names share one. It is also `@reexport`
  if it only passes names on.
- One import of that statement: `@name` is what the other file calls it (`@default` for "default"; neither
  for the module itself), and `@local` what this file does, if that differs. It may have its own `@source`,
  whose last step is the local name when there is no other.
- `@star`: the statement takes, or passes on, every name. `@effect`: it takes none.
- `@export` with `@value`: a name that the file gives, and what stands behind it. Within a `@statement`,
  it is passed on from that source.
- `@exported`: a node whose top-level definitions are all given under their own names, unless it is
  also `@renamed`.
- `@open`: a sign that the file gives names which cannot be listed.

The query must match something in every file, if only its root: a file with no match counts as open.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.definitions import DEFAULT, Definition, read_definitions
from reviews.engine.languages.nodes import bare, dotted, properties, string_of
from reviews.engine.languages.queries import matches
from reviews.engine.languages.registry import language_of
from reviews.engine.languages.syntax import first_line, last_line, root_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

WHOLE = "*"  # as an imported name, the module itself; as a local name, every name
PASSED_ON = "export "  # begins the local name of what a file only re-exports
CONSTANT_CHARS = 300  # no code spells out a longer chain of keys
_BINDS = ("local", "name", "default", "source", "star", "effect", "export")

Import = tuple[str, str, str, int]  # local name (empty if it binds none), specifier, imported name, line


class ImportStatement(NamedTuple):
    start: int  # in bytes
    lines: range
    imports: list[Import]  # `import a.b` has the local name "a.b"
    is_plain: bool  # no re-export, and free of syntax errors


class Module(NamedTuple):
    """The names that one file takes and gives."""

    imports: list[Import]
    exports: dict[str, str]  # the name given, and the local name behind it
    stars: list[str]  # specifiers all of whose names it gives too
    constants: dict[str, str]
    is_open: bool  # it may give names that cannot be read from its text


def import_statements(path: str, text: str) -> list[ImportStatement]:
    """At any depth, in source order."""
    return _Bindings.read(path, text).statements


def read_module(path: str, text: str) -> Module:
    language, found, defined = language_of(path), _Bindings.read(path, text), read_definitions(path, text)
    if not language or defined.has_error is None:
        return Module([], {}, [], {}, True)
    # A language without the query gives no sign of what it exports.
    module = Module([], {}, [], {}, found.is_open or not found.is_read)
    for statement in found.statements:
        is_shared = found.is_exported(statement.start) and not any(
            each.kind in ("function", "class") for each in defined.around(statement.lines.start)
        )
        for local, specifier, name, line in statement.imports:
            if local == WHOLE:
                module.stars.append(specifier)
            elif local:
                top = local.partition(".")[0]  # all that `import a.b` binds
                module.imports.append((top, specifier if top == local else top, name, line))
                if is_shared and language.exports_imports:
                    module.exports[top] = top
    for definition in defined.top_level:
        if found.is_exported(definition.node.start_byte):
            module.exports[definition.full_name] = definition.full_name
        _read_constants(definition, module.constants)
    module.exports.update(found.exports)
    return language.complete_module(path, text, module)


class _Bindings:
    def __init__(self, found: "list[dict[str, Node]]") -> None:
        self.is_read = bool(found)
        self.is_open = any("open" in match for match in found)
        self.exports: dict[str, str] = {}
        exported = {match.get("exported") for match in found} - {match.get("renamed") for match in found}
        self._exported = sorted(node.byte_range for node in exported if node)
        heads = {match["statement"]: match for match in found if "statement" in match}
        nodes = sorted(heads, key=lambda node: node.start_byte)
        spans = [node.byte_range for node in nodes]
        self.statements = []
        for node in nodes:
            lines = range(first_line(node), last_line(node) + 1)
            is_plain = "reexport" not in heads[node] and not node.has_error
            self.statements.append(ImportStatement(node.start_byte, lines, [], is_plain))
        for match in found:
            if "statement" in match or match.keys().isdisjoint(_BINDS):
                continue
            first = min(match.values(), key=lambda node: node.start_byte)
            index = _index_around(spans, first.start_byte)
            if index is None:
                if name := _word(match.get("export")):
                    self.exports[name] = _word_behind(match.get("value")) or name
                continue
            source = _word(match.get("source") or heads[nodes[index]].get("source"))
            local, name = _names_bound(match, source)
            self.statements[index].imports.append((local, source, name, first_line(first)))
            if local.startswith(PASSED_ON):
                self.exports[local.removeprefix(PASSED_ON)] = local

    @staticmethod
    @lru_cache(maxsize=8)
    def read(path: str, text: str) -> "_Bindings":
        root = root_of(path, text)
        found = matches(path, "bindings", root) if root else []
        return _Bindings([{capture: nodes[0] for capture, nodes in match.items()} for match in found])

    def is_exported(self, byte: int) -> bool:
        return _index_around(self._exported, byte) is not None


def _names_bound(match: "dict[str, Node]", source: str) -> tuple[str, str]:
    """The local name and the imported one."""
    if "star" in match:
        return WHOLE, WHOLE
    if "effect" in match:
        return "", ""
    if "export" in match:
        return PASSED_ON + _word(match["export"]), _word(match.get("value")) or WHOLE
    name = DEFAULT if DEFAULT in match else _word(match.get("name"))
    return _word(match.get("local")) or name or source.rpartition("/")[2], name or WHOLE


def _index_around(spans: list[tuple[int, int]], byte: int) -> int | None:
    index = bisect_right(spans, byte, key=lambda span: span[0]) - 1
    return index if index >= 0 and byte < spans[index][1] else None


def _word(node: "Node | None") -> str:
    return text_of(node).strip("'\"`")


def _word_behind(node: "Node | None") -> str:
    return dotted(node) or (text_of(node) if node and node.type.endswith("identifier") else "")


def _read_constants(definition: Definition, constants: dict[str, str]) -> None:
    """A settings class is read as if its attributes stood in the module."""
    named = [(definition.name, definition)]
    for member in definition.members:
        if definition.kind == "enum" or member.kind == "assignment":
            named.append((member.full_name if definition.kind == "enum" else member.name, member))
    pending = [(key, bare(each.parts["value"][0])) for key, each in named if "value" in each.parts]
    for key, node in pending:
        if len(key) <= CONSTANT_CHARS:
            pending += [(f"{key}.{inner}", value) for inner, value in properties(node).items()]
            if (text := string_of(node)) is not None and not re.search(r"\s", text):
                constants.setdefault(key, text)
