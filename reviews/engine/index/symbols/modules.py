"""Follows a name through imports and re-exports to the file that defines it."""

from collections.abc import Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.cuts import cuts
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.symbols.records import WHOLE, Import, Module
from reviews.engine.languages.registry import grammar_of
from reviews.engine.ports import FactStore

if TYPE_CHECKING:
    from reviews.engine.index.graph import Graph

MAX_REEXPORTS = 12
UNREADABLE = Module([], {}, [], {}, True)


class Found(NamedTuple):
    state: Literal["defined", "missing", "unknown"]  # unknown: another package, or names that are computed
    file: str
    name: str  # local and dotted; empty for the module itself
    trail: tuple[str, ...] = ()  # the files passed, the last included


def _read(path: str, text: str) -> tuple[Any, ...]:
    from reviews.engine.languages.javascript import definitions as script
    from reviews.engine.languages.python import definitions as python

    return tuple((python if grammar_of(path) == "python" else script).read_module(path, text))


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
        self._imports: dict[str, dict[str, Import]] = {}
        self._given: dict[str, tuple[set[str], bool]] = {}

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
        if path.endswith(".py") and first not in module.exports and module.stars:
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
        is_python = target.endswith(".py")
        if shallow and not target.rpartition("/")[2].startswith(("__init__.", "index.")):
            return Found("defined", target, ".".join(parts), trail)
        module = self[target]
        if parts[:1] == ["default"] and parts[1:] and parts[1] in module.exports:
            parts = parts[1:]
        if not parts:
            if is_python or "default" not in module.exports:
                return Found("defined", target, "", trail)
            parts = ["default"]
        if parts[0] in module.exports:
            return self.locate(target, ".".join([module.exports[parts[0]], *parts[1:]]), shallow, trail)
        return self._starred(target, parts, trail)

    def module_of(self, path: str, specifier: str, parts: list[str]) -> tuple[str | None, list[str]]:
        """The imported file and the names left over: in Python, a name may be a module of the package."""
        for length in range(len(parts), 0, -1) if path.endswith(".py") else ():
            module = specifier + ("" if specifier.endswith(".") else ".") + ".".join(parts[:length])
            target = self.resolve(path, module)
            if target and f"/{target}".endswith(
                (f"/{parts[length - 1]}.py", f"/{parts[length - 1]}/__init__.py")
            ):
                return target, parts[length:]
        return self.resolve(path, specifier), parts

    def given(self, path: str) -> tuple[set[str], bool]:
        """The names that a file gives, its stars' included, and whether there may be more."""
        if path not in self._given:
            files, seen, is_open = [path], {path}, False
            for file in files:
                targets = [self.resolve(file, star) for star in self[file].stars]
                is_open |= self[file].is_open or None in targets
                fresh = [target for target in dict.fromkeys(targets) if target and target not in seen]
                files += fresh
                seen.update(fresh)
                self.load(fresh)
            starred = {name for file in files[1:] for name in self[file].exports} - {"default"}
            self._given[path] = starred.union(self[path].exports), is_open
        return self._given[path]

    def _starred(self, path: str, parts: list[str], trail: tuple[str, ...]) -> Found:
        names, is_open = self.given(path)
        for star in self[path].stars if parts[0] in names else ():
            target = self.resolve(path, star)
            if target and target not in trail and parts[0] in self.given(target)[0]:
                return self.imported(path, star, parts, trail=trail)
        is_sure = not is_open and parts[0] not in names
        return Found("missing" if is_sure else "unknown", path, ".".join(parts), trail)
