"""From a module's name to its file."""

import re
from collections.abc import Iterable
from functools import cached_property

from reviews.engine.change import ChangedPath
from reviews.engine.languages.python.imports import DOTTED, scan_python, scan_requirements
from reviews.engine.languages.references import PACKAGE, UNRESOLVED
from reviews.engine.languages.resolver import Links, Resolution, Resolver, Scanner
from reviews.engine.paths import all_folders, folder_of, folders_above, name_of

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
# Django loads these for an app without any import, and they change how its models behave.
BESIDE_MODELS = r"(.*/)?(?:(?:migrations|signals)/[^/]+|apps|signals|receivers)\.py"
WORD = "word:"  # marks the first part of a dotted string
MOST_NAME_PARTS = 30  # no module lies deeper


class PythonResolver(Resolver):
    candidates = ("/__init__.py", ".py")

    @staticmethod
    def scanner(path: str) -> Scanner | None:
        if "requirements" in path and path.endswith((".txt", ".in")) and "templates/" not in path:
            return scan_requirements
        return scan_python if path.endswith(".py") else None

    @staticmethod
    def stale_marks(moved: list[str], before: dict[str, str], after: dict[str, str]) -> list[str] | None:
        """Those of importers for whom a top-level module or package may have come or gone."""
        if any(path.endswith((*PROJECT_FILES, "__init__.py")) for path in moved):
            return None
        modules = [path.removesuffix(".py") for path in moved if path.endswith(".py")]
        folders = _python_folders(before) ^ _python_folders(after) if modules else ()
        names = [name_of(path.rstrip("/")) for path in (*modules, *folders)]
        return [prefix + name for name in names for prefix in (PACKAGE, WORD)]

    def scope(self, folder: str) -> tuple[str, ...]:
        """The folders above that are no package. `sys.path` may hold these, and then any project's."""
        if folder not in self._scopes:
            above = folders_above(folder)
            self._scopes[folder] = tuple(
                up for up in above if not up or f"{up}__init__.py" not in self.tree.files
            )
        return self._scopes[folder]

    def resolve(self, kind: str, folder: str, specifier: str) -> Resolution:
        """A specifier is "module" or "module:name"."""
        if kind == DOTTED:
            return Resolution(self._dotted(folder, specifier))
        module, _, name = specifier.partition(":")
        inner = f"{module.removesuffix('.')}.{name}" if name else module
        if name and (found := self.module_files(folder, inner)):
            return Resolution(found, is_module=True)
        found = self.module_files(folder, module)
        if not found and (module.startswith(".") or self._is_own(folder, module.partition(".")[0])):
            self.tree.marks.append(UNRESOLVED + inner)
        return Resolution(found)

    def module_files(self, folder: str, specifier: str) -> list[str]:
        path = specifier.lstrip(".").replace(".", "/")
        dots = len(specifier) - len(path)
        homes = (
            folders_above(folder)[dots - 1 : dots] if dots else self._homes(folder, path.partition("/")[0])
        )
        for home in homes:
            if found := self.tree.find((home + path).rstrip("/"), self.candidates[: 2 if path else 1]):
                return [found]
        return []

    def implied_users(self, changed: ChangedPath, graph: Links) -> Iterable[str]:
        under = self.tree.snapshot.under
        if name_of(changed.path) == "__init__.py":
            # Python runs it before any module of the package.
            return [path for path in under(folder_of(changed.path)) if path.endswith(".py")]
        app = re.fullmatch(BESIDE_MODELS, changed.path)
        return under(f"{app[1] or ''}models.py") + under(f"{app[1] or ''}models/") if app else ()

    def _dotted(self, folder: str, name: str) -> list[str]:
        """The module in a string such as "shop.views.Cart.add". One word alone is too often just a word."""
        if not self._homes(folder, name.partition(".")[0], marked_as=WORD):
            return []
        name = ".".join(name.split(".")[:MOST_NAME_PARTS])
        while "." in name:
            if found := self.module_files(folder, name):
                return found
            name = name.rpartition(".")[0]
        return []

    def _is_own(self, folder: str, top: str) -> bool:
        return any(f"{home}{top}/__init__.py" in self.tree.files for home in self._homes(folder, top))

    def _homes(self, folder: str, top: str, marked_as: str = PACKAGE) -> list[str]:
        """The folders that may hold this top-level name, the likeliest first."""
        self.tree.marks.append(marked_as + top)
        if not (holders := self._holders.get(top)):
            return []
        roots = [root for root in self.scope(folder) if root in holders]
        return [*roots, *sorted(self._project_roots.intersection(holders).difference(roots))]

    @cached_property
    def _scopes(self) -> dict[str, tuple[str, ...]]:
        return {}

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """The folders that hold a module or a folder of Python by each name."""
        holders: dict[str, set[str]] = {}
        modules = [path[:-3] for path in self.tree.files if path.endswith(".py")]
        for path in (*modules, *(folder[:-1] for folder in all_folders(modules) if folder)):
            above, slash, name = path.rpartition("/")
            holders.setdefault(name, set()).add(above + slash)
        return holders

    @cached_property
    def _project_roots(self) -> set[str]:
        projects = ["", *(folder_of(path) for path in self.tree.files if path.endswith(PROJECT_FILES))]
        return {project + source for project in projects for source in ("", "src/")}


def _python_folders(files: dict[str, str]) -> set[str]:
    return all_folders(path for path in files if path.endswith(".py"))
