"""Joins routers that are declared in one file, filled in another and mounted in a third.

A framework reads each file into `Declaration`s, and `mounted_routes` follows their names across files.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from reviews.engine.languages.nodes import MARK, TOO_LONG
from reviews.engine.languages.routing.declarations import Declaration
from reviews.engine.languages.routing.paths import is_application_code, join
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import TOO_MANY, Route, not_all_read
from reviews.engine.limits import (
    MAX_CONSTANT_DEPTH,
    MAX_MOUNT_DEPTH,
    MAX_PARSED_CHARS,
    MAX_ROUTE_CHARS,
    MAX_ROUTE_PARTS,
    MAX_ROUTES,
)
from reviews.engine.paths import extension

RouterId = tuple[str, str]  # a router's file and its name there
Reader = Callable[[str, str], Iterable[Declaration]]


class Framework(NamedTuple):
    name: str
    read: Reader
    join_paths: Callable[[str, str], str] = join
    name_separator: str = "."
    mount_replaces_prefix: bool = False
    default_router: str = ""  # the one that is meant when a whole module is mounted
    filled_by_importers: bool = False  # a file may add routes without importing the framework
    is_root: Callable[[str], bool] = lambda name: True
    has_settings_objects: bool = False  # `settings.PREFIX` is the constant `PREFIX` of the settings' file
    routers_are_views: bool = False  # a route that a router serves only leads to that router's routes
    views_are_methods: bool = False  # so a route's symbol is "Shop.cart", and not the whole class


class Position(NamedTuple):
    prefix: str = ""
    namespaces: tuple[str, ...] = ()
    layouts: tuple[str, ...] = ()
    above: tuple[RouterId, ...] = ()


def _entries(read: Reader, path: str, text: str) -> list[tuple[Any, ...]] | None:
    """None for a file that is too large or too deeply nested to read."""
    try:
        return [tuple(entry) for entry in read(path, text)] if len(text) <= MAX_PARSED_CHARS else None
    except RecursionError:
        return None


def mounted_routes(
    project: Project, framework: Framework, paths: Iterable[str], guessed: Collection[str] = ()
) -> Iterator[Route]:
    """`guessed` files are read too, but one that is too large is taken for a bundle, and not reported."""
    return _Routers(project, framework, paths, guessed).routes()


class _Routers:
    def __init__(
        self, project: Project, framework: Framework, paths: Iterable[str], guessed: Collection[str]
    ) -> None:
        self.project, self.framework, self.guessed = project, framework, guessed
        self.declared: dict[RouterId, Declaration] = {}
        self.contents: dict[RouterId, list[tuple[str, Declaration, RouterId | None]]] = {}
        self._left = 2 * MAX_ROUTES  # mounts count too
        self._text = cache(self._with_constants)
        seen: set[str] = set()
        pending = {*paths, *guessed}
        while pending := set(filter(is_application_code, pending - seen)):
            seen |= pending
            pending = self._read(pending)

    def _read(self, paths: set[str]) -> set[str]:
        """Returns the files that these lead to."""
        files: dict[str, list[tuple[Any, ...]] | None] = {}
        # Facts are shared by all paths of one blob, so a reader learns only a file's ending.
        for ending, group in groupby(sorted(paths, key=extension), extension):
            read = partial(_entries, self.framework.read, f"file.{ending}")
            files |= self.project.facts(f"{self.framework.name}.{ending}", group, read)
        unparsed = {path for path, entries in files.items() if entries is None}
        self.project.note_unread(sorted(unparsed.difference(self.guessed)))
        self.project.preload(path for path, entries in files.items() if entries)
        further: set[str] = set()
        for path, entries in sorted(files.items()):
            if self.framework.filled_by_importers and any(entry[0] == "router" for entry in entries or ()):
                further.update(self.project.importers(path))
            ids: dict[str, RouterId] = {}
            for entry in map(Declaration._make, entries or ()):
                if entry.kind == "cut":
                    self.project.note_cut(not_all_read(path, entry.name))
                    continue
                if entry.router not in ids:
                    ids[entry.router] = self._identify(path, entry.router)
                router = ids[entry.router]
                if entry.kind == "router":
                    self.declared[router] = entry._replace(path=entry.path and self._text(path, entry.path))
                    continue
                target = self._identify(path, entry.target) if entry.kind == "mount" else None
                self.contents.setdefault(router, []).append((path, entry, target))
                further.update((router[0], target[0] if target else path))
        return {path for path in further if path in self.project.snapshot.files}

    def _identify(self, path: str, name: str) -> RouterId:
        file, there = self.project.locate(path, name)
        return file, there or self.framework.default_router

    def _with_constants(self, path: str, text: str, depth: int = 0) -> str:
        """One that is set at run time counts as empty, or between two slashes as a parameter."""
        if TOO_LONG in text:
            self.project.note_cut(not_all_read(path, f"a path has over {MAX_ROUTE_PARTS} parts"))
            return ""
        parts = text.split(MARK)
        for index in range(1, len(parts), 2):
            file, name = self.project.locate(path, parts[index])
            constants = self.project.constants(file) if file else {}
            value = constants.get(name)
            if value is None and self.framework.has_settings_objects:
                value = constants.get(name.rpartition(".")[2])
            if value is not None and depth == MAX_CONSTANT_DEPTH:
                if value != text:  # `PREFIX = settings.PREFIX` leads to itself
                    self.project.note_cut(not_all_read(path, f"constants are over {depth} levels deep"))
                value = None
            if value is not None:
                parts[index] = self._text(file, value, depth + 1)
            elif parts[index - 1].endswith("/") and "".join(parts[index + 1 : index + 2]).startswith("/"):
                parts[index] = "{" + parts[index].rpartition(".")[2] + "}"
            else:
                parts[index] = ""
        return "".join(parts)[: 2 * MAX_ROUTE_CHARS]

    def routes(self) -> Iterator[Route]:
        mounted = {
            target
            for router, contents in self.contents.items()
            for _, _, target in contents
            if router in self.declared and target != router
        }
        for router in self.declared:
            if router not in mounted and self.framework.is_root(router[1]):
                yield from self._below(router, Position(), None, "")
        if self._left < 0:
            self.project.note_cut(TOO_MANY)

    def _below(self, router: RouterId, at: Position, prefix: str | None, namespace: str) -> Iterator[Route]:
        own = self.declared.get(router)
        if not own or router in at.above:
            return
        if len(at.above) > MAX_MOUNT_DEPTH:
            self.project.note_cut(f"Routers are nested too deep in {router[0]}.")
            return
        join_paths = self.framework.join_paths
        own_prefix = "" if prefix is not None and self.framework.mount_replaces_prefix else own.path
        at = Position(
            join_paths(join_paths(at.prefix, prefix or ""), own_prefix or ""),
            (*at.namespaces, *filter(None, [namespace or own.name])),
            at.layouts,
            (*at.above, router),
        )
        mounts = tuple(dict.fromkeys(file for file, _ in at.above))
        for file, entry, target in self.contents.get(router, ()):
            self._left -= 1
            if self._left < 0:
                return
            path = entry.path and self._text(file, entry.path)
            views = [self.project.locate(file, view, shallow=True) for view in entry.views]
            files = tuple(handler for handler, _ in views if handler)
            if target:
                yield from self._below(target, at._replace(layouts=files + at.layouts), path, entry.name)
            elif self.framework.routers_are_views and not self.declared.keys().isdisjoint(views):
                continue
            elif path or not entry.path:
                handler, symbol = views[0] if views and views[0][0] else (file, "")
                if not self.framework.views_are_methods:
                    symbol = symbol.removeprefix("default.").partition(".")[0]
                yield Route(
                    "/" + join_paths(at.prefix, path or "").lstrip("/"),
                    entry.method,
                    file,
                    entry.line,
                    tuple(dict.fromkeys((handler, *files, *at.layouts))),
                    entry.name and self.framework.name_separator.join((*at.namespaces, entry.name)),
                    symbol,
                    tuple(above for above in mounts if above != file),
                )
