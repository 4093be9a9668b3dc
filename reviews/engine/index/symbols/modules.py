"""Follows a name through imports and re-exports to the file that defines it."""

from collections.abc import Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.cuts import cuts
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.walk import breadth_first
from reviews.engine.languages.bindings import WHOLE, Import, Module, read_module
from reviews.engine.languages.module_names import is_index, module_name
from reviews.engine.languages.registry import grammar_of, language_of, language_or_plain
from reviews.engine.limits import MAX_REEXPORTS
from reviews.engine.paths import folder_of
from reviews.engine.ports import FactStore

if TYPE_CHECKING:
    from reviews.engine.index.graph import Graph

UNREADABLE = Module([], {}, [], {}, True)


class Found(NamedTuple):
    state: Literal["defined", "missing", "unknown"]  # unknown: another package, or names that are computed
    file: str
    name: str  # local and dotted; empty for the module itself
    trail: tuple[str, ...] = ()  # the files passed, the last included


def _read(path: str, text: str) -> tuple[Any, ...]:
    return tuple(read_module(path, text))


def sample_name(path: str) -> str:
    """A file name that is parsed as `path` is: facts are shared by all paths of one blob."""
    return "file.d.ts" if path.endswith(".d.ts") else "file." + path.rpartition(".")[2]


class Modules:
    def __init__(self, snapshot: Snapshot, store: FactStore, graph: "Graph") -> None:
        self.snapshot = snapshot
        self.store = store
        self.graph = graph
        self.loaded: dict[str, Module] = {}
        self.resolve = cache(graph.resolve)
        self.siblings = cache(self._siblings)
        self._module_files = cache(graph.module_files)
        self._imports: dict[str, dict[str, Import]] = {}
        self._exported: dict[str, tuple[set[str], bool]] = {}

    def load(self, paths: Iterable[str]) -> None:
        by_sample: dict[str, list[str]] = {}
        for path in paths:
            if path not in self.loaded:
                self.loaded[path] = UNREADABLE
                if grammar_of(path) and path in self.snapshot.files:
                    by_sample.setdefault(sample_name(path), []).append(path)
        for sample, group in by_sample.items():
            found = facts_per_blob(
                self.snapshot, self.store, f"names.{sample}", group, partial(_read, sample)
            )
            self.loaded.update((path, Module(*facts)) for path, facts in found.items())

    def __getitem__(self, path: str) -> Module:
        if path not in self.loaded:
            self.load([path])
        return self.loaded[path]

    def locate(self, path: str, name: str, shallow: bool = False, trail: tuple[str, ...] = ()) -> Found:
        """Where a dotted name that `path` uses is defined. "specifier#name" names another file's.

        A shallow search opens no file but a package's index, and so takes the name on trust.
        """
        specifier, direct, exported = name.rpartition("#")
        if direct:
            return self.imported(path, specifier, exported.split(".") if exported else [], shallow, trail)
        first, *rest = name.split(".")
        module = self[path]
        if path not in self._imports:
            self._imports[path] = {each[0]: each for each in reversed(module.imports)}
        if first in self._imports[path]:
            _, specifier, imported, _ = self._imports[path][first]
            return self.imported(
                path, specifier, rest if imported == WHOLE else [imported, *rest], shallow, trail
            )
        if (home := self._defining([path, *self.siblings(path)], [first, *rest])) != path:
            return Found("defined", home, name, (*trail, home))
        if first not in module.exports and language_or_plain(path).exports_imports:
            found = self._starred(path, [first, *rest], trail)
            if found.state == "defined":
                return found
        return Found("defined", path, name, trail)

    def imported(
        self, path: str, specifier: str, parts: list[str], shallow: bool = False, trail: tuple[str, ...] = ()
    ) -> Found:
        target, parts = self.module_of(path, specifier, parts)
        is_too_far = len(trail) > MAX_REEXPORTS
        if is_too_far and target and target not in trail:
            cuts(self.snapshot).add(f"A name of {trail[0]} was not followed past {MAX_REEXPORTS} re-exports.")
        if not target or is_too_far:
            return Found("unknown", "", "", trail)
        trail += (target,)
        if shallow and not is_index(target):
            return Found("defined", target, ".".join(parts), trail)
        module = self[target]
        if parts[:1] == ["default"] and parts[1:] and parts[1] in module.exports:
            parts = parts[1:]
        if not parts:
            if not language_or_plain(target).has_default_export or "default" not in module.exports:
                return Found("defined", target, "", trail)
            parts = ["default"]
        if parts[0] in module.exports:
            return self.locate(target, ".".join([module.exports[parts[0]], *parts[1:]]), shallow, trail)
        return self._starred(target, parts, trail)

    def module_of(self, path: str, specifier: str, parts: list[str]) -> tuple[str | None, list[str]]:
        """The imported file and the names left over: a name may be a module of the package."""
        for length in range(len(parts), 0, -1) if language_or_plain(path).has_dotted_modules else ():
            module = specifier + ("" if specifier.endswith(".") else ".") + ".".join(parts[:length])
            target = self.resolve(path, module)
            if target and module_name(target) == parts[length - 1]:
                return target, parts[length:]
        files = self._module_files(path, specifier)
        return self._defining(files, parts) if files else None, parts

    def _defining(self, files: list[str], parts: list[str]) -> str:
        """Of one module's files, the one with this name, or else the first. A method may stand apart."""
        if len(files) == 1 or not language_or_plain(files[0]).shares_folder:
            return files[0]
        self.load(files)
        names = (".".join(parts[:length]) for length in (2, 1))
        return next((file for name in names for file in files if name in self[file].exports), files[0])

    def exported(self, path: str) -> tuple[set[str], bool]:
        """The names that a file gives, its stars' included, and whether there may be more."""
        if path not in self._exported:
            files = list(breadth_first([path], self._star_targets))
            is_open = any(
                self[file].is_open or not all(self.resolve(file, star) for star in self[file].stars)
                for file in files
            )
            starred = {name for file in files[1:] for name in self[file].exports} - {"default"}
            self._exported[path] = starred.union(self[path].exports), is_open
        return self._exported[path]

    def _siblings(self, path: str) -> list[str]:
        """The other files that make up one module with it."""
        language, folder = language_of(path), folder_of(path)
        nearby = self.snapshot.under(folder) if language and language.shares_folder else ()
        return [
            each
            for each in nearby
            if each != path and (folder_of(each), language_of(each)) == (folder, language)
        ]

    def _star_targets(self, path: str) -> list[str]:
        targets = [
            *filter(None, (self.resolve(path, star) for star in self[path].stars)),
            *self.siblings(path),
        ]
        self.load(targets)
        return targets

    def _starred(self, path: str, parts: list[str], trail: tuple[str, ...]) -> Found:
        names, is_open = self.exported(path)
        for sibling in self.siblings(path):
            if parts[0] in self[sibling].exports:
                return Found("defined", sibling, ".".join(parts), (*trail, sibling))
        for star in self[path].stars if parts[0] in names else ():
            target = self.resolve(path, star)
            if target and target not in trail and parts[0] in self.exported(target)[0]:
                return self.imported(path, star, parts, trail=trail)
        is_sure = not is_open and parts[0] not in names
        return Found("missing" if is_sure else "unknown", path, ".".join(parts), trail)
