"""Gathers the placed files into a few areas, each with its routes, its tests and the way there."""

from collections import Counter
from itertools import islice

from reviews.engine.areas import names
from reviews.engine.areas.placing import AreaPlacer, Placement
from reviews.engine.areas.reach import Chain, NearestRoutes, Routes
from reviews.engine.change import Change
from reviews.engine.config.file import Area
from reviews.engine.index.records import Affected
from reviews.engine.schema import AreaSource, ImpactArea
from reviews.engine.scope.records import ChangeScope

CONFIDENCE: dict[AreaSource, float] = {
    "owner_map": 0.95,
    "route": 0.8,
    "spec_link": 0.75,
    "component": 0.7,
    "path": 0.5,
    "codeowners": 0.4,
}
MAPPED_CLASSES = ("source", "config", "migration")
MAX_AREAS = 8  # besides the owner's own
MAX_LOOSE_AREAS = 3
MAX_AREA_ROUTES = 12
MAX_AREA_TESTS = 20
MAX_CHAINS = 4
REST = "Other changes"
SHARED = "Shared code"
TestsByStep = dict[str, list[Chain]]  # for a file or a route, the chains to tests that pass through it


def build_areas(
    change: Change, scope: ChangeScope, nearest: NearestRoutes, affected: Affected, owner_map: list[Area]
) -> tuple[list[ImpactArea], list[str]]:
    """The areas, and the files that are in none."""
    files = [file for file in scope.files if file.file_class in MAPPED_CLASSES and not file.ignored]
    placer, tests = AreaPlacer(change, owner_map), _tests_by_step(affected)
    live = (file for file in files if file.behavioural)
    placements = _fold([p for file in live for p in placer.place(file, nearest.of(file), file.path in tests)])
    groups: dict[str, list[Placement]] = {}
    for placement in placements:
        groups.setdefault(placement.area.casefold().removesuffix("s"), []).append(placement)

    def weight(group: list[Placement]) -> tuple[bool, float, int]:
        lines = sum(scope.by_path[each.file].additions + scope.by_path[each.file].deletions for each in group)
        return group[0].area != REST, max(CONFIDENCE[each.source] for each in group), lines

    ranked = sorted(groups.values(), key=weight, reverse=True)
    last = sum(any(each.source == "owner_map" for each in group) for group in ranked) + MAX_AREAS - 1
    if len(ranked) > last + 1:
        ranked[last:] = [[each._replace(area=REST) for group in ranked[last:] for each in group]]
    areas = [_area(f"a{number}", group, nearest, tests, owner_map) for number, group in enumerate(ranked, 1)]
    mapped = {placement.file for placement in placements}
    return areas, [file.path for file in files if file.path not in mapped]


def _tests_by_step(affected: Affected) -> TestsByStep:
    tests: TestsByStep = {}
    for test in affected.tests:
        for step in test.via:
            tests.setdefault(step, []).append(test.via)
    return tests


def _fold(placements: list[Placement]) -> list[Placement]:
    """Many loose files share an area for each folder."""
    if len({each.area for each in placements if each.is_loose}) <= MAX_LOOSE_AREAS:
        return placements
    folders = {each.file: names.folder_area(each.file) for each in placements if each.is_loose}
    sizes = Counter(folders.get(each.file, each.area) for each in placements)
    areas = {file: name if name and sizes[name] > 1 else SHARED for file, name in folders.items()}
    return [each._replace(area=areas.get(each.file, each.area)) for each in placements]


def _area(
    area_id: str, group: list[Placement], nearest: NearestRoutes, by_step: TestsByStep, owner_map: list[Area]
) -> ImpactArea:
    name = max(group, key=lambda each: CONFIDENCE[each.source]).area
    routes: Routes = {}
    for route, chain in sorted((p for each in group for p in each.routes.items()), key=lambda p: len(p[1])):
        routes.setdefault(route, chain)
    # The tests that visit its routes come before those that only run its files.
    starts = [*((*chain, route.label) for route, chain in routes.items()), *((each.file,) for each in group)]
    starts += [(each.file, user) for each in group for user in nearest.users(each.file)]
    tests: dict[str, Chain] = {}
    for *start, step in starts:
        for way in by_step.get(step, ())[:MAX_AREA_TESTS] if len(tests) < MAX_AREA_TESTS else ():
            tests.setdefault(way[-1], (*start, *way[way.index(step) :]))
    sources = {each.source for each in group} | ({"spec_link"} if tests else set())
    via = [source for source in CONFIDENCE if source in sources]
    paths = list(dict.fromkeys(route.path for route in routes))[:MAX_AREA_ROUTES]
    return ImpactArea(
        id=area_id,
        area=name,
        files=list(dict.fromkeys(each.file for each in group)),
        user_flows=[flow for area in owner_map if area.name == name for flow in area.flows] or paths,
        routes=list(dict.fromkeys(route.label for route in routes))[:MAX_AREA_ROUTES],
        confidence=CONFIDENCE[via[0]],
        via=via,
        tests=list(tests)[:MAX_AREA_TESTS],
        chains=_chains(routes, tests),
    )


def _chains(routes: Routes, tests: dict[str, Chain]) -> list[list[str]]:
    """One chain for each way out of the change, so that a few of them show the most."""
    chains: dict[tuple[str, str], Chain] = {}
    for chain in tests.values():
        chains.setdefault((chain[0], chain[-2]), chain)
    for route, chain in routes.items():
        if not any(route.label in shown for shown in islice(chains.values(), MAX_CHAINS)):
            chains.setdefault((chain[0], route.label), (*chain, route.label))
    return [list(chain) for chain in islice(chains.values(), MAX_CHAINS)]
