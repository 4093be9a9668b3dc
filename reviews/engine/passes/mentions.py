"""Finds code that is tied to a change by words alone: a field read over HTTP, a template, a sibling."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from reviews.engine.analysis import Analysis
from reviews.engine.change import split_lines
from reviews.engine.index.classes import classify
from reviews.engine.limits import KB
from reviews.engine.passes.passages import WIDE_CONTEXT
from reviews.engine.paths import STYLE_ENDINGS

MAX_FILES_SEARCHED = 4_000
MAX_SEARCHED_BYTES = 200 * KB
MAX_FILES_FOUND = 10
MAX_PHRASES = 20
LINES_PER_FILE = 3
# A word in more files than this says nothing about any of them.
COMMON_NAME_FILES = 20
COMMON_WORD_FILES = 6
WORD = re.compile(r"[A-Za-z_]\w{3,60}")
COMPOUND_NAME = re.compile(r"[a-z][A-Z]|[A-Za-z][_/.-][A-Za-z]")  # not a word of ordinary English
IMPORT = re.compile(r"\s*(?:import|from)\s")
SEARCHED = re.compile(r"\.(?:[cm]?[jt]sx?|py|vue|svelte|html?|rb|go|java|kt|rs|php|cs|sql|prisma|graphql)$")
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "async await break case catch class const continue default elif else except export extends false "
        "False finally from function import interface lambda None null number pass raise return self string "
        "this throw true True type typeof undefined void while with yield",
    )
)
GONE, NAMED, ADDED = 4.0, 3.0, 1.0


def words_in(lines: Iterable[str]) -> set[str]:
    return set(WORD.findall("\n".join(lines))) - KEYWORDS


def find_mentions(analysis: Analysis, linked: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """File, line and the term that ties it; the file that shares the rarest terms comes first."""
    weights, phrases = _words(analysis), _phrases(analysis)
    texts = analysis.change.head.texts(_searched(analysis, linked))
    held = {
        path: weights.keys() & WORD.findall(text) | {phrase for phrase in phrases if phrase in text}
        for path, text in texts.items()
        if len(text) <= MAX_SEARCHED_BYTES
    }
    worth = {
        term: weights.get(term, GONE) / math.log2(1 + files)
        for term, files in Counter(term for terms in held.values() for term in terms).items()
        if files
        <= (COMMON_NAME_FILES if term in phrases or COMPOUND_NAME.search(term) else COMMON_WORD_FILES)
    }

    def score(terms: Iterable[str]) -> float:
        return sum(sorted((worth[term] for term in terms), reverse=True)[:4])

    def rank(path: str) -> tuple[float, str]:
        return -score(ties[path]) * (2 if path in linked else 1) / (
            2 if classify(path) == "test" else 1
        ), path

    ties = {path: terms for path in held if (terms := held[path] & worth.keys())}
    files_found = 0
    for path in sorted(ties, key=rank):
        found = {
            number: terms
            for number, line in _unshown_lines(analysis, path, texts[path])
            if (terms := {term for term in ties[path] if term in line})
        }
        for number in sorted(found, key=lambda n: -score(found[n]))[:LINES_PER_FILE]:
            yield path, number, max(sorted(found[number]), key=worth.__getitem__)
        files_found += bool(found)
        if files_found == MAX_FILES_FOUND:
            return


def _unshown_lines(analysis: Analysis, path: str, text: str) -> Iterator[tuple[int, str]]:
    """Away from the change itself, and not imports, which tell nothing of how a name is used."""
    file = analysis.scope.by_path.get(path)
    near: set[int] = set()
    for hunk in file.hunks if file else ():
        near.update(range(hunk.anchors[0] - WIDE_CONTEXT, hunk.anchors[-1] + WIDE_CONTEXT))
    lines = enumerate(split_lines(text), 1)
    return ((number, line) for number, line in lines if number not in near and not IMPORT.match(line))


def _words(analysis: Analysis) -> dict[str, float]:
    gone: set[str] = set()
    compound: set[str] = set()
    for file in analysis.scope.behavioural_files:
        if file.file_class in ("source", "config", "migration") and not file.path.endswith(STYLE_ENDINGS):
            added = words_in(line for hunk in file.behavioural_hunks for line in hunk.added)
            gone |= words_in(line for hunk in file.behavioural_hunks for line in hunk.removed) - added
            compound.update(filter(COMPOUND_NAME.search, added))
    named = {symbol.name.rpartition(".")[2] for symbol in analysis.impact.changed_symbols}
    return dict.fromkeys(compound, ADDED) | dict.fromkeys(named, NAMED) | dict.fromkeys(gone, GONE)


def _phrases(analysis: Analysis) -> set[str]:
    """How other code refers to changed code without importing it: by URL, table or template name."""
    changed = {file.path: file for file in analysis.scope.behavioural_files}
    symbols = {symbol.name.partition(".")[0] for symbol in analysis.impact.changed_symbols}
    phrases = {
        re.split(r"[<\[{:(*]", route.path)[0].rstrip("/")
        for route in analysis.impact.routes
        if route.handlers and route.handlers[0] in changed and (not route.symbol or route.symbol in symbols)
    }
    for path, file in changed.items():
        if path.endswith(".html"):
            phrases.add(path.rpartition("/")[2])
        elif file.file_class == "migration":
            phrases.update(re.findall(r"(?i)alter table [\"`]?(\w+)", file.new_text))
    return set(sorted(phrase for phrase in phrases if len(phrase) > 3)[:MAX_PHRASES])


def _searched(analysis: Analysis, linked: Collection[str]) -> list[str]:
    paths = [
        path for path in analysis.change.head.files if SEARCHED.search(path) and classify(path) != "generated"
    ]
    if len(paths) > MAX_FILES_SEARCHED:
        near = {up for file in analysis.scope.behavioural_files for up in PurePosixPath(file.path).parents}
        paths.sort(
            key=lambda path: (path not in linked, -len(near.intersection(PurePosixPath(path).parents)))
        )
    return paths[:MAX_FILES_SEARCHED]
