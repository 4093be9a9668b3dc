"""Names that a change takes away while other code still uses them.

A use counts only when it leads to a definition at the base and surely to none at the head.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reviews.engine.index.symbols.anchors import RemovalLocator
from reviews.engine.index.symbols.modules import Found, Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.index.walk import breadth_first
from reviews.engine.languages.bindings import WHOLE, import_statements
from reviews.engine.languages.module_names import module_name
from reviews.engine.languages.registry import grammar_of, language_or_plain
from reviews.engine.languages.uses import dotted_paths, is_guarded, references
from reviews.engine.line_numbers import line_finder
from reviews.engine.scope.records import ChangeScope, FileScope

ITSELF = ""  # among lost names: any import of the file may fail, whatever it calls the thing
SPY = (
    r"""(?:spyOn|patch\.object|monkeypatch\.setattr)\(\s*(\w+),\s*['"](\w+)['"]"""
    r"(?![^\n]{0,200}(?:create=True|raising=False))"
)
STAR = r"import \*(?! ?as )|export (?:type )?\*"  # the sign of a file that passes all names on
MOCKED = r"""(?m)^[ \t]*jest\.mock\(\s*['"]([^'"\n]+)"""  # Jest fails on a path that leads nowhere
RESOLUTION_FILE = (
    r"(?:package\.json|[tj]sconfig[^/]*\.json|\.config\.\w+|pyproject\.toml|requirements[^/]*|setup\.\w+)$"
)


class ImportedName(NamedTuple):
    specifier: str
    parts: list[str]
    line: int


def find_removed_names(scope: ChangeScope, base: Modules, head: Modules) -> list[RemovedName]:
    files = [f for f in scope.files if f.status != "added" and f.kind == "file" and grammar_of(f.old_path)]
    files = [file for file in files if not file.ignored and file.file_class != "generated"]
    # An edited file that nothing imports, as most tests are, takes no name from anyone.
    files = [
        f for f in files if f.status != "modified" or base.graph.clauses(f.path) or head.graph.clauses(f.path)
    ]
    base.load(file.old_path for file in files)
    head.load(file.old_path for file in files)
    losses = {f.old_path: lost for f in files if (lost := _lost(f, base, head))}
    found: dict[tuple[str, str], list[Use]] = {}
    finder = LossFinder(scope, base, head)
    suspects = _suspects(losses, base, head, scope)
    head.load(suspects)
    for user, words in suspects.items():
        for need in _imported_names(head, user, words):
            may_fail = words.intersection(need.parts) or base.resolve(user, need.specifier) in losses
            loss = finder.loss(user, need, losses) if may_fail else None
            if loss and not is_guarded(user, head.snapshot.text(user) or "", need.line):
                found.setdefault(loss, []).append(Use(user, need.line))
    by_old_path = {file.old_path: file for file in files}
    locator = lru_cache(1)(lambda path: RemovalLocator(by_old_path[path], base, head))
    return [locator(path).describe(name, uses) for (path, name), uses in sorted(found.items())]


def _lost(file: FileScope, base: Modules, head: Modules) -> set[str]:
    """The names that the file gave and does not give now."""
    path = file.old_path
    if file.status != "modified":
        if head.siblings(path):  # its module stays
            return base[path].exports.keys() - head.exported(path)[0]
        return {ITSELF, module_name(path), *base.exported(path)[0]}
    if base[path].exports.keys() <= head[path].exports.keys() and base[path].stars == head[path].stars:
        return set()
    lost = base.exported(path)[0] - head.exported(path)[0]
    return lost | {ITSELF} if "default" in lost else lost


def _suspects(
    losses: dict[str, set[str]], base: Modules, head: Modules, scope: ChangeScope
) -> dict[str, set[str]]:
    """The files that can see a losing file, directly or through re-exports, with the lost names in them."""
    renames = {file.old_path: file.path for file in scope.files}
    lost = {name for names in losses.values() for name in names}
    # A changed file may have begun to use a name, with an import that now leads nowhere.
    users = {file.path: ITSELF in lost for file in scope.files if losses}  # and whether any import may fail

    def passing_on(source: str) -> Iterator[str]:
        found = {renames.get(user, user) for user in base.graph.importers(source)}
        found.update(head.graph.importers(source))
        for user, text in head.snapshot.texts(sorted(filter(grammar_of, found))).items():
            users[user] = users.get(user, False) or ITSELF in losses.get(source, ())
            if re.search(STAR, text):
                yield user

    breadth_first(losses, passing_on)
    suspects = {}
    for user, text in head.snapshot.texts(filter(grammar_of, users)).items():
        words = lost.intersection(re.findall(r"[\w$]+", text)) | (
            {ITSELF, "default"} if users[user] else set()
        )
        if words:
            suspects[user] = words
    return suspects


def _imported_names(head: Modules, user: str, words: set[str]) -> Iterator[ImportedName]:
    text, module = head.snapshot.text(user) or "", head[user]
    line_at = line_finder(text)
    chains = re.findall(r"\b(\w++)((?:\.[\w$]+)+)", text) if words - {ITSELF, "default"} else []
    holders = {first for first, rest in chains if not words.isdisjoint(rest[1:].split("."))}
    spies: dict[str, list[re.Match[str]]] = {}
    for spy in re.finditer(SPY, text):
        spies.setdefault(spy[1], []).append(spy)
    meanings = Counter(local for local, _, _ in {each[:3] for each in module.imports})
    for local, specifier, name, line in module.imports:
        parts = [] if name == WHOLE else [name]
        if ITSELF in words or name in words:
            yield ImportedName(specifier, parts, line)
        if meanings.pop(local, 0) != 1:
            continue
        for spy in spies.get(local, ()):
            if spy[2] in words:
                yield ImportedName(specifier, [*parts, spy[2]], line_at(spy.start(2)))
        for attributes, used_at in _attributes_read(user, text, local) if local in holders else ():
            if not words.isdisjoint(attributes):
                yield ImportedName(specifier, parts + attributes, used_at)
    for statement in import_statements(user, text) if ITSELF in words and module.stars else ():
        yield from (
            ImportedName(star, [], line) for local, star, _, line in statement.imports if local == WHOLE
        )
    for found in re.finditer(MOCKED, text) if ITSELF in words and "virtual" not in text else ():
        yield ImportedName(found[1], [], line_at(found.start(1)))
    language = language_or_plain(user)
    bare = words - language.builtins - {ITSELF, *module.exports, *(each[0] for each in module.imports)}
    for word in bare if language.shares_folder else ():
        yield from (ImportedName(".", [word], line) for line, _ in references(user, text, word))
    for dotted, line in dotted_paths(user, text) if language.has_dotted_modules else ():
        first, *rest = dotted.split(".")
        yield ImportedName(first, rest, line)


def _attributes_read(user: str, text: str, local: str) -> Iterator[tuple[list[str], int]]:
    """Leaves out what the file sets itself, or asks about before it reads it."""
    asked = set(re.findall(r"""(?:hasattr\([\w.]+, *['"]|typeof \w+\.|['"](?=\w+['"] in ))(\w+)""", text))
    assigned = set(re.findall(rf"{re.escape(local)}\.(\w+) *=(?!=)", text))
    for line, attributes in references(user, text, local):
        if attributes and (asked | assigned).isdisjoint(attributes):
            yield attributes, line


class LossFinder:
    def __init__(self, scope: ChangeScope, base: Modules, head: Modules) -> None:
        self.scope = scope
        self.base = base
        self.head = head
        self.resolution_changed = any(re.search(RESOLUTION_FILE, file.path) for file in scope.files)
        ignores = [file for file in scope.files if file.path.endswith(".gitignore")]
        self.now_ignored = [line.strip("/* ") for f in ignores for hunk in f.hunks for line in hunk.added]

    def loss(self, user: str, need: ImportedName, losses: dict[str, set[str]]) -> tuple[str, str] | None:
        """The file that used to give what is needed, and the name; the file's own for a whole module."""
        now = self.head.imported(user, need.specifier, need.parts)
        if now.state == "defined":
            return None
        before = self.base.imported(user, need.specifier, need.parts)
        if before.state == "missing" or not before.trail:
            return None
        gone = next((path for path in before.trail if path not in self.head.snapshot.files), None)
        if gone:
            if gone not in losses or not self._is_really_gone(gone, user, need, now, before):
                return None
            name = before.name.partition(".")[0] if before.file == gone else ""
            return gone, name if name not in ("", "default") else module_name(gone)
        name = now.name.partition(".")[0]
        if now.state != "missing" or (before.state == "unknown" and not self._gave(before, name)):
            return None
        culprit = next((path for path in before.trail[::-1] if losses.get(path, set()) & {name}), None)
        return (culprit, name) if culprit else None

    def _gave(self, before: Found, name: str) -> bool:
        return any(name in self.base[path].exports for path in before.trail)

    def _is_really_gone(self, path: str, user: str, need: ImportedName, now: Found, before: Found) -> bool:
        """A file that is now built, or installed from a registry, is still there when the code runs."""
        if any(word and word in path for word in self.now_ignored):
            return False
        # A package that takes all of the user's names seems to give it the very name that it asks for.
        if now.state == "missing" or user in now.trail:
            return True
        if now.trail or before.trail[0] != path:
            return False  # a file on the way has the broken import, and is named for it
        manifests = language_or_plain(user).project_files
        may_be_installed = self.resolution_changed or any(
            f.path.endswith(manifests) for f in self.scope.files
        )
        return need.specifier.startswith(".") or not may_be_installed
