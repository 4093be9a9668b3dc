"""Walks again by definitions, for a change whose files reach a large part of the suite.

One edited function in models.py then leads to its callers, and not to everything that imports the file.
Methods are followed by name alone, as nothing says what class an object has.
"""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index.classes import is_template
from reviews.engine.index.graph import Graph
from reviews.engine.index.walk import breadth_first, is_page_asset
from reviews.engine.languages.module_names import module_name
from reviews.engine.languages.outline import ANY_FILE, DECORATED, IMPORTED, IN_TYPE, Block
from reviews.engine.languages.references import NAMED, read_clauses
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import extension, folder_of, name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection.outlines import Outlines
from reviews.engine.selection.reach import ReachedFiles

# Methods that Python or a framework calls for whoever uses the class.
HOOK = (
    r"__\w+__|save|clean\w*|full_clean|validate\w*|get|post|put|patch|head|options|list|create|retrieve|update"
    r"|destroy|dispatch|handle|run|render|ready|process_\w+|perform_\w+|to_(?:python|representation|internal_value)"
    r"|get_(?:queryset|object|context\w*|form\w*|serializer\w*|initial|success_url)|form_\w*valid|has_\w*permission"
    r"|authenticate\w*|set[uU]p\w*|tear[dD]own\w*"
)
WHOLE, ANY_NAME, PASSES_ALL = "*", "", "export *"
LONGEST_ENTRY = 100  # lines of one route in a URLconf; a longer one counts as edited
# Where methods and modules are followed by name, a walk through more files goes on to nearly every test.
MAX_SOURCES = 100

Question = Callable[[str], bool]  # reaches the part of a file that uses a name, and says whether there is any


class _TooWideError(Exception):
    pass


