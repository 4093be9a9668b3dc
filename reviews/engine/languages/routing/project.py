"""What a framework's module is given, and the pieces that all of them need."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import has_test_name
from reviews.engine.index.cuts import cuts
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.limits import MAX_ROUTE_CHARS, MAX_ROUTES
from reviews.engine.paths import folders_above
from reviews.engine.ports import FactStore
from reviews.engine.wording import listing

if TYPE_CHECKING:
    from reviews.engine.index.graph import Graph

T = TypeVar("T")
TOO_MANY = f"Reading routes stopped at {MAX_ROUTES:,}."
SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
NEVER_SERVED = {"node_modules", "site-packages", ".next", "__tests__", "__mocks__", "__fixtures__"}
NEVER_RUN = r"[._-](?:stories|d)\.[cm]?[jt]sx?$"
# These can also be the segments of a URL, so they count only above a folder of routes.
TEST_FOLDER = r"tests?(?:[_-]\w+)?|spec|e2e|cypress|playwright|fixtures|mocks|vendor|dist"
ROUTING_NAME = r"(?:^|/)(?:route(?:s|rs?)/|(?:server|[aA]pp)\.\w+$)|(?:[rR]oute[sr]|[.-]route)\.\w+$"


class Project:
    def __init__(self, snapshot: Snapshot, store: FactStore, graph: "Graph") -> None:
        self.snapshot = snapshot
        self.store = store
        self.graph = graph
        self.files = snapshot.files
        self.modules = Modules(snapshot, store, graph)
        self.read: set[str] = set()

    def facts(self, kind: str, paths: Iterable[str], extract: Callable[[str], T]) -> dict[str, T]:
        wanted = sorted(paths)
        self.read.update(wanted)
        found = facts_per_blob(self.snapshot, self.store, f"routes.{kind}", wanted, extract) if wanted else {}
        self.note_unread([path for path in wanted if path not in found])
        return found

    def note_cut(self, cause: str) -> None:
        cuts(self.snapshot).add(f"{cause} Tests that visit routes may be missing.")

    def note_unread(self, paths: list[str]) -> None:
        if paths:
            self.note_cut(f"Routes were not read from {listing(paths)}: too large, or not in this clone.")

    def containing(self, text: str) -> list[str]:
        return [path for path in self.files if text in path]

    def users_of(self, *packages: str) -> list[str]:
        return [path for package in packages for path in self.graph.users_of(package)]

    @cached_property
    def named_for_routing(self) -> list[str]:
        """Scripts that may be handed a router, and so need not import the framework."""
        paths = [path for path in self.files if "oute" in path or "server." in path or "pp." in path]
        paths = [path for path in paths if "/route." not in path]
        return [path for path in paths if path.endswith(SCRIPTS) and re.search(ROUTING_NAME, path)]

    def existing(self, stem: str, endings: Iterable[str] = SCRIPTS) -> list[str]:
        return [stem + ending for ending in endings if stem + ending in self.files]

    @cached_property
    def manifests(self) -> dict[str, list[str]]:
        """Each package's folder, with a closing slash, and the names that it depends on."""
        paths = [path for path in self.containing("package.json") if f"/{path}".endswith("/package.json")]
        found = self.facts("manifest", filter(is_application_code, paths), _quoted_keys)
        return {path.removesuffix("package.json"): names for path, names in found.items()}

    def package_of(self, path: str) -> str | None:
        """The folder of the nearest package.json."""
        return next((folder for folder in folders_above(path) if folder in self.manifests), None)

    def dependencies(self, path: str) -> list[str] | None:
        folder = self.package_of(path)
        return None if folder is None else self.manifests[folder]


def _quoted_keys(text: str) -> list[str]:
    return re.findall(r'"([^"\n]++)"\s*+:\s*+"', text)


def may_be_served(path: str) -> bool:
    *folders, name = path.split("/")
    return NEVER_SERVED.isdisjoint(folders) and not has_test_name(name) and not re.search(NEVER_RUN, name)


def is_application_code(path: str) -> bool:
    return may_be_served(path) and not any(map(_is_test_folder, path.split("/")[:-1]))


@lru_cache(maxsize=4096)
def _is_test_folder(name: str) -> bool:
    return re.fullmatch(TEST_FOLDER, name) is not None


def join(*parts: str) -> str:
    """One slash between parts and one in front. A closing slash is the last part's to give."""
    path = "/" + re.sub(r"//+", "/", "/".join(filter(None, parts))).lstrip("/")
    return path[: 2 * MAX_ROUTE_CHARS]  # a route that is this long is left out in the end
