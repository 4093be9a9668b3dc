"""The definitions that a change edits, and what calls them."""

import re
from collections.abc import Iterator
from functools import partial

from reviews.engine.cuts import cuts
from reviews.engine.index.classes import classify
from reviews.engine.index.per_text import AnswerCache
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import ChangedSymbol, Use
from reviews.engine.index.walk import breadth_first
from reviews.engine.languages.bindings import WHOLE
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.module_names import is_index
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.uses import member_uses, references
from reviews.engine.limits import MAX_CALLER_FILES, MAX_IMPORTERS_READ, MAX_SYMBOLS_TRACED
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import listing

MAX_CALLERS = 12  # of one symbol, at each hop

Place = tuple[int, str]  # a line, and the symbol that it stands in


def find_changed_symbols(scope: ChangeScope, modules: Modules) -> list[ChangedSymbol]:
    files = [file for file in scope.behavioural_files if file.file_class == "source" and not file.ignored]
    # A large catalogue has no symbols, and its text would be joined for nothing.
    symbols = [symbol for file in files if grammar_of(file.path) for symbol in _edited(file)]
    # A new file's callers are all in the change already.
    edited = [symbol for symbol in symbols if scope.by_path[symbol.file].status != "added"]
    search = CallerSearch(modules, scope)
    callers = {symbol: search.callers(symbol.file, symbol.name) for symbol in edited[:MAX_SYMBOLS_TRACED]}
    for symbol, direct in callers.items():
        own = (symbol.file, symbol.name)
        further = [
            use for caller in direct if caller.symbol for use in search.callers(caller.file, caller.symbol)
        ]
        fresh = [use for use in dict.fromkeys(further) if use not in direct and (use.file, use.symbol) != own]
        callers[symbol] = [*direct, *(use._replace(hops=2) for use in fresh[:MAX_CALLERS])]
    search.answers.save()
    if len(edited) > MAX_SYMBOLS_TRACED:
        note = f"Only {MAX_SYMBOLS_TRACED} of {len(edited):,} changed definitions had their callers traced."
        cuts(modules.snapshot).add(note)
    if search.unread:
        note = f"Callers were not looked for in {listing(sorted(search.unread))}: too many files were read."
        cuts(modules.snapshot).add(note)
    if search.partly_searched:
        paths = listing(sorted(search.partly_searched))
        note = f"Callers were looked for in only {MAX_IMPORTERS_READ} of the importers of {paths}."
        cuts(modules.snapshot).add(note)
    return [symbol._replace(callers=tuple(callers.get(symbol, ()))) for symbol in symbols]


def _edited(file: FileScope) -> Iterator[ChangedSymbol]:
    defined = read_definitions(file.path, file.new_text)
    seen: set[str] = set()
    for hunk in file.behavioural_hunks:
        names = [defined.symbol_at(line) for line in hunk.anchors]
        # Lines that were removed between definitions, or at an end of the file, belong to none.
        is_between = len(names) < 2 or names[0] != names[1]
        if hunk.is_deletion and is_between and not _was_inside(hunk.removed):
            continue
        for line, name in zip(hunk.anchors, names, strict=True):
            if name and name not in seen and (hunk.is_deletion or file.new_lines[line - 1].strip()):
                seen.add(name)
                yield ChangedSymbol(name, file.path, line)


def _was_inside(removed: tuple[str, ...]) -> bool:
    lines = [line for line in removed if line.strip()]
    return all(line.lstrip().startswith("@") for line in lines) or lines[0][:1].isspace()


class CallerSearch:
    def __init__(self, modules: Modules, scope: ChangeScope) -> None:
        self.modules = modules
        self.scope = scope
        self.unread: set[str] = set()
        self.partly_searched: set[str] = set()
        self.answers = AnswerCache(modules.store, "callers")
        self._read: set[str] = set()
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
            if user not in self._read and len(self._read) >= MAX_CALLER_FILES:
                self.unread.add(user)
                continue
            self._read.add(user)
            if is_called_by_name:
                places = self.answers.get(user, text, f".{method}", partial(_method_uses, user, text, method))
            else:
                places = list(self._places_using(user, text, path, top))
            yield from (Use(user, *place) for place in places)

    def _mentioning(self, path: str, top: str, word: str) -> Iterator[tuple[str, str]]:
        siblings = self.modules.siblings(path)
        is_shared = bool(siblings) or top in self.modules[path].exports.values()
        importers = importers_through_indexes(self.modules, path) if is_shared else []
        users = list(filter(grammar_of, {*importers, *siblings}))
        folder = path.rpartition("/")[0]
        users.sort(key=lambda user: (classify(user) == "test", not user.startswith(folder), user))
        if len(users) > MAX_IMPORTERS_READ:
            self.partly_searched.add(path)
        for user, text in self.modules.snapshot.texts([path, *users[:MAX_IMPORTERS_READ]]).items():
            if word in text and re.search(rf"{re.escape(word)}(?![\w$])", text):
                changed = self.scope.by_path.get(user)
                yield user, changed.new_text if changed else text

    def _places_using(self, user: str, text: str, path: str, top: str) -> Iterator[Place]:
        def uses_of(name: str) -> list[tuple[Place, list[str]]]:
            return self.answers.get(user, text, name, partial(_name_uses, user, text, name))

        if user == path or user in self.modules.siblings(path):
            yield from (place for place, _ in uses_of(top))
            return
        ends = [found.start() for found in re.finditer(rf"\.{re.escape(top)}\b", text)]
        holders = {word for end in ends for word in re.findall(r"[\w$]+", text[max(0, end - 80) : end])[-3:]}
        for local, _, name, _ in self.modules[user].imports:
            if local not in holders and (
                name not in (WHOLE, "default", top)
                or self.modules.locate(user, local, name != top).file != path
            ):
                continue
            for place, attributes in uses_of(local):
                found = self.modules.locate(user, ".".join([local, *attributes]))
                if found.file == path and found.name.partition(".")[0] == top:
                    yield place


def _method_uses(path: str, text: str, name: str) -> list[Place]:
    uses = (use for use in member_uses(path, text, {name}) if use.role in ("attribute", "assigned", "own"))
    return [_place(path, text, use.line) for use in uses]


def _name_uses(path: str, text: str, name: str) -> list[tuple[Place, list[str]]]:
    """Each with the attributes that are read from the name."""
    return [(_place(path, text, line), attributes) for line, attributes in references(path, text, name)]


def _place(path: str, text: str, line: int) -> Place:
    return line, read_definitions(path, text).symbol_at(line)


def importers_through_indexes(modules: Modules, path: str) -> list[str]:
    def importers(user: str) -> list[str]:
        return modules.graph.importers(user) if user == path or is_index(user) else []

    return list(breadth_first([path], importers))[1:]
