"""Names that a change takes away while other code still uses them.

A use counts only when it leads to a definition at the base and surely to none at the head.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.impact.symbols.modules import Found, Modules
from reviews.engine.impact.symbols.nodes import TEXT_NODES, field
from reviews.engine.impact.symbols.records import WHOLE, RemovedName, Use
from reviews.engine.impact.symbols.uses import definitions, references
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.syntax import ancestors, first_line, grammar_of, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

ITSELF = ""  # among lost names: any import of the file may fail, whatever it calls the thing
DOTTED_USE = (
    r"""\b(?:patch|setattr)\(\s*['"](\w+(?:\.\w+)+)['"](?![^\n]*(?:create=True|raising=False))"""
    r"|(?m:^import (\w+(?:\.\w+)+))"
)
SPY = (
    r"""(?:spyOn|patch\.object|monkeypatch\.setattr)\(\s*(\w+),\s*['"](\w+)['"]"""
    r"(?![^\n]*(?:create=True|raising=False))"
)
GUARD = r"except\s*:|ImportError|ModuleNotFoundError|AttributeError|Exception\b"
RESOLUTION_FILE = (
    r"(?:package\.json|[tj]sconfig[^/]*\.json|\.config\.\w+|pyproject\.toml|requirements[^/]*|setup\.\w+)$"
)


class Need(NamedTuple):
    specifier: str
    parts: list[str]
    line: int


def find_removed_names(scope: ChangeScope, base: Modules, head: Modules) -> list[RemovedName]:
    files = [f for f in scope.files if f.status != "added" and f.kind == "file" and grammar_of(f.old_path)]
    files = [file for file in files if not file.ignored and file.file_class != "generated"]
    base.load(file.old_path for file in files)
    head.load(file.old_path for file in files)
    losses = {f.old_path: lost for f in files if (lost := _lost(f, base, head))}
    found: dict[tuple[str, str], list[Use]] = {}
    check = Check(scope, base, head)
    suspects = _suspects(losses, base, head, scope)
    head.load(suspects)
    for user, words in suspects.items():
        for need in _needs(head, user, words):
            may_fail = words.intersection(need.parts) or base.resolve(user, need.specifier) in losses
            if may_fail and (loss := check.loss(user, need, losses)):
                found.setdefault(loss, []).append(Use(user, need.line))
    by_old_path = {file.old_path: file for file in files}
    return [
        _describe(by_old_path[path], name, uses, base, head) for (path, name), uses in sorted(found.items())
    ]


def _lost(file: FileScope, base: Modules, head: Modules) -> set[str]:
    """The names that the file gave and does not give now."""
    path = file.old_path
    if file.status != "modified":
        return {ITSELF, _module_name(path), *base.given(path)[0]}
    if base[path].exports.keys() <= head[path].exports.keys() and base[path].stars == head[path].stars:
        return set()
    lost = base.given(path)[0] - head.given(path)[0]
    return lost | {ITSELF} if "default" in lost else lost


def _module_name(path: str) -> str:
    return re.sub(r"(?:/index|/__init__)?\.\w+$", "", path).rpartition("/")[2]


def _suspects(
    losses: dict[str, set[str]], base: Modules, head: Modules, scope: ChangeScope
) -> dict[str, set[str]]:
    """The files that mention a lost name and can see its file, directly or through re-exports."""
    renames = {file.old_path: file.path for file in scope.files}
    # A changed file may have begun to use a name, with an import that now leads nowhere.
    changed = {file.path for file in scope.files}
    suspects: dict[str, set[str]] = {}
    for path, lost in losses.items():
        pending, seen = [(path, lost)], {path}
        for source, words in pending:
            users = {renames.get(user, user) for user in base.graph.importers(source)}
            users.update(head.graph.importers(source), changed if source == path else ())
            users = {user for user in users - seen if grammar_of(user)}
            for user, text in head.snapshot.texts(sorted(users)).items():
                is_named = any(word in text for word in words)
                if is_named:
                    suspects.setdefault(user, set()).update(words)
                is_python = user.endswith(".py")
                if re.search(r"import \*" if is_python else r"export (?:type )?\*", text):
                    seen.add(user)
                    pending.append((user, words - {ITSELF, "default"}))
    return suspects


def _needs(head: Modules, user: str, words: set[str]) -> Iterator[Need]:
    text, module = head.snapshot.text(user) or "", head[user]
    is_python = user.endswith(".py")
    chains = (
        re.findall(r"\b(\w+)((?:\.[\w$]+)+)", text)
        if any(f".{word}" in text for word in words if word)
        else []
    )
    spies = (
        list(re.finditer(SPY, text)) if "spyOn(" in text or "object(" in text or "setattr(" in text else []
    )
    holders = {first for first, rest in chains if words.intersection(rest[1:].split("."))}
    meanings = Counter(local for local, _, _ in {each[:3] for each in module.imports})
    for local, specifier, name, line in module.imports:
        parts = [] if name == WHOLE else [name]
        if (ITSELF in words or name in words) and not (is_python and _is_guarded(_node_at(user, text, line))):
            yield Need(specifier, parts, line)
        for spy in spies if meanings[local] == 1 else ():
            if spy[1] == local and spy[2] in words:
                yield Need(specifier, [*parts, spy[2]], _line_at(text, spy.start(2)))
        if meanings[local] == 1 and local in holders:
            for attributes, used_at in _attributes_read(user, text, local):
                if words.intersection(attributes):
                    yield Need(specifier, parts + attributes, used_at)
    for star in module.stars if ITSELF in words else ():
        written = re.search(rf"""from ['"]?{re.escape(star)}['"\s]""", text)
        yield Need(star, [], _line_at(text, written.start() if written else 0))
    for found in re.finditer(DOTTED_USE, text) if is_python else ():
        line = _line_at(text, found.end())
        if not _is_guarded(node := _node_at(user, text, line)) and node and node.type not in TEXT_NODES:
            first, *rest = (found[1] or found[2]).split(".")
            yield Need(first, rest, line)


def _attributes_read(user: str, text: str, local: str) -> Iterator[tuple[list[str], int]]:
    """Leaves out what the file sets itself, or asks about before it reads it."""
    asked = set(re.findall(r"""(?:hasattr\([\w.]+, *['"]|typeof \w+\.|['"](?=\w+['"] in ))(\w+)""", text))
    assigned = set(re.findall(rf"{re.escape(local)}\.(\w+) *=(?!=)", text))
    for node, attributes in references(user, text, local):
        if attributes and (asked | assigned).isdisjoint(attributes) and not _is_guarded(node):
            yield attributes, first_line(node)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _node_at(path: str, text: str, line: int) -> "Node | None":
    tree = parse(path, text)
    content = text.split("\n")[line - 1]
    point = (line - 1, len(content) - len(content.lstrip()))
    return tree.root_node.descendant_for_point_range(point, point) if tree else None


def _is_guarded(node: "Node | None") -> bool:
    """The code expects that the name may be missing."""
    attempts = [above for above in ancestors(node) if above.type == "try_statement"] if node else []
    handlers = (child for attempt in attempts for child in attempt.children if child.type == "except_clause")
    return any(re.search(GUARD, text_of(handler).partition("\n")[0]) for handler in handlers)


class Check:
    def __init__(self, scope: ChangeScope, base: Modules, head: Modules) -> None:
        self.scope = scope
        self.base = base
        self.head = head
        self.resolution_changed = any(re.search(RESOLUTION_FILE, file.path) for file in scope.files)
        ignores = [file for file in scope.files if file.path.endswith(".gitignore")]
        self.now_ignored = [line.strip("/* ") for f in ignores for hunk in f.hunks for line in hunk.added]

    def loss(self, user: str, need: Need, losses: dict[str, set[str]]) -> tuple[str, str] | None:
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
            return gone, name if name not in ("", "default") else _module_name(gone)
        name = now.name.partition(".")[0]
        if now.state != "missing" or (before.state == "unknown" and not self._gave(before, name)):
            return None
        culprit = next((path for path in before.trail[::-1] if losses.get(path, set()) & {name}), None)
        return (culprit, name) if culprit else None

    def _gave(self, before: Found, name: str) -> bool:
        return any(name in self.base[path].exports for path in before.trail)

    def _is_really_gone(self, path: str, user: str, need: Need, now: Found, before: Found) -> bool:
        """A file that is now built, or installed from a registry, is still there when the code runs."""
        if any(word and word in path for word in self.now_ignored):
            return False
        # A package that takes all of the user's names seems to give it the very name that it asks for.
        if now.state == "missing" or user in now.trail:
            return True
        if now.trail or before.trail[0] != path:
            return False  # a file on the way has the broken import, and is named for it
        return need.specifier.startswith(".") or not self.resolution_changed


def _describe(file: FileScope, name: str, uses: list[Use], base: Modules, head: Modules) -> RemovedName:
    unique = tuple(sorted(set(uses)))
    if file.status != "modified":
        return RemovedName(name, file.path, min(file.citable, default=0), unique)
    local = base[file.path].exports.get(name, name)
    starts = {
        first_line(field(node, "name") or node)
        for defined, node in definitions(file.path, file.old_text)
        if defined == local
    }
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    places = [
        (number not in starts, not re.search(word, text), "export" not in text, index, number, hunk)
        for hunk in file.hunks
        for index, (number, text) in enumerate(hunk.removed_lines())
    ]
    if not places:
        return RemovedName(name, file.path, min(file.citable, default=0), unique)
    *_, index, _, hunk = min(places, key=lambda place: place[:5])
    new_names = [each for each in head[file.path].exports if each not in base[file.path].exports]
    old_line = hunk.removed[index]
    for number, text in hunk.added_lines():
        for new_name in new_names:
            if new_name in text and text.partition(new_name)[0] == old_line.partition(name)[0]:
                return RemovedName(name, file.path, number, unique, new_name)
    return RemovedName(name, file.path, hunk.anchors[min(index, len(hunk.anchors) - 1)], unique)
