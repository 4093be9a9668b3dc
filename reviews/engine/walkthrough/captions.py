"""Sentences about a set of changed files, each of which a script can show to be true."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.index.routes.changes import RouteChange
from reviews.engine.paths import name_of
from reviews.engine.scope.records import FileScope
from reviews.engine.walkthrough.layers import Layer
from reviews.engine.walkthrough.outline import Outline, Topic
from reviews.engine.wording import count, listing

MAX_ROUTES_NAMED = 8  # of more, the first few would be a random sample
WORD = re.compile(r"[\w$]+")
VERBS = {"added": "adds", "modified": "edits", "renamed": "moves", "removed": "removes"}
MOVES_AND_EDITS = "moves and edits"
LEADS = {
    Layer.NO_BEHAVIOUR: "A script found only comments, formatting, types or moved code here.",
    Layer.GENERATED: "Tools write these files, or the project's settings ignore them. A glance is enough.",
}


def quoted(names: Iterable[str], most: int = 3) -> str:
    """A backtick or a line break in a name would end its quotation."""
    plain = (" ".join(name.replace("`", "'").split()) for name in dict.fromkeys(names))
    return listing([f"`{name}`" for name in plain], most)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def what_happens(files: Sequence[FileScope]) -> str:
    """Such as "Adds `a.py`; edits 5 files."."""
    names = Counter(name_of(file.path) for file in files)
    clauses = []
    for verb in (*VERBS.values(), MOVES_AND_EDITS):
        paths = [file.path for file in files if _verb(file) == verb]
        if 0 < len(paths) <= 2:
            clauses.append(f"{verb} {quoted(name_of(p) if names[name_of(p)] == 1 else p for p in paths)}")
        elif paths:
            clauses.append(f"{verb} {count(len(paths), 'file')}")
    text = "; ".join(clauses) or "no file changes"
    return f"{text[:1].upper()}{text[1:]}."


def gist(outline: Outline, topic: Topic) -> str:
    return what_happens([outline.files[path] for path in topic.files])


def details(outline: Outline, topic: Topic) -> str:
    analysis, paths = outline.analysis, set(topic.files)
    if topic.layer in LEADS:
        return LEADS[topic.layer]
    if topic.layer == Layer.TESTS:
        tested = [other for path in topic.files for other in outline.imports[path] if other not in paths]
        return f"They import the changed {quoted(map(name_of, tested))}." if tested else ""
    if topic.layer > Layer.PAGES:
        return ""
    routes = route_sentences(analysis, paths) or [_reach(analysis, paths)]
    return sentences(_symbols(outline, paths), *routes)


def builds_on(outline: Outline, topic: Topic, earlier: Sequence[Topic]) -> list[Topic]:
    imported = {other for path in topic.files for other in outline.imports[path]}
    return [other for other in earlier if imported.intersection(other.files)]


def route_sentences(analysis: Analysis, paths: Collection[str]) -> list[str]:
    changes = [change for change in analysis.impact.route_changes if change.file in paths]
    leads = {"added": "New", "removed": "Removed", "moved": "Moved"}
    found = {kind: [_route(change) for change in changes if change.kind == kind] for kind in leads}
    return [
        f"{leads[kind]} {_noun('route', routes)}: {quoted(routes)}."
        for kind, routes in found.items()
        if routes
    ]


def names_in(outline: Outline, paths: Collection[str]) -> tuple[list[str], list[str]]:
    """Changed definitions, weightiest first: those whose name is new to their file, and the others."""
    symbols = [symbol for symbol in outline.analysis.impact.changed_symbols if symbol.file in paths]
    symbols.sort(key=lambda symbol: (-outline.weights[symbol.file], -len(symbol.callers)))
    words = {
        path: set(WORD.findall(outline.files[path].old_text)) for path in {each.file for each in symbols}
    }
    new: list[str] = []
    edited: list[str] = []
    for symbol in symbols:
        is_edited = symbol.name.rpartition(".")[2] in words[symbol.file]
        (edited if is_edited else new).append(symbol.name)
    return new, edited


def _verb(file: FileScope) -> str:
    return MOVES_AND_EDITS if file.status == "renamed" and file.hunks else VERBS[file.status]


def _symbols(outline: Outline, paths: set[str]) -> str:
    new, edited = names_in(outline, paths)
    return sentences(f"New: {quoted(new)}." if new else "", f"Changed: {quoted(edited)}." if edited else "")


def _reach(analysis: Analysis, paths: set[str]) -> str:
    reached = sorted(analysis.impact.affected.routes, key=lambda each: len(each.via))
    routes = list(dict.fromkeys(each.route.path for each in reached if each.via[0] in paths))
    if len(routes) > MAX_ROUTES_NAMED:
        return f"This reaches {count(len(routes), 'route')}."
    return f"This reaches {quoted(routes)}." if routes else ""


def _route(change: RouteChange) -> str:
    return " → ".join(route.label for route in (change.old, change.new) if route)


def _noun(noun: str, items: Sequence[str]) -> str:
    return noun if len(set(items)) == 1 else f"{noun}s"
