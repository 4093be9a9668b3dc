"""A name, a route or a response field that is gone while other code still uses it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.phrases import in_words, name_of, quoted, steps_to
from reviews.engine.checklist.places.addresses import typed_address
from reviews.engine.checklist.records import AUTHOR, ManualCheck
from reviews.engine.index.classes import classify, is_code
from reviews.engine.index.routes.match import RouteTable, is_literal, segments
from reviews.engine.languages.comments import lines_of
from reviews.engine.languages.routing.route import Route
from reviews.engine.limits import MAX_LINE_CHARS
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.records import RuleFinding
from reviews.engine.rules.subjects import Subjects, definition_at, short_path
from reviews.engine.schema import CodeRef
from reviews.engine.signals.contracts import gone_fields
from reviews.engine.wording import listing

# A URL or a route's name, where something follows it.
LINK = re.compile(
    r"""(?:\b(?:href|to|action|hx-(?:get|post|put|delete))\s*[=:]\s*\{?|\b(?:fetch\w*|push|replace"""
    r"""|navigate|goto|redirect"""
    r"""|useSWR|(?:axios|api|http|client|\$)\.\w+|axios)(?:<[^()\n]{0,80}>)?\(\s*)["'`](?P<url>/[^"'`\s]*)"""
    r"""|(?:\{%\s*url\s+|\b(?:reverse(?:_lazy)?|redirect|url_for)\(\s*)["'](?P<name>[\w:.-]+)["']"""
)
SIGNS = ('"/', "'/", "`/", "{% url", "reverse", "redirect(", "url_for(")
PLACEHOLDER = re.compile(r"\$\{[^}]*\}?|\{\{[^}]*\}*")


class Link(NamedTuple):
    target: str
    file: str
    line: int


def leftovers(analysis: Analysis, subjects: Subjects) -> Iterator[RuleFinding]:
    links = _Links(analysis)
    yield from _names(analysis, subjects)
    yield from _routes(analysis, links, subjects)
    yield from _fields(analysis, links, subjects)


class _Links:
    """The product's links to its own routes, read only once a route or a field has gone."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.head_routes = RouteTable(analysis.impact.routes)
        self.plain_lines = cache(lambda path: lines_of(path, analysis.change.head.text(path) or "").plain)

    @cached_property
    def _by_word(self) -> dict[str, list[Link]]:
        """Each link under its whole target, and under each segment of it."""
        head = self._analysis.change.head
        paths = [path for path in head.files if is_code(path) and classify(path) == "source"]
        links: dict[str, list[Link]] = {}
        for path, text in head.texts(paths).items():
            position, line = 0, 1
            for found in LINK.finditer(text) if any(sign in text for sign in SIGNS) else ():
                line += text.count("\n", position, found.end())
                position = found.end()
                target = found["name"] or PLACEHOLDER.sub("*", found["url"])
                for word in {target, *re.split("[/?#*]", target)} - {""}:
                    links.setdefault(word, []).append(Link(target, path, line))
        return links

    def to(self, route: Route, table: RouteTable) -> list[Link]:
        word = next((segment for segment in reversed(segments(route.path)) if is_literal(segment)), "")
        return [
            link
            for link in dict.fromkeys(
                link for key in (word, route.name) for link in self._by_word.get(key or "", ())
            )
            if route in table.visited(link.target) and self.plain_lines(link.file)[link.line].strip()
        ]


def _users(places: list[CodeRef]) -> str:
    return listing(list(dict.fromkeys(short_path(place.file) for place in places)), 2)


def _names(analysis: Analysis, subjects: Subjects) -> Iterator[RuleFinding]:
    at_risk = {test.path for test in analysis.tests_at_risk}
    for gone in analysis.impact.removed_names:
        uses = [CodeRef(file=use.file, line=use.line) for use in gone.uses if use.file not in at_risk]
        in_product = [use for use in uses if classify(use.file) != "test"]
        if not uses:
            continue
        name, users = quote(gone.name), _users(in_product or uses)
        fate = f"was renamed to {quote(gone.renamed_to)}" if gone.renamed_to else "is gone"
        title = f"{name} {fate}, but is still used in {users}"
        why = f"{gone.file} no longer provides it, and {(in_product or uses)[0]} was not updated."
        file = analysis.scope.by_path[gone.file]
        if file.status == "renamed":
            title = f"{short_path(file.path)} moved, and {users} still imports the old path"
            why = f"{file.old_path} is now {file.path}, and {(in_product or uses)[0]} was not updated."
        place = subjects.place(in_product[0].file, in_product[0].line) if in_product else None
        check = (
            ManualCheck(
                f"Check that {name_of(place) if place else 'the app'} still loads",
                ["Build and start the app.", *steps_to(place), "Do what it is for, once from start to end."],
                "It builds, loads and works, with no error page.",
                type="integration",
                place=place,
            )
            if in_product
            else ManualCheck(
                "Check that the tests still load",
                ["Run them."],
                "None fails on a missing name.",
                type="unit",
                who=AUTHOR,
            )
        )
        yield RuleFinding(
            (gone.name,),
            title,
            "public_api",
            "high" if in_product else "medium",
            "likely",
            why,
            "That code fails when it is loaded or run."
            if in_product
            else "Those tests fail before they check anything.",
            [CodeRef(file=gone.file, line=gone.line), *(in_product or uses)],
            ("public_api", "response_shape"),
            [check],
        )


def _routes(analysis: Analysis, links: _Links, subjects: Subjects) -> Iterator[RuleFinding]:
    base_routes = RouteTable(analysis.impact.base_routes)
    for change in analysis.impact.route_changes:
        if not change.old:
            continue
        dead = [
            link
            for link in links.to(change.old, base_routes)
            if not links.head_routes.visited(link.target)
            and not (change.redirected and link.target[0] == "/")
        ]
        if not dead:
            continue
        places = [CodeRef(file=link.file, line=link.line) for link in dead]
        target, users = quote(dead[0].target), _users(places)
        fate = (
            f"moved to {change.new.label}" if change.new and change.kind == "moved" else f"was {change.kind}"
        )
        place, old = subjects.place(places[0].file, places[0].line), typed_address(change.old.path)
        links_there = (
            each for each in subjects.reading.screens.of(places[0].file) if each.kind in ("link", "button")
        )
        label = next(
            (each.label for each in links_there if each.line <= places[0].line <= each.last_line), ""
        )
        check = ManualCheck(
            f"Follow the link to {old}" + (f" from {name_of(place)}" if place else ""),
            [*steps_to(place, label), f"Press {quoted(label)}." if label else f"Use what leads to {old}."],
            "It arrives at a working page, with no 404 or server error.",
            type="e2e",
            place=place,
        )
        yield RuleFinding(
            (change.old.path,),
            f"{change.old.label} {fate}, but is still linked from {users}",
            "route",
            "high",
            "likely",
            f"{places[0]} asks for {target}, and no route answers to that now.",
            "People who follow it get an error page.",
            [CodeRef(file=change.file, line=change.line), *places],
            ("route_changed", "public_api"),
            [check],
            is_breaking=True,
        )


def _fields(analysis: Analysis, links: _Links, subjects: Subjects) -> Iterator[RuleFinding]:
    handlers = {path for route in analysis.impact.routes for path in route.handlers}
    for file in analysis.scope.behavioural_files:
        for field in gone_fields(file) if file.file_class == "source" and file.path in handlers else ():
            served = (route for route in analysis.impact.routes if file.path in route.handlers)
            route = _route_of(
                definition_at(file, field.line), list(served), subjects.routes(file.path, [field.line])
            )
            if not route or not (field.is_sent or route.symbol):
                continue
            callers = dict.fromkeys(link.file for link in links.to(route, links.head_routes))
            places = [read for path in callers for read in _reads(field.name, path, links)]
            if not places:
                continue
            name, users = quote(field.name), _users(places)
            place, words = subjects.place(places[0].file, places[0].line), in_words(field.name)
            check = ManualCheck(
                f"Check the {words}" + (f" on {name_of(place)}" if place else " where it is shown"),
                [*steps_to(place), f"Find where the {words} should appear."],
                'The value is there: no blank, "undefined" or "NaN".',
                f"A record whose {words} is not empty.",
                "e2e",
                place,
            )
            yield RuleFinding(
                (field.name,),
                f"{route.label} no longer returns {name}, which is still read in {users}",
                "response_shape",
                "high",
                "likely",
                f"{places[0].file} calls this route and reads {name} at line {places[0].line}.",
                "The screen shows a blank or a wrong value, or fails to draw.",
                [CodeRef(file=file.path, line=field.line), *places],
                ("response_shape", "public_api"),
                [check],
                is_breaking=True,
            )


def _route_of(function: str, served: list[Route], reached: list[Route]) -> Route | None:
    """Of those that a file serves, the one that names the function, or else one that leads to it."""
    named = (
        route
        for route in served
        if function.partition(".")[0] in (route.symbol or None, route.method or None)
    )
    return next(named, None) or next((route for route in reached if route in served), None)


def _reads(field: str, path: str, links: _Links) -> list[CodeRef]:
    name = re.escape(field)
    read = re.compile(
        rf"""(?<!console)[\w)\]]\??\.{name}\b(?!\(|\s*=[^=])|\[["']{name}["']\]"""
        rf"""|\{{[\w\s,]*\b{name}\b[\w\s,]*\}}\s*=[^=>]"""
    )
    return [
        CodeRef(file=path, line=number)
        for number, text in enumerate(links.plain_lines(path))
        if field in text and read.search(text[:MAX_LINE_CHARS])
    ]
