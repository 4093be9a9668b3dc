"""Which areas one changed file belongs to. The sources are tried from the most to the least trusted."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from reviews.engine.areas import names
from reviews.engine.areas.codeowners import Owners, read_codeowners
from reviews.engine.areas.reach import Chain, Nearest, NearestFinder
from reviews.engine.change import Snapshot
from reviews.engine.config.file import Area
from reviews.engine.cuts import cuts
from reviews.engine.globs import glob_matcher
from reviews.engine.index.routes.changes import RouteChange
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.languages.routing.route import Route
from reviews.engine.schema import AreaSource
from reviews.engine.scope.records import FileScope

MAX_SECTIONS = 2  # a file that reaches more is shared code, and is named for itself


class Placement(NamedTuple):
    area: str
    source: AreaSource
    file: str
    routes: dict[Route, Chain]
    tests: dict[str, Chain]
    is_loose: bool = False  # named for the one file, so it may be folded into a larger area


class AreaPlacer:
    def __init__(
        self,
        areas: list[Area],
        finder: NearestFinder,
        changes: list[RouteChange],
        modules: Modules,
        base: Snapshot,
    ) -> None:
        self.owner_map = [(area.name, glob_matcher(area.paths)) for area in areas]
        self.finder = finder
        self.changed_routes: dict[str, list[Route]] = {}
        for each in changes:
            self.changed_routes.setdefault(each.file, []).extend(filter(None, [each.new or each.old]))
        self.modules = modules
        self.base = base

    @cached_property
    def owners(self) -> Owners:
        return read_codeowners(self.base, cuts(self.modules.snapshot))

    def place(self, file: FileScope) -> list[Placement]:
        path, reach = file.path, self._reach(file)

        def whole(area: str, source: AreaSource, is_loose: bool = False) -> list[Placement]:
            return [Placement(area, source, path, reach.routes, reach.tests, is_loose)] if area else []

        owned = [name for name, matches in self.owner_map if matches(path) or matches(file.old_path)]
        if owned:
            return [placement for name in owned for placement in whole(name, "owner_map")]
        if kind := names.kind_of_file(path, file.file_class):
            # A rule for every file says less than the file's kind does.
            is_singled_out = file.file_class == "config" and self.owners(path) != self.owners("any file")
            team = self._team(path) if is_singled_out and kind != "Dependencies" else ""
            return whole(team, "codeowners") or whole(kind, "path")
        component = self._component(file)
        return (
            self._by_route(path, reach, bool(component))
            or whole(component, "component", is_loose=True)
            or whole(names.folder_area(path), "path")
            or whole(names.own_name(path), "path", is_loose=True)
            or whole(self._team(path), "codeowners")
            or whole(names.nearest_folder(path), "path")
            or whole(
                names.humanize(path.rpartition("/")[2].partition(".")[0]) if reach.tests else "",
                "spec_link",
                True,
            )
        )

    def _reach(self, file: FileScope) -> Nearest:
        reach = self.finder.reach(file.path)
        changed = self.changed_routes.get(file.path, [])
        edited = [route for route in self.finder.declared.get(file.path, ()) if route.line in file.changed]
        own: dict[Route, Chain] = dict.fromkeys(changed + edited, (file.path,))
        if not own and not reach.routes:
            own = dict.fromkeys(self.finder.declared.get(file.path, ()), (file.path,))
        return reach._replace(routes=own | reach.routes)

    def _by_route(self, path: str, reach: Nearest, is_component: bool) -> list[Placement]:
        sections = {route: names.section(route.path) for route in reach.routes}
        direct = [route for route, chain in reach.routes.items() if len(chain) == 1]
        counts = Counter(sections[route] for route in direct or sections)
        if (
            direct
            and len(counts) > MAX_SECTIONS
            and all(route.handlers[0] != path != route.file for route in direct)
        ):
            return [Placement("Page layout", "route", path, reach.routes, reach.tests)]
        is_many_served = bool(direct) and len(counts) <= 2 * MAX_SECTIONS
        if (len(counts) > MAX_SECTIONS and not is_many_served) or (reach.is_wide and not direct):
            return []
        source: AreaSource = "component" if is_component and not direct else "route"
        return [
            Placement(
                name,
                source,
                path,
                {r: c for r, c in reach.routes.items() if sections[r] == name},
                reach.tests,
            )
            for name in counts
        ]

    def _component(self, file: FileScope) -> str:
        if file.path.endswith((".vue", ".svelte")):
            return names.component_name(file.path, None)
        if file.path.endswith((".tsx", ".jsx")) and file.status != "removed":
            return names.component_name(file.path, self.modules[file.path].exports)
        return ""

    def _team(self, path: str) -> str:
        """A person's handle says nothing about the product, so a team comes first."""
        owners = sorted(self.owners(path), key=lambda owner: "/" not in owner)
        return (
            names.humanize(owners[0].rpartition("/")[2])
            if owners and "/" in owners[0]
            else "".join(owners[:1])
        )
