"""Which areas one changed file belongs to. The sources are tried from the most to the least trusted."""

from functools import cache
from typing import NamedTuple

from reviews.engine.areas import names
from reviews.engine.areas.codeowners import read_codeowners
from reviews.engine.areas.reach import Routes
from reviews.engine.change import Change
from reviews.engine.config.file import Area
from reviews.engine.cuts import cuts
from reviews.engine.globs import glob_matcher
from reviews.engine.schema import AreaSource
from reviews.engine.scope.records import FileScope

# A file that reaches more sections, or that serves more, is shared code and is named for itself.
MAX_SECTIONS_REACHED = 2
MAX_SECTIONS_SERVED = 4
COMPONENT_ENDINGS = (".tsx", ".jsx", ".vue", ".svelte")


class Placement(NamedTuple):
    area: str
    source: AreaSource
    file: str
    routes: Routes
    is_loose: bool = False  # named for the one file, so it may be folded into a larger area


class AreaPlacer:
    def __init__(self, change: Change, areas: list[Area]) -> None:
        self._owner_map = [(area.name, glob_matcher(area.paths)) for area in areas]
        self._codeowners = cache(lambda: read_codeowners(change.base_tip, cuts(change.head)))

    def place(self, file: FileScope, routes: Routes, is_tested: bool) -> list[Placement]:
        path, is_component = file.path, file.path.endswith(COMPONENT_ENDINGS)

        def whole(area: str, source: AreaSource, is_loose: bool = False) -> list[Placement]:
            return [Placement(area, source, path, routes, is_loose)] if area else []

        owned = [name for name, matches in self._owner_map if matches(path) or matches(file.old_path)]
        own_name, has_container = names.own_name(path), not set(names.CONTAINERS).isdisjoint(path.split("/"))
        return (
            [placement for name in owned for placement in whole(name, "owner_map")]
            or whole(names.kind_of_file(path, file.file_class), "path")
            or _by_route(path, routes, is_component)
            or whole(own_name if is_component else "", "component", is_loose=True)
            or whole(names.folder_area(path), "path")
            or whole(own_name if has_container else "", "path", is_loose=True)
            or whole(self._team(path), "codeowners")
            or whole(names.nearest_folder(path), "path")
            or whole(own_name if is_tested else "", "spec_link", is_loose=True)
        )

    def _team(self, path: str) -> str:
        """A person's handle says nothing about the product, so a team comes first."""
        owners = self._codeowners()(path)
        teams = [names.humanize(owner.rpartition("/")[2]) for owner in owners if "/" in owner]
        return next(iter(teams + owners), "")


def _by_route(path: str, routes: Routes, is_component: bool) -> list[Placement]:
    by_section: dict[str, Routes] = {}
    for route, chain in routes.items():
        by_section.setdefault(names.section(route.path), {})[route] = chain
    served = [name for name, own in by_section.items() if (path,) in own.values()]
    is_handler = any(path in (route.file, *route.handlers[:1]) for route in routes)  # a layout is none
    if len(served or by_section) > (MAX_SECTIONS_SERVED if is_handler else MAX_SECTIONS_REACHED):
        return []
    source: AreaSource = "component" if is_component and not served else "route"
    return [Placement(name, source, path, by_section[name]) for name in served or by_section]
