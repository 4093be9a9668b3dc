"""Which tests to run for a change, most likely failure first, each with its reason."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from reviews.engine.analysis import Analysis
from reviews.engine.index.records import SelectedTest
from reviews.engine.schema import QaReview, TestAtRisk
from reviews.runner.manifests import is_within
from reviews.runner.results import Target

SMOKE = re.compile(r"""@smoke\b|mark\.smoke\b|@tag\([^)]{0,500}["']smoke["']""")


def at_risk(analysis: Analysis, tests: Iterable[TestAtRisk]) -> list[Target]:
    return union(
        Target(path, because=f"At risk: {test.reason}")
        for test in tests
        if test.verifier.status != "refuted"
        for path in test.specs or _runnable(analysis, test.path)
    )


def _runnable(analysis: Analysis, path: str) -> list[str]:
    """A helper holds no test, so a tool that is given one reports an error or nothing."""
    folder, name = posixpath.split(path)
    if name == "conftest.py":
        return [spec for spec in _specs(analysis) if spec.endswith(".py") and is_within(spec, folder)]
    known = analysis.impact.inventory.get(path)
    return [] if known and not known.is_spec else [path]


def reached(analysis: Analysis) -> list[Target]:
    """At risk, edited, and reached through the graph."""
    return union(
        at_risk(analysis, analysis.tests_at_risk),
        edited(analysis),
        through_the_graph(analysis.impact.affected.tests),
    )


def edited(analysis: Analysis) -> list[Target]:
    specs = _specs(analysis)
    return [Target(f.path, because="The change edits it") for f in analysis.scope.files if f.path in specs]


def through_the_graph(tests: Iterable[SelectedTest]) -> list[Target]:
    return [Target(test.path, because=_reached(test.reason, test.via)) for test in tests]


def first_batch(analysis: Analysis) -> list[Target]:
    """If the others will not run: what scripts can choose before any model has read."""
    if not analysis.scope.behavioural_files:
        return reached(analysis)
    specs = _specs(analysis)
    return union(reached(analysis), _named_for_areas(analysis, specs), _smoke(analysis, specs))


def second_batch(analysis: Analysis, review: QaReview) -> list[Target]:
    """And all that the finished review asks for. The caller leaves out what has run."""
    scope = review.regression_scope
    named = (
        Target(
            item.existing_test,
            tuple(filter(None, [item.existing_title])),
            f"The review asks: {item.scenario}",
        )
        for item in review.what_to_test
        if item.existing_test and item.verifier.status != "refuted"
    )
    areas = [
        area
        for area in review.impact_areas
        if scope.level != "narrow"
        and (scope.level != "area" or not scope.area_ids or area.id in scope.area_ids)
    ]
    everything = _specs(analysis) if scope.level == "full" else {}
    return union(
        at_risk(analysis, review.tests_at_risk),
        named,
        (Target(path, because=f"It tests the area {area.area}") for area in areas for path in area.tests),
        (Target(path, because=f"The regression scope is full: {scope.reason}") for path in everything),
    )


def _specs(analysis: Analysis) -> dict[str, None]:
    return dict.fromkeys(path for path, file in analysis.impact.inventory.items() if file.is_spec)


def _reached(reason: str, via: tuple[str, ...]) -> str:
    """A reason is something that the test does ("visits /cart"), or says which file changed."""
    if "changed" in reason.split():
        return reason if not via or via[0] in reason else f"{via[0]} changed"
    return f"{via[0]} changed, and this test {reason}" if via else f"It {reason}"


def _named_for_areas(analysis: Analysis, specs: dict[str, None]) -> Iterator[Target]:
    words = {path: f"-{_slug(posixpath.basename(path).partition('.')[0])}-" for path in specs}
    for area in analysis.impact.areas:
        name = _slug(area.area)
        if len(name) > 2 and name not in ("test", "tests"):
            yield from (
                Target(path, because=f"It is named for {area.area}")
                for path in specs
                if f"-{name}-" in words[path]
            )


def _smoke(analysis: Analysis, specs: dict[str, None]) -> Iterator[Target]:
    for path, text in analysis.change.head.texts(specs).items():
        if "smoke" in text and SMOKE.search(text):
            yield Target(path, because="It holds smoke tests")


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def union(*groups: Iterable[Target]) -> list[Target]:
    """A file keeps its first place and reason. Asking for all of it outweighs asking for a title."""
    chosen: dict[str, Target] = {}
    for target in (target for group in groups for target in group):
        earlier = chosen.setdefault(target.path, target)
        titles = (
            tuple(dict.fromkeys(earlier.titles + target.titles)) if earlier.titles and target.titles else ()
        )
        chosen[target.path] = earlier._replace(titles=titles)
    return list(chosen.values())
