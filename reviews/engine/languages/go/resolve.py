"""From an import path to the files of its folder."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from reviews.engine.change import ChangedPath
from reviews.engine.languages.go import imports
from reviews.engine.languages.references import PACKAGE, UNRESOLVED
from reviews.engine.languages.resolver import ConfigReader, Links, Resolution, Resolver, Scanner
from reviews.engine.paths import folder_of, folders_above, join, name_of

MANIFESTS = ("go.work", "go.mod")  # the first overrides the second
TEST = "_test.go"
NOT_BUILT = r"(?:^|/)(?:vendor/.*\..*/|[_.][^/]*$)"  # copies of other modules, and what the go tool ignores


class GoResolver(Resolver):
    relative_kinds = (imports.EMBED, imports.TEST_HELPERS)

    @staticmethod
    def scanner(path: str) -> Scanner | None:
        if not path.endswith(".go") or re.search(NOT_BUILT, path):
            return None
        return imports.scan_test if path.endswith(TEST) else imports.scan_source

    @staticmethod
    def config_reader(path: str) -> ConfigReader | None:
        if path.endswith(TEST):
            return imports.read_test_helpers
        return imports.read_manifest if path.endswith(MANIFESTS) and name_of(path) in MANIFESTS else None

    def scope(self, folder: str) -> tuple[str, ...]:
        """The manifests above it, the one that counts most first."""
        paths = (up + name for name in MANIFESTS for up in folders_above(folder))
        return tuple(path for path in paths if path in self.configs)

    def resolve(self, kind: str, folder: str, specifier: str) -> Resolution:
        if kind == imports.EMBED:
            return Resolution(self._embedded(folder, specifier))
        if kind == imports.TEST_HELPERS:
            seen = (specifier, specifier.removesuffix("_test"))
            tests = self._files_in(folder, TEST)
            return Resolution([path for path in tests if self.configs[path].get("package") in seen])
        home = _as_folder(folder, specifier) if specifier[0] == "." else self._folder_of(folder, specifier)
        if home is None:
            self.tree.marks.append(PACKAGE + specifier)
            return Resolution([])
        files = [path for path in self._files_in(home, ".go") if not path.endswith(TEST)]
        if not files and specifier != ".":
            self.tree.marks.append(UNRESOLVED + specifier)
        return Resolution(files)

    def implied_users(self, changed: ChangedPath, graph: Links) -> Iterable[str]:
        """An embedded file is part of the package, also if it is a catalogue that only gained messages."""
        users = () if changed.path.endswith(".go") else graph.importers(changed.path)
        return [path for path in users if path.endswith(".go")]

    def _folder_of(self, importer: str, specifier: str) -> str | None:
        """By the longest module path that fits. None for a package from outside the repository."""
        known = [*map(self._named_by, self.scope(importer)), self._modules]
        for module in folders_above(f"{specifier}/")[:-1]:
            for folders in known:
                if (home := folders.get(module[:-1])) is not None:
                    return _as_folder(home, specifier[len(module) :])
        return None

    def _named_by(self, manifest: str) -> dict[str, str]:
        """The folder of its own module, and of each that it replaces."""
        config, home = self.configs[manifest], folder_of(manifest)
        replaced = {path: _as_folder(home, way) for path, way in config.get("replaced", {}).items()}
        return replaced | {config.get("own", ""): home}

    @cached_property
    def _modules(self) -> dict[str, str]:
        """Every module of the repository, since a workspace that joins them is often not committed."""
        outermost_last = sorted(self.configs, key=lambda path: (-len(path), path))
        return {own: folder_of(path) for path in outermost_last if (own := self.configs[path].get("own"))}

    def _files_in(self, folder: str, ending: str) -> list[str]:
        below = self.tree.under(folder, ending)
        return [path for path in below if folder_of(path) == folder and self.scanner(path)]

    def _embedded(self, folder: str, pattern: str) -> list[str]:
        """A folder that matches gives all below it, but for hidden files unless "all:" asks for them."""
        steps = pattern.removeprefix("all:").replace("[^", "[!").split("/")

        def is_embedded(names: list[str]) -> bool:
            is_hidden = any(name[0] in "._" for name in names[len(steps) :])
            fits = len(names) >= len(steps) and all(map(fnmatchcase, names, steps))
            return fits and (pattern.startswith("all:") or not is_hidden)

        likely = self.tree.under(folder + re.split(r"[*?\[]", "/".join(steps))[0], "")
        return [path for path in likely if is_embedded(path[len(folder) :].split("/"))]


def _as_folder(start: str, way: str) -> str:
    return folder_of(join(start, f"{way}/_"))