class NarrowWalk:
    def __init__(
        self, change: Change, store: FactStore, graph: Graph, wide: ReachedFiles, specs: Collection[str]
    ) -> None:
        self._change, self._graph, self._specs, self._wide = change, graph, specs, wide.files
        self._blocks = Outlines(change.head, store, wide.files)
        self._urlconfs: dict[str, tuple[list[str], str]] = {}  # the lines now, and the text before
        self._by_taken_name: dict[str, dict[str, list[str]]] = {}
        self._hit: dict[str, set[int]] = {}
        self._names: dict[str, set[str]] = {}  # WHOLE among them stands for all
        self._classes: dict[str, set[str]] = {}  # those with a reached method
        self._methods: dict[str, bool] = {}  # each with whether anything calls it
        self._removed: set[tuple[str, str]] = set()
        self._added: set[tuple[str, str]] = set()
        self._unused: dict[tuple[str, str], None] = {}
        self._opened: set[str] = set()
        self._put_off: dict[str, list[Question]] = {}  # for each test
        self._pending: deque[tuple[str, str]] = deque()

        compared = {
            changed.path: changed
            for changed in change.paths
            if changed.status == "modified" and not is_template(changed.path)
        }
        before = Outlines(change.base, store, compared)
        before.load(compared)
        self._blocks.load(compared)
        self.files: dict[str, str] = {path: "" for path, source in wide.files.items() if not source}
        for path, source in wide.starts.items():
            if not source and path in compared and path in before and path in self._blocks:
                self._add_edits(compared[path], before[path])
            else:
                self._reach(path, source, WHOLE)

    def finish(self, routes: list[Route]) -> bool:
        """False if the edit spreads too far to be worth following."""
        try:
            self._walk(routes)
        except _TooWideError:
            return False
        return True

    def _walk(self, routes: list[Route]) -> None:
        """A definition that nothing names is called in some way that we cannot see: by a registry, say."""
        views = {(route.handlers[0], route.symbol.partition(".")[0]) for route in routes if route.handlers}
        while self._pending:
            while self._pending:
                self._spread(*self._pending.popleft())
            for spec in list(self._put_off):
                self._catch_up(spec)
            unused, self._unused = self._unused, {}
            for path, name in unused:
                if (path, name) not in views:
                    self._reach(path, "", WHOLE)

    def serves(self, route: Route, handler: str) -> bool:
        """Whether the reached part of a handler's file is the part that serves this route."""
        symbol = route.symbol.partition(".")[0]
        if _is_route_table(handler) and not self._defines(handler, symbol):
            return self._is_entry_edited(route, handler)
        if handler not in route.handlers:
            return True
        names = self._names.get(handler, set()) | self._classes.get(handler, set())
        if (
            handler != route.handlers[0]
            or not _has_dotted_words(handler)
            or not self._defines(handler, symbol)
        ):
            return bool(names)
        return WHOLE in names or symbol in names

    def _is_entry_edited(self, route: Route, urlconf: str) -> bool:
        """A new prefix is not looked for here: it makes the old routes lost, and those are reached anyway."""
        if urlconf not in self._urlconfs:
            before = "\n".join(self._change.base.lines(urlconf))
            self._urlconfs[urlconf] = (self._change.head.lines(urlconf), before)
        lines, text_before = self._urlconfs[urlconf]
        entry = lines[route.line - 1 : route.line + LONGEST_ENTRY] if urlconf == route.file else []
        end = next((index for index, line in enumerate(entry) if line.rstrip().endswith("),")), len(entry))
        is_new = end > LONGEST_ENTRY or "\n".join(entry[: end + 1]) not in text_before
        return is_new or route.symbol.partition(".")[0] in self._names.get(urlconf, ())

    def _add_edits(self, changed: ChangedPath, before: list[Block]) -> None:
        path, after = changed.path, self._blocks[changed.path]
        old, new = (
            {(names, owner, checksum) for names, owner, _, checksum in side} for side in (before, after)
        )
        had, has = ({name for names, _, _ in side for name in names.split()} for side in (old, new))
        self._removed.update((path, name) for name in had - has)
        registered = {block[0] for block in after if DECORATED in block[2].split()}
        if _has_dotted_words(path):
            self._added.update((path, name) for name in has - had - registered)
        for names, owner, _ in sorted(old ^ new):
            self._reach_block(path, "", names, owner)

    def _reach_block(self, path: str, source: str, names: str, owner: str) -> None:
        if path in self._specs or not names:
            self._reach(path, source, WHOLE)
        elif owner and not re.fullmatch(HOOK, names.rstrip("(")):
            self.files.setdefault(path, source)
            self._classes.setdefault(path, set()).add(owner)
            self._pending.append((path, f"{owner}.{names}"))
        else:
            for name in [owner] if owner else names.split():
                self._reach(path, source, name)

    def _reach(self, path: str, source: str, name: str) -> None:
        self.files.setdefault(path, source)
        names = self._names.setdefault(path, set())
        if name not in names and WHOLE not in names:
            names.add(name)
            self._pending.append((path, name))

    def _touch(self, path: str, source: str, words: set[str]) -> bool:
        """Reaches the definitions that mention one of the words, and says whether there is any."""
        if path not in self._blocks:
            self._reach(path, source, WHOLE)
            return True
        found = self._blocks_with(path, words)
        hit = self._hit.setdefault(path, set())
        for index in found:
            if index not in hit:
                hit.add(index)
                self._reach_block(path, source, *self._blocks[path][index][:2])
        return bool(found)

    def _spread(self, path: str, name: str) -> None:
        owner, _, method = name.rpartition(".")
        if owner:
            if not self._call(path, method) and (path, method) not in self._removed:
                self._reach(path, "", owner)
            return
        is_used = name == WHOLE or path not in self._blocks or self._is_used_within(path, name)
        # A reached view is followed by its route, so the URLconfs that include its own have no part in it.
        lists_views = _is_route_table(path) and bool(self.files[path]) and name in (WHOLE, "urlpatterns")
        takers = self._takers(path)
        named = takers.get(ANY_NAME if name == WHOLE else name, [])
        holders = takers.get(WHOLE, [])
        if name != WHOLE and _has_dotted_words(path):
            holders = [*self._blocks.spelling(name, holders), *takers.get(PASSES_ALL, ())]
        clauses = self._graph.clauses(path)
        importers = (
            importer
            for importer in {*named, *holders}
            if not (lists_views and _is_route_table(importer) and "{" not in clauses[importer])
        )
        is_used = self._ask(importers, lambda each: self._pass_on(path, name, each, clauses[each]), is_used)
        package = f"{folder_of(path)}{language_or_plain(path).index_name}.{extension(path)}"
        if _has_dotted_words(path) and package in clauses:
            self._use_through(package, path, name)
        if not is_used and self._defines(path, name) and (path, name) not in self._added:
            self._unused[path, name] = None

    def _use_through(self, package: str, path: str, name: str) -> None:
        """`views.inbox.receive()` needs no import of views/inbox.py, once the package has loaded it."""
        module = module_name(path)
        if name == WHOLE:
            self._reach(package, path, module)
            return
        self._touch(package, path, {module})  # its own code may hand the module on
        packages = breadth_first([package], lambda each: self._takers(each).get(PASSES_ALL, ()))
        holders = {*packages}.union(
            *(self._takers(each).get(taken, ()) for each in packages for taken in (WHOLE, module))
        )
        ways = {f"{module}.{name}", *(f"{module_name(each)}.{module}" for each in packages)}

        def uses(holder: str) -> bool:
            has_module = holder not in self._blocks or self._blocks_with(holder, ways)
            return bool(has_module) and self._touch(holder, path, {f".{name}"})

        # The match is loose, so it is no proof that the name is used.
        self._ask(self._blocks.spelling(f"{module}.{name}", holders), uses, is_used=True)

    def _ask(self, paths: Iterable[str], question: Question, is_used: bool = False) -> bool:
        """Whether any file uses the name. Then tests can wait: they are long, and the walk may give up."""
        ordered = sorted(paths)
        sources = [path for path in ordered if path not in self._specs]
        self._opened.update(filter(_has_dotted_words, sources))
        if len(self._opened) > MAX_SOURCES:
            raise _TooWideError
        self._blocks.load(sources)
        for path in sources:
            is_used |= question(path)
        for spec in filter(self._specs.__contains__, ordered):
            if is_used:
                self._put_off.setdefault(spec, []).append(question)
            else:
                self._catch_up(spec)
                is_used = question(spec)
        return is_used

    def _catch_up(self, spec: str) -> None:
        """In order, so that a test shows its shortest way. It is reached whole, so one answer is enough."""
        for question in self._put_off.pop(spec, ()):
            if WHOLE not in self._names.get(spec, ()):
                question(spec)

    def _takers(self, path: str) -> dict[str, list[str]]:
        """The importers by each name that they take, so that a name need not ask them all."""
        if path not in self._by_taken_name:
            takers = self._by_taken_name[path] = {}
            for importer, clauses in self._graph.clauses(path).items():
                if importer != path and not is_page_asset(path, importer):
                    use = read_clauses(clauses)
                    for name in (ANY_NAME, *(there for there, _ in use.bound + use.passed_on)):
                        takers.setdefault(name, []).append(importer)
                    if any(there == WHOLE for there, _ in use.passed_on):
                        takers.setdefault(PASSES_ALL, []).append(importer)
        return self._by_taken_name[path]

    def _is_used_within(self, path: str, name: str) -> bool:
        self._touch(path, "", {name})
        found = self._blocks_with(path, {name, IN_TYPE + name})
        return any(name not in self._blocks[path][index][:2] for index in found)

    def _blocks_with(self, path: str, words: set[str]) -> list[int]:
        blocks = self._blocks[path]
        likely = {index for word in words for index, block in enumerate(blocks) if word in block[2]}
        return [index for index in sorted(likely) if not words.isdisjoint(blocks[index][2].split())]

    def _call(self, path: str, method: str) -> bool:
        """Reaches whatever calls a method ("name(") or reads a property. A template does both alike."""
        if method not in self._methods:
            attribute = "." + method.rstrip("(")

            def calls(caller: str) -> bool:
                word = f".{method}" if _has_dotted_words(caller) else attribute
                return caller in self._blocks and self._touch(caller, path, {word})

            self._methods[method] = self._ask(self._blocks.spelling(attribute, self._possible_callers), calls)
        return self._methods[method]

    @cached_property
    def _possible_callers(self) -> list[str]:
        files = self._change.head.files
        return sorted(
            path for path in files if is_template(path) or (path in self._wide and _has_dotted_words(path))
        )

    def _pass_on(self, path: str, name: str, importer: str, clauses: str) -> bool:
        use = read_clauses(clauses)
        is_used = False
        for there, here in use.passed_on:
            if name in (WHOLE, there) or there == "*":
                is_used = True
                for passed in [here] if here != "*" else [name] if name != WHOLE else self._defined_in(path):
                    self._reach(importer, path, passed)
        for there, here in use.bound:
            if there == "*":
                is_used |= self._use_module(path, name, importer, here)
            elif name in (WHOLE, there):
                is_used = True
                # Without the name, the import itself fails.
                is_gone = (path, there) in self._removed
                if is_gone or importer in self._specs:
                    self._reach(importer, path, WHOLE)
                elif not self._touch(importer, path, {here}) or language_or_plain(importer).exports_imports:
                    self._reach(importer, path, here)  # others may import it from there
        return is_used

    def _use_module(self, path: str, name: str, importer: str, alias: str) -> bool:
        """The importer holds the module itself under `alias`, takes all its names, or names the file."""
        module = module_name(path)
        if _has_dotted_words(path) and name != WHOLE:
            plain = alias == "*" or is_template(importer)
            return self._touch(importer, path, {name} if plain else {f"{alias}.{name}", f"{module}.{name}"})
        if _has_dotted_words(importer) and alias != "*":
            words = {alias, f".{alias}", f".{module}"} if _has_dotted_words(path) else {f"/{name_of(path)}"}
            if self._touch(importer, path, words) or (
                alias == NAMED and self._touch(importer, path, {ANY_FILE})
            ):
                return True
        self._reach(importer, path, WHOLE)
        return True

    def _defines(self, path: str, name: str) -> bool:
        blocks = self._blocks[path]
        return any(name in names.split() and not words.startswith(IMPORTED) for names, _, words, _ in blocks)

    def _defined_in(self, path: str) -> list[str]:
        names = [names for names, owner, _, _ in self._blocks[path] if not owner]
        # A bare statement may define any name, as under an `if`.
        return " ".join(names).split() if names and all(names) else [WHOLE]


def _has_dotted_words(path: str) -> bool:
    """Whether its outline spells "module.name" and ".method(", and holds each method apart."""
    return language_or_plain(path).has_dotted_modules


def _is_route_table(path: str) -> bool:
    ending = language_or_plain(path).route_table
    return bool(ending) and path.endswith(ending)
