"""Where the runners' own settings and the usual names of tests disagree."""

import re
from collections.abc import Callable, Iterator

from reviews.engine.change import Snapshot
from reviews.engine.deadline import UndecidedError, is_overdue
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_regex
from reviews.engine.index.classes import INVENTORY_ENDINGS, classify, is_spec
from reviews.engine.index.inventory.read import Claims
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.javascript import runner_configs as patterns
from reviews.engine.languages.javascript.runner_configs import Patterns, Stated
from reviews.engine.paths import as_folder, folder_of, folders_above, join, name_of
from reviews.engine.ports import FactStore
from reviews.engine.stale_tests.fitting import pattern_finds

# How a config's name starts, its reader, and the kind of tests that it speaks of.
READERS: dict[str, tuple[Callable[[str], Stated], str]] = {
    "jest": (patterns.read_jest, "unit"),
    "package": (patterns.read_package, "unit"),
    "vitest": (patterns.read_vitest, "unit"),
    "vite": (patterns.read_vite, "unit"),
    "playwright": (patterns.read_playwright, "browser"),
    "": (patterns.read_pytest, "python"),
}
# Another name, such as e2e_test_cart.py, is a sign that the file is run in some other way.
RUNNERS_DEFAULT = r"\.(?:test|spec)\.\w+$|(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"
PROJECT_FILES = {"python": ("pyproject.toml", "setup.py", "manage.py"), "": ("package.json",)}
EXTGLOB = r"([?*+@]?)\(([^()]*)\)|\[(\w+)\]"


def find_claims(snapshot: Snapshot, store: FactStore, configs: list[str]) -> Claims:
    added: dict[str, bool] = {}
    claimed: set[str] = set()
    is_known: dict[tuple[str, str], bool] = {}  # for a folder and a kind
    for folder, kind, stated in _stated(snapshot, store, configs):
        is_known[folder, kind] = is_known.get((folder, kind), True) and bool(stated.globs or stated.regexes)
        try:
            fits = _matcher(folder, stated)
            for path in _candidates(snapshot, folder, kind, stated):
                if is_overdue():
                    return added, {}
                if fits(path):
                    claimed.add(path)
                    if not is_spec(path) and not added.get(path):
                        added[path] = not fits(f"{folder_of(path)}module{path[path.rfind('.') :]}")
        except (InputError, UndecidedError):
            is_known[folder, kind] = False
    return added, _left_out(snapshot.files, claimed, is_known)


def _stated(snapshot: Snapshot, store: FactStore, configs: list[str]) -> Iterator[tuple[str, str, Patterns]]:
    groups: dict[str, list[str]] = {}
    for path in configs:
        groups.setdefault(next(filter(name_of(path).startswith, READERS)), []).append(path)
    for start, paths in groups.items():
        read, kind = READERS[start]
        found = facts_per_blob(snapshot, store, read.__name__, paths, read)
        for path in paths:
            yield from (
                (folder_of(path), kind, Patterns(*each)) for each in found.get(path, patterns.UNKNOWN)
            )


def _candidates(snapshot: Snapshot, folder: str, kind: str, stated: Patterns) -> Iterator[str]:
    starts = {as_folder(join(folder, re.split(r"[^/]*[*?{[]", each)[0])) for each in stated.folders}
    for path in (path for start in sorted(starts) for path in snapshot.under(start)):
        is_code = path.endswith(INVENTORY_ENDINGS) and path.endswith(".py") == (kind == "python")
        if (
            is_code
            and "node_modules/" not in path
            and not path.endswith(("__init__.py", "conftest.py", ".d.ts"))
        ):
            yield path


def _matcher(folder: str, stated: Patterns) -> Callable[[str], bool]:
    homes = [join(folder, each) for each in stated.folders]

    def either(globs: list[str]) -> Callable[[str], object]:
        paths = (join(as_folder(home), _with_braces(glob)) for home in homes for glob in globs)
        return re.compile("|".join(glob_regex(f"./{path}", False) for path in paths) or "(?!)").fullmatch

    wanted = either([glob for glob in stated.globs if not glob.startswith("!")])
    unwanted = either([glob[1:] for glob in stated.globs if glob.startswith("!")])
    return lambda path: (
        bool(path in homes or wanted(path) or any(pattern_finds(each, f"/{path}") for each in stated.regexes))
        and not unwanted(path)
    )


def _with_braces(glob: str) -> str:
    """`?(x)`, `+(spec|test)` and `[jt]`, in the spelling of our own globs."""

    def braces(found: re.Match[str]) -> str:
        choices = list(found[3]) if found[3] else found[2].split("|")
        choices += [""] if found[1] in ("?", "*") else []
        return "{" + ",".join(choices) + "}" if choices[1:] else choices[0] if found[1] != "" else found[0]

    return re.sub(EXTGLOB, braces, glob)


def _left_out(
    files: dict[str, str], claimed: set[str], is_known: dict[tuple[str, str], bool]
) -> dict[str, list[str]]:
    """A folder of tests in which no config claims any is run in some other way, so it stays."""
    in_use = set(map(folder_of, claimed))
    left_out: dict[str, list[str]] = {}
    for path in filter(re.compile(RUNNERS_DEFAULT).search, files) if any(is_known.values()) else ():
        folder = folder_of(path)
        if path not in claimed and (folder in in_use or classify(f"{folder}module") != "test"):
            for kind in ("python",) if path.endswith(".py") else ("unit", "browser"):
                names = PROJECT_FILES.get(kind, PROJECT_FILES[""])
                for up in folders_above(path):
                    if is_known.get((up, kind)):
                        left_out.setdefault(path, []).append(kind)
                    if (up, kind) in is_known or any(up + name in files for name in names):
                        break
    return left_out
