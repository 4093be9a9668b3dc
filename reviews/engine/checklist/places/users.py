"""One step outward from a line: the lines that use the definition or the template which holds it."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.places.members import key_users, member_users, setting_users
from reviews.engine.checklist.places.procedures import procedure_callers
from reviews.engine.checklist.places.source import (
    IMPORT,
    Source,
    Span,
    Spot,
    is_markup_file,
    is_shipped,
    nearest,
    word_pattern,
)
from reviews.engine.languages.definitions import DEFAULT
from reviews.engine.languages.module_names import is_index, module_name
from reviews.engine.languages.references import WHOLE, read_clauses
from reviews.engine.languages.registry import grammar_of, language_or_plain
from reviews.engine.paths import name_of

MAX_IMPORTERS = 40  # of one name; code that more files use has no page of its own
ROUTE_EXPORTS = (DEFAULT, "loader", "action", "GET", "POST", "PUT", "PATCH", "DELETE")
VIEW_NAME = r"(?:^|/)(?:views|templates)/(.+)\.\w+$"


class Users:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._of_names: dict[tuple[str, str], list[Spot]] = {}
        self._of_members: dict[tuple[str, Span], list[Spot]] = {}

    def of(self, spot: Spot) -> list[Spot]:
        source, path = self._source, spot.path
        span = source.span_at(spot)
        if not span and (macro := self._macro_at(spot)):
            files = [path, *self._importers(path, source.graph.importers(path))]
            return source.search(macro, rf"(?<!macro )\b{macro}\(", files, path)
        if not span:
            return self._of_statement(spot)
        if span.kind in (IMPORT, "type"):
            return self._of_name(path, span.name) if span.name and not spot.word else []
        if span.owner:
            if (path, span) not in self._of_members:
                self._of_members[path, span] = member_users(source, path, span)
            return self._of_members[path, span] or self._of_name(path, span.owner)
        if span.kind != "function":
            if (callers := procedure_callers(source, spot, span, self._of_name)) is not None:
                return callers
            if by_key := key_users(source, spot, span):
                return by_key
        return self._of_name(path, span.name) or setting_users(source, path, span.name)

    def _macro_at(self, spot: Spot) -> str:
        if "endmacro" not in self._source.text(spot.path):
            return ""
        edges = re.findall(r"\{%-?\s*(?:macro (\w+)|endmacro)", self._source.between(spot.path, 1, spot.line))
        return str(edges[-1]) if edges else ""

    def _of_statement(self, spot: Spot) -> list[Spot]:
        if grammar_of(spot.path) and spot.line:
            if self._source.given_as(spot.path, spot.word):
                return self._of_name(spot.path, spot.word)
            # Such as `Card.Title = Title`.
            owner = re.match(r"[\w$]+(?=\.\w+ = )", self._source.line(spot))
            if owner and self._source.definition(spot.path, owner[0]):
                return self._of_name(spot.path, owner[0])
        return self._of_name(spot.path, WHOLE)

    def _of_name(self, path: str, name: str) -> list[Spot]:
        if (path, name) not in self._of_names:
            found = self._of_file(path) if name == WHOLE else self._of_definition(path, name)
            self._of_names[path, name] = list(dict.fromkeys(found))
        return self._of_names[path, name]

    def _of_definition(self, path: str, name: str) -> Iterator[Spot]:
        source = self._source
        given = source.given_as(path, name)
        for spot in source.mentions(path, word_pattern(name), name) if name != DEFAULT else ():
            span = source.span_at(spot)
            holder = span and (span.owner or span.name)
            if holder != name and not (given and holder in (None, DEFAULT)):
                yield spot
        for sibling in source.modules.siblings(path)[:MAX_IMPORTERS]:
            yield from source.mentions(sibling, word_pattern(name), name) if is_shipped(sibling) else ()
        seen: set[tuple[str, str]] = set()
        for there in given:
            yield from self._importing(path, there, seen)
        if not given and not source.modules[path].exports:
            yield from self._of_file(path)  # a plain script

    def _of_file(self, path: str) -> Iterator[Spot]:
        source = self._source
        if not grammar_of(path):
            yield from self._importing(path, DEFAULT, set())
        else:
            for importer in self._importers(path, source.graph.importers(path)):
                if (WHOLE, WHOLE) in (bound := self._bound(path, importer)) or is_markup_file(importer):
                    yield from self._naming(path, importer) if bound else ()
        view = re.search(VIEW_NAME, path)
        if view and is_markup_file(path) and not source.graph.importers(path):
            # Express and its template languages name a view without its ending.
            pattern = rf"""(?m)(?:render|include|extends)[(\s]+["'`]?[./]*{re.escape(view[1])}(?![\w/-])"""
            yield from source.search(view[1], pattern, source.code, path)

    def _importing(self, path: str, name: str, seen: set[tuple[str, str]]) -> Iterator[Spot]:
        """The uses of a name that a file gives, through the files that only pass it on."""
        if (path, name) in seen or len(seen) > MAX_IMPORTERS:
            return
        seen.add((path, name))
        source, takers = self._source, {}
        for importer, clauses in source.graph.clauses(path).items():
            if importer == path or not (name == DEFAULT or name in clauses or re.search(r"[*(]", clauses)):
                continue
            use = read_clauses(clauses)
            for there, here in use.passed_on:
                if there in (name, WHOLE) and is_shipped(importer):
                    if here in ROUTE_EXPORTS:
                        yield Spot(importer, 0)
                    yield from self._importing(importer, name if here == WHOLE else here, seen)
            if bound := [(there, here) for there, here in use.bound if there in (name, WHOLE)]:
                takers[importer] = bound
        for importer in self._importers(path, list(takers)):
            for there, here in takers[importer]:
                if there == WHOLE:
                    yield from self._through_module(path, name, importer, here)
                    continue
                spots = source.mentions(importer, word_pattern(here), here)
                if not grammar_of(importer):
                    spots = spots[1:] or spots  # past its import
                yield from spots
                if is_index(importer) and language_or_plain(importer).exports_imports:
                    yield from self._importing(importer, here, seen)

    def _through_module(self, path: str, name: str, importer: str, alias: str) -> list[Spot]:
        """The importer holds the module itself, takes all its names, or names the file."""
        source, word = self._source, re.escape(name)
        if name != DEFAULT:
            if is_markup_file(importer) and language_or_plain(path).runs_in_browser:
                return self._naming(path, importer)
            if is_markup_file(importer):
                return source.mentions(importer, rf"(?:\{{%-?\s*|\|){self._tag_name(path, name)}\b", name)
            module = re.escape(module_name(path))
            holder = "" if alias == WHOLE else rf"(?:{re.escape(alias)}|{module})[.:]"
            return source.mentions(importer, rf"(?<![\w$]){holder}{word}(?![\w$])", name)
        if grammar_of(importer) and (grammar_of(path) or alias.isidentifier()):
            held = [each[0] for each in source.modules[importer].imports if module_name(path) in each[1]]
            for local in [alias] if alias.isidentifier() else held[:1]:
                return source.mentions(importer, word_pattern(local), local)
        return self._naming(path, importer)

    def _tag_name(self, path: str, function: str) -> str:
        body = self._source.body(path, self._source.definition(path, function))
        named = re.search(r"""@register\.\w+\([^()]*?name=["'](\w+)""", body)
        return named[1] if named else re.escape(function)

    def _naming(self, path: str, importer: str) -> list[Spot]:
        source, steps = self._source, path.split("/")
        for ending in ("/".join(steps[-2:]), steps[-1], name_of(path).partition(".")[0]):
            if spots := source.mentions(importer, rf"""(?<![\w.-]){re.escape(ending)}["'`?]"""):
                return spots
        # A generic view names its template after its model.
        model = re.escape(name_of(path).partition("_")[0])
        kind = {"form": "Create|Update", "delete": "Delete"}.get(last := re.split("[_.]", path)[-2], last)
        pattern = rf"(?i)class \w+\([^()]*(?:{kind})View[^()]*\):(?=(?:\n .*){{0,8}}?\n .*= *[\w.]*{model}\b)"
        is_implied = importer.endswith(".py") and last.isalpha()
        return source.mentions(importer, pattern) if is_implied else [Spot(importer, 0)]

    def _bound(self, path: str, importer: str) -> tuple[tuple[str, str], ...]:
        return read_clauses(self._source.graph.clauses(path)[importer]).bound

    def _importers(self, path: str, importers: list[str]) -> list[str]:
        chosen = nearest(filter(is_shipped, importers), path, MAX_IMPORTERS)
        self._source.load(chosen)
        return chosen
