"""From a module's name to its file."""

from functools import cached_property

from reviews.engine.languages.references import PACKAGE, UNRESOLVED
from reviews.engine.languages.tree import PYTHON_CANDIDATES, Tree
from reviews.engine.paths import all_folders, folder_of, folders_above

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
MOST_NAME_PARTS = 30  # no module lies deeper


class PythonResolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: dict[str, tuple[str, ...]] = {}
        self._homes: dict[tuple[tuple[str, ...], str], list[str]] = {}

    def roots(self, folder: str) -> tuple[str, ...]:
        """The folders above that are no package. `sys.path` may hold these, and then any project's."""
        if folder not in self._roots:
            files = self._tree.files
            above = folders_above(folder)
            self._roots[folder] = tuple(up for up in above if not up or f"{up}__init__.py" not in files)
        return self._roots[folder]

    def module(self, folder: str, name: str) -> str | None:
        """Exactly this module."""
        path = name.lstrip(".").replace(".", "/")
        if dots := len(name) - len(path):
            homes = folders_above(folder)[dots - 1 : dots]
            if not path:
                return self._tree.find(homes[0][:-1], PYTHON_CANDIDATES[:1]) if homes else None
        else:
            homes = self._homes_of(folder, path.partition("/")[0])
        found = (self._tree.find(home + path, PYTHON_CANDIDATES) for home in homes)
        return next(filter(None, found), None)

    def imported(self, folder: str, specifier: str) -> tuple[str | None, bool]:
        """The file for "module" or "module:name", and whether the name is itself that module."""
        module, _, name = specifier.partition(":")
        if name and (found := self.module(folder, f"{module.removesuffix('.')}.{name}")):
            return found, True
        found = self.module(folder, module)
        if not found and (module.startswith(".") or self._is_own(folder, module.partition(".")[0])):
            self._tree.marks.append(UNRESOLVED + (f"{module.removesuffix('.')}.{name}" if name else module))
        return found, False

    def dotted(self, folder: str, name: str) -> str | None:
        """The module in a string such as "shop.views.Cart.add". One word alone is too often just a word."""
        if not self._homes_of(folder, name.partition(".")[0], marked_as="word:"):
            return None
        name = ".".join(name.split(".")[:MOST_NAME_PARTS])
        while "." in name:
            if found := self.module(folder, name):
                return found
            name = name.rpartition(".")[0]
        return None

    def _is_own(self, folder: str, top: str) -> bool:
        return any(f"{home}{top}/__init__.py" in self._tree.files for home in self._homes_of(folder, top))

    def _homes_of(self, folder: str, top: str, marked_as: str = PACKAGE) -> list[str]:
        self._tree.marks.append(marked_as + top)
        key = (self.roots(folder), top)
        if key not in self._homes:
            holders = self._holders.get(top, set())
            roots = [root for root in key[0] if root in holders]
            self._homes[key] = [*roots, *sorted(self._project_roots.intersection(holders).difference(roots))]
        return self._homes[key]

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """The folders that hold a module or a folder of Python by each name."""
        holders: dict[str, set[str]] = {}
        modules = [path[:-3] for path in self._tree.files if path.endswith(".py")]
        for path in (*modules, *(folder[:-1] for folder in all_folders(modules) if folder)):
            above, slash, name = path.rpartition("/")
            holders.setdefault(name, set()).add(above + slash)
        return holders

    @cached_property
    def _project_roots(self) -> set[str]:
        projects = ["", *(folder_of(path) for path in self._tree.files if path.endswith(PROJECT_FILES))]
        return {project + source for project in projects for source in ("", "src/")}


def python_folders(files: dict[str, str]) -> set[str]:
    return all_folders(path for path in files if path.endswith(".py"))


def moves_roots(path: str) -> bool:
    """Whether this file's coming or going can change how any import is resolved."""
    return path.endswith((*PROJECT_FILES, "__init__.py"))


def top_level_marks(moved: list[str], before: dict[str, str], after: dict[str, str]) -> list[str]:
    """The marks of importers for whom a top-level module or package may have come or gone."""
    modules = [path.removesuffix(".py") for path in moved if path.endswith(".py")]
    folders = python_folders(before) ^ python_folders(after) if modules else ()
    names = [path.rstrip("/").rpartition("/")[2] for path in (*modules, *folders)]
    return [prefix + name for name in names for prefix in (PACKAGE, "word:")]
