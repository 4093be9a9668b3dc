"""The definitions that a change edits, and what calls them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.impact.cuts import cuts
from reviews.engine.impact.symbols.modules import Modules
from reviews.engine.impact.symbols.nodes import code_at
from reviews.engine.impact.symbols.records import WHOLE, ChangedSymbol, Use
from reviews.engine.impact.symbols.uses import definitions, references
from reviews.engine.scope.classes import classify
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.syntax import first_line, grammar_of, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SYMBOLS_TRACED = 40
MAX_CALLERS = 12  # of one symbol, at each hop
MAX_CALLER_FILES = 40  # parsed for one change
MAX_IMPORTERS_READ = 150  # for one symbol


def find_changed_symbols(scope: ChangeScope, modules: Modules) -> list[ChangedSymbol]:
    files = [file for file in scope.behavioural_files if file.file_class == "source" and not file.ignored]
    symbols = [symbol for file in files for symbol in _edited(file)]
    # A new file's callers are all in the change already.
    traced = [symbol for symbol in symbols if scope.by_path[symbol.file].status != "added"][
        :MAX_SYMBOLS_TRACED
    ]
    search = CallerSearch(modules, scope)
    callers = {symbol: search.callers(symbol.file, symbol.name) for symbol in traced}
    for symbol, direct in callers.items():
        own = (symbol.file, symbol.name)
        further = [
            use for caller in direct if caller.symbol for use in search.callers(caller.file, caller.symbol)
        ]
        fresh = [use for use in dict.fromkeys(further) if use not in direct and (use.file, use.symbol) != own]
        callers[symbol] = [*direct, *(use._replace(hops=2) for use in fresh[:MAX_CALLERS])]
    return [symbol._replace(callers=tuple(callers.get(symbol, ()))) for symbol in symbols]


def _edited(file: FileScope) -> Iterator[ChangedSymbol]:
    spans = [
        (name, first_line(node), last_line(node)) for name, node in definitions(file.path, file.new_text)
    ]
    seen: set[str] = set()
    for hunk in file.behavioural_hunks:
        lines = set(hunk.anchors)
        for name, start, end in spans:
            if end < hunk.anchors[0] or start > hunk.anchors[-1]:
                continue
            inside = sorted(lines.intersection(range(start, end + 1)))
            # Lines that were removed between definitions, or at an end of the file, belong to none.
            if hunk.is_deletion and len(inside) < 2 and not _was_inside(hunk.removed):
                continue
            lines.difference_update(inside)
            inside = [line for line in inside if file.new_lines[line - 1].strip() or hunk.is_deletion]
            if inside and name not in seen:
                seen.add(name)
                yield ChangedSymbol(name, file.path, inside[0])


def _was_inside(removed: tuple[str, ...]) -> bool:
    lines = [line for line in removed if line.strip()]
    return all(line.lstrip().startswith("@") for line in lines) or lines[0][:1].isspace()


class CallerSearch:
    def __init__(self, modules: Modules, scope: ChangeScope) -> None:
        self.modules = modules
        self.scope = scope
        self._definitions: dict[str, list[tuple[str, Node]]] = {}
        self._callers: dict[tuple[str, str], list[Use]] = {}

    def callers(self, path: str, symbol: str) -> list[Use]:
        """Code before tests, and the nearest folder first."""
        if (path, symbol) not in self._callers:
            found: dict[tuple[str, str], Use] = {}
            for use in self._search(path, symbol):
                if (use.file, use.symbol) != (path, symbol):
                    found.setdefault((use.file, use.symbol), use)
                if len(found) == MAX_CALLERS:
                    break
            self._callers[path, symbol] = list(found.values())
        return self._callers[path, symbol]

    def _search(self, path: str, symbol: str) -> Iterator[Use]:
        top, _, method = symbol.partition(".")
        is_called_by_name = bool(method) and not method.startswith("__") and method != "constructor"
        is_default = self.modules[path].exports.get("default") == top
        word = method if is_called_by_name else "" if is_default else top
        for user, text in self._mentioning(path, top, word):
            if user not in self._definitions:
                if len(self._definitions) >= MAX_CALLER_FILES:
                    continue
                self._definitions[user] = definitions(user, text)
            if is_called_by_name:
                nodes = list(code_at(user, text, rf"\.({method.replace('$', '[$]')})\b"))
            else:
                nodes = list(self._uses(user, text, path, top))
            for node in nodes:
                around = (
                    n for n, d in self._definitions[user] if d.start_byte <= node.start_byte < d.end_byte
                )
                yield Use(user, first_line(node), next(around, ""))

    def _mentioning(self, path: str, top: str, word: str) -> Iterator[tuple[str, str]]:
        is_shared = top in self.modules[path].exports.values()
        users = (
            [user for user in importers_through_indexes(self.modules, path) if grammar_of(user)]
            if is_shared
            else []
        )
        folder = path.rpartition("/")[0]
        users.sort(key=lambda user: (classify(user) == "test", not user.startswith(folder), user))
        if len(users) > MAX_IMPORTERS_READ:
            note = f"Callers were looked for in only {MAX_IMPORTERS_READ} of the files that import {path}."
            cuts(self.modules.snapshot).add(note)
        for user, text in self.modules.snapshot.texts([path, *users[:MAX_IMPORTERS_READ]]).items():
            if word in text:
                changed = self.scope.by_path.get(user)
                yield user, changed.new_text if changed else text

    def _uses(self, user: str, text: str, path: str, top: str) -> "Iterator[Node]":
        if user == path:
            yield from (node for node, _ in references(user, text, top))
            return
        ends = [found.start() for found in re.finditer(rf"\.{re.escape(top)}\b", text)]
        holders = {word for end in ends for word in re.findall(r"[\w$]+", text[max(0, end - 80) : end])[-3:]}
        for local, _, name, _ in self.modules[user].imports:
            if local not in holders and (
                name not in (WHOLE, "default", top)
                or self.modules.locate(user, local, name != top).file != path
            ):
                continue
            for node, attributes in references(user, text, local):
                found = self.modules.locate(user, ".".join([local, *attributes]))
                if found.file == path and found.name.partition(".")[0] == top:
                    yield node


def importers_through_indexes(modules: Modules, path: str) -> list[str]:
    users, seen = [path], {path}
    for user in users:
        if user == path or user.rpartition("/")[2].startswith(("index.", "__init__.")):
            fresh = sorted(set(modules.graph.importers(user)) - seen)
            users += fresh
            seen.update(fresh)
    return users[1:]
