"""Joins routers that are declared in one file, filled in another and mounted in a third."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any, Literal, NamedTuple

from reviews.engine.index.symbols.modules import sample_name
from reviews.engine.languages.nodes import MARK
from reviews.engine.languages.routing.project import TOO_MANY, Project, is_application_code, join
from reviews.engine.languages.routing.route import Route
from reviews.engine.limits import MAX_MOUNT_DEPTH, MAX_PARSED_CHARS, MAX_ROUTE_CHARS, MAX_ROUTES

MAX_CONSTANT_DEPTH = 4


class Entry(NamedTuple):
    """What one file says of a router. Names are as that file spells them."""

    kind: Literal["router", "route", "mount"]
    router: str
    path: str | None  # a router's or a mount's prefix; None when it gives none
    line: int
    target: str = ""  # the router that is mounted
    views: tuple[str, ...] = ()  # a route's view, then its middleware; a mount's layout
    method: str = ""
    name: str = ""  # a route's name; a router's or a mount's namespace


Place = tuple[str, str]  # a router's file and its name there
Reader = Callable[[str, str], Iterable[Entry]]


class Dialect(NamedTuple):
    name: str
    read: Reader
    glue: Callable[[str, str], str] = join
    name_separator: str = "."
    mount_replaces_prefix: bool = False
    default_router: str = ""  # the one that is meant when a whole module is mounted
    filled_by_importers: bool = False
    is_root: Callable[[str], bool] = lambda name: True


class Position(NamedTuple):
    prefix: str = ""
    namespaces: tuple[str, ...] = ()
    layouts: tuple[str, ...] = ()
    above: tuple[Place, ...] = ()


def _entries(read: Reader, path: str, text: str) -> list[tuple[Any, ...]] | None:
    """None for a file that is too large or too deeply nested to read."""
    try:
        return [tuple(entry) for entry in read(path, text)] if len(text) <= MAX_PARSED_CHARS else None
    except RecursionError:
        return None


class Routers:
    def __init__(self, project: Project, dialect: Dialect, paths: Iterable[str]) -> None:
        self.project = project
        self.modules = project.modules
        self.dialect = dialect
        self.declared: dict[Place, Entry] = {}
        self.contents: dict[Place, list[tuple[str, Entry, Place | None]]] = {}
        self._left = 2 * MAX_ROUTES  # mounts count too
        self._text = cache(self._with_constants)
        seen: set[str] = set()
        pending = set(paths)
        while pending := set(filter(is_application_code, pending - seen)):
            seen |= pending
            pending = self._read(pending)

    def _read(self, paths: set[str]) -> set[str]:
        """Returns the files that these lead to."""
        by_sample: dict[str, list[str]] = {}
        for path in paths:
            by_sample.setdefault(sample_name(path), []).append(path)
        files: dict[str, list[tuple[Any, ...]] | None] = {}
        for sample, group in by_sample.items():
            read = partial(_entries, self.dialect.read, sample)
            files |= self.project.facts(f"{self.dialect.name}.{sample}", group, read)
        # A huge script that is only named like a router, such as app.js, is a bundle.
        unparsed = {path for path, entries in files.items() if entries is None}
        self.project.note_unread(
            sorted(unparsed.difference(self.project.named_for_routing if unparsed else ()))
        )
        self.modules.load(path for path, entries in files.items() if entries)
        further: set[str] = set()
        for path, entries in sorted(files.items()):
            if self.dialect.filled_by_importers and any(entry[0] == "router" for entry in entries or ()):
                further.update(self.project.graph.importers(path))
            places: dict[str, Place] = {}
            for entry in map(Entry._make, entries or ()):
                if entry.router not in places:
                    places[entry.router] = self._place(path, entry.router)
                place = places[entry.router]
                if entry.kind == "router":
                    self.declared[place] = entry._replace(path=entry.path and self._text(path, entry.path))
                    continue
                target = self._place(path, entry.target) if entry.kind == "mount" else None
                self.contents.setdefault(place, []).append((path, entry, target))
                further.update((place[0], target[0] if target else path))
        return {path for path in further if path in self.project.files}

    def _place(self, path: str, name: str) -> Place:
        found = self.modules.locate(path, name)
        return found.file, found.name or self.dialect.default_router

    def _with_constants(self, path: str, text: str, depth: int = 0) -> str:
        """One that is set at run time counts as empty, or between two slashes as a parameter."""
        parts = text.split(MARK)
        for index in range(1, len(parts), 2):
            found = self.modules.locate(path, parts[index])
            constants = self.modules[found.file].constants if found.file else {}
            value = constants.get(found.name)
            if value is None and found.file.endswith(".py"):
                value = constants.get(found.name.rpartition(".")[2])
            if value is not None and depth < MAX_CONSTANT_DEPTH:
                parts[index] = self._text(found.file, value, depth + 1)
            elif parts[index - 1].endswith("/") and "".join(parts[index + 1 : index + 2]).startswith("/"):
                parts[index] = "{" + parts[index].rpartition(".")[2] + "}"
            else:
                parts[index] = ""
        return "".join(parts)[: 2 * MAX_ROUTE_CHARS]

    def routes(self) -> Iterator[Route]:
        mounted = {
            target
            for place, contents in self.contents.items()
            for _, _, target in contents
            if place in self.declared and target != place
        }
        for place in self.declared:
            if place not in mounted and self.dialect.is_root(place[1]):
                yield from self._below(place, Position(), None, "")
        if self._left < 0:
            self.project.note_cut(TOO_MANY)

    def _below(self, place: Place, at: Position, prefix: str | None, namespace: str) -> Iterator[Route]:
        own = self.declared.get(place)
        if not own or place in at.above:
            return
        if len(at.above) > MAX_MOUNT_DEPTH:
            self.project.note_cut(f"Routers are nested too deep in {place[0]}.")
            return
        glue = self.dialect.glue
        own_prefix = "" if prefix is not None and self.dialect.mount_replaces_prefix else own.path
        at = Position(
            glue(glue(at.prefix, prefix or ""), own_prefix or ""),
            (*at.namespaces, *filter(None, [namespace or own.name])),
            at.layouts,
            (*at.above, place),
        )
        mounts = tuple(dict.fromkeys(file for file, _ in at.above))
        for file, entry, target in self.contents.get(place, ()):
            self._left -= 1
            if self._left < 0:
                return
            path = entry.path and self._text(file, entry.path)
            views = [self.modules.locate(file, view, shallow=True) for view in entry.views]
            files = tuple(view.file for view in views if view.file)
            if target:
                yield from self._below(target, at._replace(layouts=files + at.layouts), path, entry.name)
            elif path or not entry.path:
                first = views[0] if views and views[0].file else None
                yield Route(
                    "/" + glue(at.prefix, path or "").lstrip("/"),
                    entry.method,
                    file,
                    entry.line,
                    tuple(dict.fromkeys((first.file if first else file, *files, *at.layouts))),
                    entry.name and self.dialect.name_separator.join((*at.namespaces, entry.name)),
                    first.name.removeprefix("default.").partition(".")[0] if first else "",
                    tuple(above for above in mounts if above != file),
                )


def join_without_closing_slash(prefix: str, path: str) -> str:
    return join(prefix, path).rstrip("/")
