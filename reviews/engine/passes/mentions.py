"""Finds code that is tied to a change by words alone: a field read over HTTP, a template, a sibling."""

import re
from collections.abc import Iterable, Iterator

from reviews.engine.analysis import Analysis
from reviews.engine.change import split_lines
from reviews.engine.index.classes import classify, is_code
from reviews.engine.limits import KB
from reviews.engine.paths import STYLE_ENDINGS, folders_above, name_of
from reviews.engine.signals.code_lines import IMPORT

MAX_FILES_SEARCHED = 4_000
MAX_SEARCHED_BYTES = 200 * KB
MAX_PHRASES = 20
COMMON_FILES = 12  # a word in more files than this says nothing about any of them
WORD = re.compile(r"[A-Za-z_]\w{3,60}")


def words_in(lines: Iterable[str]) -> set[str]:
    return set(WORD.findall("\n".join(lines)))


def find_mentions(analysis: Analysis) -> Iterator[tuple[str, int, str]]:
    """File, line and the term that ties it to the change. The rarest terms come first."""
    words, phrases = _words(analysis), _phrases(analysis)
    texts = analysis.change.head.texts(_searched(analysis))
    holders: dict[str, list[str]] = {}
    for path, text in texts.items():
        if len(text) <= MAX_SEARCHED_BYTES:
            for term in words.intersection(WORD.findall(text)).union(p for p in phrases if p in text):
                holders.setdefault(term, []).append(path)
    for term, paths in sorted(holders.items(), key=lambda pair: (len(pair[1]), pair[0])):
        for path in paths if len(paths) <= COMMON_FILES else ():
            # An import tells nothing of how a name is used.
            lines = enumerate(split_lines(texts[path]), 1)
            if number := next((n for n, line in lines if term in line and not IMPORT.match(line)), 0):
                yield path, number, term


def _words(analysis: Analysis) -> set[str]:
    """The names of the changed definitions, and the words that left a file."""
    words = {symbol.name.rpartition(".")[2] for symbol in analysis.impact.changed_symbols}
    for file in analysis.scope.behavioural_files:
        if file.file_class in ("source", "config", "migration") and not file.path.endswith(STYLE_ENDINGS):
            added = words_in(line for hunk in file.behavioural_hunks for line in hunk.added)
            words |= words_in(line for hunk in file.behavioural_hunks for line in hunk.removed) - added
    return words


def _phrases(analysis: Analysis) -> list[str]:
    """How other code refers to changed code without importing it: by URL or template name."""
    files = analysis.scope.behavioural_files
    routes = (route for file in files for route in analysis.impact.nearest_routes.of(file).items())
    phrases = {re.split(r"[<\[{:(*]", route.path)[0].rstrip("/") for route, chain in routes if not chain[1:]}
    phrases.update(name_of(file.path) for file in files if file.path.endswith(".html"))
    return sorted(phrase for phrase in phrases if len(phrase) > 3)[:MAX_PHRASES]


def _searched(analysis: Analysis) -> list[str]:
    """Those nearest to the change come first."""
    near = {folder for file in analysis.scope.behavioural_files for folder in folders_above(file.path)}
    paths = [path for path in analysis.change.head.files if is_code(path) and classify(path) != "generated"]
    return sorted(paths, key=lambda path: -len(near.intersection(folders_above(path))))[:MAX_FILES_SEARCHED]
