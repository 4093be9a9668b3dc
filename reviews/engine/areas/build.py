"""Gathers the placed files into a few areas, each with its routes, its tests and the way there."""

from collections import Counter
from itertools import islice

from reviews.engine.areas import names
from reviews.engine.areas.placing import AreaPlacer, Placement
from reviews.engine.areas.reach import Chain
from reviews.engine.config.file import Area
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import classify
from reviews.engine.index.graph import Graph
from reviews.engine.index.records import SelectedTest
from reviews.engine.languages.routing.route import Route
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
MAX_SECTIONS_JOINED = 4
MAX_AREA_ROUTES = 12
MAX_AREA_TESTS = 20
MAX_CHAINS = 4
REST = "Other changes"
SHARED = "Shared code"


def build_areas(
    scope: ChangeScope, placer: AreaPlacer, owner_map: list[Area]
) -> tuple[list[ImpactArea], list[str]]:
    """The areas, and the files that are in none."""
    files = [file for file in scope.files if file.file_class in MAPPED_CLASSES and not file.ignored]
    placements = _fold(
        [each for file in files if file.behavioural for each in placer.place(file)], placer.finder.graph
    )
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
    areas = [_area(f"a{number}", group, placer, owner_map) for number, group in enumerate(ranked, 1)]
    mapped = {placement.file for placement in placements}
    return areas, [file.path for file in files if file.path not in mapped]


def _fold(placements: list[Placement], graph: Graph) -> list[Placement]:
    """A file joins the one changed file that uses it, and many loose files share an area for each folder."""
    sections = {each.area for each in placements if not each.is_loose}
    placements = [_join_section(each, sections) for each in placements]
    areas = {each.file: each.area for each in placements if each.is_loose}
    for each in placements:
        if each.is_loose or (each.source == "path" and classify(each.file) == "source"):
            users = {areas.get(user) for user in graph.importers(each.file) if classify(user) != "test"}
            if len(users) == 1 and (user := users.pop()):
                areas[each.file] = user
    if len(set(areas.values())) > MAX_LOOSE_AREAS:
        folders = {file: names.folder_area(file) for file in areas}
        sizes = Counter(folders.get(each.file, each.area) for each in placements)
        areas = {file: name if name and sizes[name] > 1 else SHARED for file, name in folders.items()}
    return [each._replace(area=areas.get(each.file, each.area)) for each in placements]


def _join_section(placement: Placement, sections: set[str]) -> Placement:
    """Code that a few sections share goes with one of them that the change touches anyway."""
    reached = (
        list(dict.fromkeys(names.section(route.path) for route in placement.routes))
        if placement.is_loose
        else []
    )
    touched = [section for section in reached if section in sections]
    if touched and len(reached) <= MAX_SECTIONS_JOINED:
        return placement._replace(area=touched[0], is_loose=False)
    return placement


def _area(area_id: str, group: list[Placement], placer: AreaPlacer, owner_map: list[Area]) -> ImpactArea:
    name = max(group, key=lambda each: CONFIDENCE[each.source]).area
    files = list(dict.fromkeys(each.file for each in group))
    routes: dict[Route, Chain] = {}
    for route, chain in sorted(
        (pair for each in group for pair in each.routes.items()), key=lambda pair: len(pair[1])
    ):
        routes.setdefault(route, chain)
    tests = _tests(group, routes, placer)
    owned = [area for area in owner_map if area.name == name]
    is_listed = glob_matcher(spec for area in owned for spec in area.specs)
    listed = [path for path in placer.finder.specs if is_listed(path)] if owned else []
    sources = {each.source for each in group} | ({"spec_link"} if tests else set())
    via = [source for source in CONFIDENCE if source in sources]
    paths = list(dict.fromkeys(route.path for route in routes))[:MAX_AREA_ROUTES]
    return ImpactArea(
        id=area_id,
        area=name,
        files=files,
        user_flows=[flow for area in owned for flow in area.flows] or paths,
        routes=list(dict.fromkeys(route.label for route in routes))[:MAX_AREA_ROUTES],
        confidence=CONFIDENCE[via[0]],
        via=via,
        tests=list(dict.fromkeys([*listed, *list(tests)[:MAX_AREA_TESTS]])),
        chains=_chains(routes, tests),
    )


def _tests(group: list[Placement], routes: dict[Route, Chain], placer: AreaPlacer) -> dict[str, Chain]:
    """Tests beside a changed file, then those that visit the area, then those that import it."""
    files = {each.file for each in group}
    selected: list[SelectedTest] = [test for test in placer.finder.affected.tests if test.via[0] in files]
    tests: dict[str, Chain] = {test.path: test.via for test in selected if test.confidence >= 0.9}
    visitors = [(route, *pair) for route in routes for pair in placer.finder.visitors.get(route, {}).items()]
    for route, test, steps in sorted(visitors, key=lambda visit: len(visit[2])):
        tests.setdefault(test, (*routes[route], route.label, *steps))
    for test, chain in sorted(
        (pair for each in group for pair in each.tests.items()), key=lambda pair: len(pair[1])
    ):
        tests.setdefault(test, chain)
    for each in selected if not tests or not routes else ():
        tests.setdefault(each.path, each.via)
    return tests


def _chains(routes: dict[Route, Chain], tests: dict[str, Chain]) -> list[list[str]]:
    """One chain for each way out of the change, so that a few of them show the most."""
    chains: dict[tuple[str, str], Chain] = {}
    for chain in tests.values():
        if len(chain) > 1:
            chains.setdefault((chain[0], chain[-2]), chain)
    for route, chain in routes.items():
        if not any(route.label in shown for shown in islice(chains.values(), MAX_CHAINS)):
            chains.setdefault((chain[0], route.label), (*chain, route.label))
    return [list(chain) for chain in islice(chains.values(), MAX_CHAINS)]
