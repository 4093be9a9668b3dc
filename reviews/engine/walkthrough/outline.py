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

SPLIT_ABOVE_FILES = 8  # a larger topic is cut into its logic and its pages, while there is room
MIN_HALF_LINES = 30
MIN_TOPIC_LINES = 8  # a smaller one joins a topic that it shares imports with, or the other small ones
MAX_WEIGHED_LINES = 200  # so that one long file does not outweigh everything else
MAIN_FILE_SHARE = 0.7
SIGNAL_LINES = 5  # what one point of a signal's weight counts for
GENERIC_NAMES = {*names.TECHNICAL, "page", "route", "layout"}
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
        return [*first, *self._split(self._areas(code, room), room), *last]

    def weight(self, paths: Iterable[str]) -> int:
        return sum(self.weights[path] for path in paths)

    def _topic(self, title: str, paths: Iterable[str]) -> Topic:
        ranked = sorted(paths, key=lambda path: (self.layers[path], -self.weights[path], path))
        return Topic(title, self.layers[ranked[0]], tuple(dependencies_first(ranked, self.imports)))

    def _areas(self, paths: list[str], room: int) -> list[Topic]:
        """The largest first, as far as imports allow, and what is left over last."""
        named = {path: area.area for area in reversed(self.analysis.impact.areas) for path in area.files}
        titles = {path: named.get(path) or names.nearest_folder(path) or REST for path in paths}
        areas = dict(titles)
        self._join_small_areas(titles)
        weights: Counter[str] = Counter()
        for path, title in titles.items():
            weights[title] += self.weights[path]
        ranked = [title for title, _ in weights.most_common() if title != REST]
        kept = ranked if len(weights) <= room else ranked[: room - 1]
        groups: dict[str, list[str]] = {title: [] for title in (*kept, REST)}
        for path, title in titles.items():
            groups.get(title, groups[REST]).append(path)
        rest = groups.pop(REST)
        topics = [self._topic(self._title(title, group), group) for title, group in groups.items()]
        rest_areas = list(dict.fromkeys(areas[path] for path in rest))
        is_nameable = len(rest_areas) <= 2 and not {REST, *kept}.intersection(rest_areas)
        title = listing(rest_areas) if is_nameable else REST if kept else ALL_CODE
        return self._along_imports(topics) + ([self._topic(title, rest)] if rest else [])

    def _title(self, area: str, paths: list[str]) -> str:
        """An area's name may say little about the one file that holds most of the work."""
        main = max(paths, key=self.weights.__getitem__)
        stem = main.rpartition("/")[2].partition(".")[0]
        own = names.humanize(stem) if stem not in GENERIC_NAMES else ""
        is_shared_out = self.weights[main] < MAIN_FILE_SHARE * self.weight(paths)
        if is_shared_out or own.casefold() in area.casefold():
            return area
        return f"{area}: {own}"

    def _join_small_areas(self, titles: dict[str, str]) -> None:
        sizes: Counter[str] = Counter()
        links: dict[str, Counter[str]] = {title: Counter() for title in titles.values()}
        for path, title in titles.items():
            sizes[title] += _size(self.files[path])
            for other in filter(None, map(titles.get, self.imports[path])):
                links[title][other] += 1
                links[other][title] += 1
        large = {title for title, size in sizes.items() if size >= MIN_TOPIC_LINES}
        joins = {
            title: next((other for other, _ in links[title].most_common() if other in large), REST)
            for title in sizes
            if title not in large
        }
        loose = [title for title, home in joins.items() if home == REST]
        if len(loose) == 1 and not large:
            return
        titles.update({path: joins[title] for path, title in titles.items() if title in joins})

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

    def _split(self, topics: list[Topic], room: int) -> list[Topic]:
        for topic in sorted(topics, key=lambda topic: -len(topic.files)):
            logic = [path for path in topic.files if self.layers[path] == Layer.LOGIC]
            pages = [path for path in topic.files if self.layers[path] == Layer.PAGES]
            smaller = min(sum(_size(self.files[path]) for path in half) for half in (logic, pages))
            if len(topics) < room and len(topic.files) > SPLIT_ABOVE_FILES and smaller >= MIN_HALF_LINES:
                place = topics.index(topic)
                topics[place : place + 1] = [
                    self._topic(f"{topic.title} (logic)", logic),
                    self._topic(f"{topic.title} (pages)", pages),
                ]
        return topics


def _size(file: FileScope) -> int:
    return file.additions + file.deletions
