"""Finds code that is tied to a change by words alone: a field read over HTTP, a template, a sibling."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from reviews.engine.analysis import Analysis
from reviews.engine.change import split_lines
from reviews.engine.limits import KB
from reviews.engine.scope.classes import classify

MAX_FILES_SEARCHED = 4_000
MAX_SEARCHED_BYTES = 200 * KB
MAX_FILES_FOUND = 12
LINES_PER_FILE = 3
COMMON_IN_FILES = 20  # a word in more files than this ties only files that are linked already
WORD = re.compile(r"[A-Za-z_]\w{3,60}")
SEARCHED = re.compile(r"\.(?:[cm]?[jt]sx?|py|vue|svelte|html?|rb|go|java|kt|rs|php|cs|sql|prisma|graphql)$")
KEYWORDS = frozenset(
    [
        "async",
        "await",
        "break",
        "case",
        "catch",
        "class",
        "const",
        "continue",
        "default",
        "elif",
        "else",
        "except",
        "export",
        "extends",
        "false",
        "False",
        "finally",
        "from",
        "function",
        "import",
        "interface",
        "lambda",
        "None",
        "null",
        "number",
        "pass",
        "raise",
        "return",
        "self",
        "string",
        "this",
        "throw",
        "true",
        "True",
        "type",
        "typeof",
        "undefined",
        "void",
        "while",
        "with",
        "yield",
    ]
)
GONE, NAMED, ADDED = 4.0, 3.0, 1.0


def words_in(lines: Iterable[str]) -> set[str]:
    return set(WORD.findall("\n".join(lines))) - KEYWORDS


def find_mentions(analysis: Analysis, linked: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """File, line and the word that ties it; the file that shares the rarest words comes first."""
    weights = _words(analysis)
    phrases = _phrases(analysis)
    texts = analysis.change.head.texts(_searched(analysis, linked))
    held = {
        path: weights.keys() & WORD.findall(text) | {phrase for phrase in phrases if phrase in text}
        for path, text in texts.items()
        if len(text) <= MAX_SEARCHED_BYTES
    }
    files_with = Counter(term for terms in held.values() for term in terms)
    worth = {term: weights.get(term, GONE) / math.log2(1 + files) for term, files in files_with.items()}

    def score(terms: Iterable[str]) -> float:
        return sum(sorted((worth[term] for term in terms), reverse=True)[:4])

    ties = {
        path: {term for term in terms if path in linked or files_with[term] <= COMMON_IN_FILES}
        for path, terms in held.items()
    }
    ranked = sorted(
        filter(ties.get, ties), key=lambda path: (-score(ties[path]) * (1 + (path in linked)), path)
    )
    for path in ranked[:MAX_FILES_FOUND]:
        lines = enumerate(split_lines(texts[path]), 1)
        found = {n: {term for term in ties[path] if term in line} for n, line in lines}
        for number in sorted(filter(found.get, found), key=lambda n: -score(found[n]))[:LINES_PER_FILE]:
            yield path, number, max(sorted(found[number]), key=worth.__getitem__)


def _words(analysis: Analysis) -> dict[str, float]:
    weights: dict[str, float] = {}
    for file in analysis.scope.behavioural_files:
        if file.file_class in ("source", "config", "migration"):
            added = words_in(line for hunk in file.behavioural_hunks for line in hunk.added)
            removed = words_in(line for hunk in file.behavioural_hunks for line in hunk.removed)
            weights = dict.fromkeys(added, ADDED) | weights | dict.fromkeys(removed - added, GONE)
    for symbol in analysis.impact.changed_symbols:
        weights.setdefault(symbol.name.rpartition(".")[2], NAMED)
    return weights


def _phrases(analysis: Analysis) -> set[str]:
    """How other code refers to a changed file without importing it: by its URL, or a template by its name."""
    changed = {file.path for file in analysis.scope.behavioural_files}
    routes = (route for route in analysis.impact.routes if route.handlers and route.handlers[0] in changed)
    phrases = {re.split(r"[<\[{:(*]", route.path)[0].rstrip("/") for route in routes}
    phrases |= {path.rpartition("/")[2] for path in changed if path.endswith(".html")}
    return set(sorted(phrase for phrase in phrases if len(phrase) > 4)[:COMMON_IN_FILES])


def _searched(analysis: Analysis, linked: Collection[str]) -> list[str]:
    paths = [
        path
        for path in analysis.change.head.files
        if SEARCHED.search(path) and classify(path) in ("source", "config", "test")
    ]
    if len(paths) > MAX_FILES_SEARCHED:
        near = {up for file in analysis.scope.behavioural_files for up in PurePosixPath(file.path).parents}
        paths.sort(
            key=lambda path: (path not in linked, -len(near.intersection(PurePosixPath(path).parents)))
        )
    return paths[:MAX_FILES_SEARCHED]
