"""The head's source, read as far as it is asked for: its lines, its definitions, and where a word stands."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from reviews.engine.change import split_lines
from reviews.engine.index.classes import classify, is_catalogue, is_code, is_template
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.symbols.modules import Modules, sample_name
from reviews.engine.languages.bindings import import_statements
from reviews.engine.languages.definitions import DEFAULT, read_definitions
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.routing.paths import may_be_served
from reviews.engine.languages.values import MARKUP
from reviews.engine.line_numbers import line_finder
from reviews.engine.paths import extension, folders_above

MAX_CHARS = 400_000  # a longer file is a bundle or data
MAX_LINE_CHARS = 1_000
MAX_SEARCHED = 1_500  # files, the nearest first
MAX_HOLDING = 100  # of those, the ones that hold the word
MAX_MENTIONS = 30  # of one word in one file
IMPORT = "import"  # the kind of a span that defines nothing
TABLE = r"(?:=|default) *(?:new )?(?:[\w.<>]+\(?\)?)?[{\[]?$"
GENERATED_CLIENTS = ("/sdk.gen.ts", "/services.gen.ts")  # pages call their API through these
COMMENT = ("#", "//", "* ", "/*", "{#", "{/*", "<!--")


class Spot(NamedTuple):
    path: str
    line: int  # 0 for the file as a whole
    word: str = ""  # what it was found by


class Span(NamedTuple):
    name: str
    kind: str
    first: int
    last: int
    owner: str = ""  # the class of a member


def is_markup_file(path: str) -> bool:
    return is_template(path) or (extension(path) in MARKUP and extension(path) not in ("txt", "xml"))


def is_shipped(path: str) -> bool:
    return (classify(path) in ("source", "config") or path.endswith(GENERATED_CLIENTS)) and may_be_served(
        path
    )


def nearest(paths: Iterable[str], to: str, limit: int) -> list[str]:
    folders = folders_above(to)

    def distance(path: str) -> tuple[int, str]:
        return next(steps for steps, folder in enumerate(folders) if path.startswith(folder)), path

    return sorted(paths, key=distance)[:limit]


def word_pattern(word: str) -> str:
    """A name that is no attribute, keyword or part of a string. Fixed text comes first, as that is quick."""
    word = re.escape(word)
    return rf"""{word}(?<![\w$"'-]{word})(?<![^.]\.{word})(?<![^<]/{word})(?![\w$-]|=[^=>])"""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


class Source:
    def __init__(self, modules: Modules) -> None:
        self.modules, self.snapshot, self.graph = modules, modules.snapshot, modules.graph
        self._whole: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        self._spans: dict[str, list[Span]] = {}
        self._line_finders: dict[str, Callable[[int], int]] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Many at once are quicker than each alone."""
        unread = [path for path in paths if path not in self._whole]
        found = self.snapshot.texts(unread) if unread else {}
        for path in unread:
            text = found.get(path, "")
            self._whole[path] = text if len(text) <= MAX_CHARS else ""

    def lines(self, path: str) -> list[str]:
        """Each is cut short, which bounds what a pattern can spend on it."""
        if path not in self._lines:
            self.load([path])
            self._lines[path] = [line[:MAX_LINE_CHARS] for line in split_lines(self._whole[path])]
        return self._lines[path]

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = "\n".join(self.lines(path))
        return self._texts[path]

    def between(self, path: str, first: int, last: int) -> str:
        return "\n".join(self.lines(path)[max(first - 1, 0) : max(last, 0)])

    def line(self, spot: Spot) -> str:
        return self.between(spot.path, spot.line, spot.line)

    def outward(self, spot: Spot) -> Iterator[int]:
        """Its line, then those that open the blocks around it, as indentation shows them."""
        lines, depth = self.lines(spot.path), MAX_LINE_CHARS
        for number in range(min(spot.line, len(lines)), 0, -1):
            line = lines[number - 1]
            if line.strip(" \t)>") and indent_of(line) < depth:
                yield number
                if not (depth := indent_of(line)):
                    return

    def spans(self, path: str) -> list[Span]:
        """Each member stands before its class."""
        if path not in self._spans:
            rows = {}
            if grammar_of(path) and self.text(path):
                name = sample_name(path)
                read = partial(_spans, name)
                rows = facts_per_blob(self.snapshot, self.modules.store, f"spans.{name}", [path], read)
            self._spans[path] = list(map(Span._make, rows.get(path, ())))
        return self._spans[path]

    def span_at(self, spot: Spot) -> Span | None:
        return next((span for span in self.spans(spot.path) if span.first <= spot.line <= span.last), None)

    def definition(self, path: str, name: str) -> Span | None:
        owner, _, own = name.rpartition(".")
        spans = self.spans(path) if own else []
        return next((span for span in spans if (span.owner, span.name) == (owner, own)), None)

    def given_as(self, path: str, name: str) -> list[str]:
        """The names by which other files can import a definition."""
        exports = self.modules[path].exports
        return [there for there, here in exports.items() if name == here or name == there == DEFAULT]

    def is_table(self, path: str, span: Span) -> bool:
        """An object, a list or a router, whose lines each lead elsewhere."""
        opening = self.between(path, span.first, span.first)
        return span.kind in ("variable", "assignment") and not span.owner and bool(re.search(TABLE, opening))

    def body(self, path: str, span: Span | None) -> str:
        return self.between(path, span.first, span.last) if span else ""

    def mentions(self, path: str, pattern: str, word: str = "") -> list[Spot]:
        spots: dict[Spot, None] = {}
        for match in re.finditer(pattern, self.text(path)):
            if path not in self._line_finders:
                self._line_finders[path] = line_finder(self.text(path))
            spot = Spot(path, self._line_finders[path](match.start()), word)
            if not self.line(spot).lstrip().startswith(COMMENT):
                spots[spot] = None
            if len(spots) == MAX_MENTIONS:
                break
        return list(spots)

    def search(self, word: str, pattern: str, among: Iterable[str], near: str) -> list[Spot]:
        """`word` is fixed text that every match holds."""
        paths = list(among)
        paths = nearest(paths, near, MAX_SEARCHED) if len(paths) > MAX_SEARCHED else paths
        self.load(paths)
        holding = nearest((path for path in paths if word in self._whole[path]), near, MAX_HOLDING)
        return [spot for path in holding for spot in self.mentions(path, pattern)]

    @cached_property
    def code(self) -> list[str]:
        """The application's programs and templates."""
        paths = (path for path in self.snapshot.files if is_code(path) or is_markup_file(path))
        return [path for path in paths if is_shipped(path) and not is_catalogue(path)]

    @cached_property
    def markup(self) -> list[str]:
        return [path for path in self.code if is_markup_file(path) or path.endswith(("jsx", "tsx"))]


def _spans(path: str, text: str) -> list[tuple[str, str, int, int, str]]:
    rows = [("", IMPORT, each.lines[0], each.lines[-1], "") for each in import_statements(path, text)]
    for top in read_definitions(path, text).top_level:
        for each in [*(top.members if top.kind == "class" else ()), top]:
            rows.append(
                (each.name, each.kind, each.lines[0], each.lines[-1], "" if each is top else top.name)
            )
    return rows
