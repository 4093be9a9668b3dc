"""Cuts a change into topics, and puts them and their files in the order of reading."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.areas import names
from reviews.engine.areas.build import REST
from reviews.engine.scope.records import FileScope
from reviews.engine.walkthrough.layers import Layer, dependencies_first, layer_of
from reviews.engine.walkthrough.schema import MAX_CHAPTERS
from reviews.engine.wording import listing

MIN_TOPIC_LINES = 8  # smaller areas share a topic
MAX_WEIGHED_LINES = 200  # so that one long file does not outweigh everything else
SIGNAL_LINES = 5  # what one point of a signal's weight counts for
ALL_CODE = "Code"  # the title when no area is large enough for a chapter
SUPPORTING = {
    Layer.SETTINGS: "Settings and dependencies",
    Layer.TRANSLATIONS: "Translations",
    Layer.NO_BEHAVIOUR: "No change in behaviour",
    Layer.TESTS: "Tests",
    Layer.DOCS: "Documentation",
    Layer.GENERATED: "Lockfiles and generated files",
}


class Topic(NamedTuple):
    title: str
    layer: Layer  # the lowest of its files'
    files: tuple[str, ...]


class Outline:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.files = analysis.scope.by_path
        migrates = any(file.file_class == "migration" and file.behavioural for file in self.files.values())
        self.layers = {path: layer_of(file, migrates) for path, file in self.files.items()}
        signals: dict[str, int] = {signal.file: signal.weight for signal in reversed(analysis.signals)}
        self.weights = {
            path: min(_size(file), MAX_WEIGHED_LINES) + SIGNAL_LINES * signals.get(path, 0)
            for path, file in self.files.items()
        }

    @cached_property
    def imports(self) -> dict[str, list[str]]:
        """For each changed file, the changed files that it imports, or did until it was removed.

        A view names its template, but logic is read before pages, so links to a later layer are left out.
        """
        impact = self.analysis.impact
        return {
            path: [
                target
                for target in (impact.base_graph if file.status == "removed" else impact.graph).imports(path)
                if target in self.files and self.layers[target] <= self.layers[path]
            ]
            for path, file in self.files.items()
        }

    @cached_property
    def topics(self) -> list[Topic]:
        by_layer: dict[Layer, list[str]] = {}
        for path, layer in self.layers.items():
            by_layer.setdefault(layer, []).append(path)
        first = [self._topic("Data model", paths)] if (paths := by_layer.get(Layer.SCHEMA)) else []
        last = [
            self._topic(title, by_layer[layer]) for layer, title in SUPPORTING.items() if layer in by_layer
        ]
        code = [*by_layer.get(Layer.LOGIC, []), *by_layer.get(Layer.PAGES, [])]
        room = MAX_CHAPTERS - len(first) - len(last)
        return [*first, *self._areas(code, room), *last]

    def weight(self, paths: Iterable[str]) -> int:
        return sum(self.weights[path] for path in paths)

    def _topic(self, title: str, paths: Iterable[str]) -> Topic:
        ranked = sorted(paths, key=lambda path: (self.layers[path], -self.weights[path], path))
        return Topic(title, self.layers[ranked[0]], tuple(dependencies_first(ranked, self.imports)))

    def _areas(self, paths: list[str], room: int) -> list[Topic]:
        """The largest first, as far as imports allow, and what is left over last."""
        named = {path: area.area for area in reversed(self.analysis.impact.areas) for path in area.files}
        groups: dict[str, list[str]] = {}
        for path in paths:
            groups.setdefault(named.get(path) or names.nearest_folder(path) or REST, []).append(path)
        sizes = {title: sum(_size(self.files[path]) for path in group) for title, group in groups.items()}
        large = [title for title in groups if title != REST and sizes[title] >= MIN_TOPIC_LINES]
        large.sort(key=lambda title: -self.weight(groups[title]))
        kept = large if len(groups) <= room else large[: room - 1]
        topics = self._along_imports([self._topic(title, groups.pop(title)) for title in kept])
        title = listing([*groups]) if len(groups) <= 2 and REST not in groups else REST if kept else ALL_CODE
        rest = [path for group in groups.values() for path in group]
        return [*topics, self._topic(title, rest)] if rest else topics

    def _along_imports(self, named: list[Topic]) -> list[Topic]:
        """Of two topics that import each other, the one that imports more comes later."""
        home = {path: place for place, topic in enumerate(named) for path in topic.files}
        links = Counter(
            (home[path], home[other]) for path in home for other in self.imports[path] if other in home
        )
        places = range(len(named))
        needs = {a: [b for b in places if links[a, b] > links[b, a]] for a in places}
        ranked = sorted(places, key=lambda place: named[place].layer)
        return [named[place] for place in dependencies_first(ranked, needs)]


def _size(file: FileScope) -> int:
    return file.additions + file.deletions
