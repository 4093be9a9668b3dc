"""Turns each file's references into links to other files."""

import re
from collections.abc import Callable, Hashable, Iterable

from reviews.engine.change import Snapshot
from reviews.engine.errors import InputError
from reviews.engine.index.classes import LOOKUP_FOLDERS, is_template
from reviews.engine.index.per_blob import read_each
from reviews.engine.languages import references as ref
from reviews.engine.languages.language import Language
from reviews.engine.languages.markup.imports import scan_template
from reviews.engine.languages.registry import LANGUAGES, language_of
from reviews.engine.languages.resolver import UNREADABLE, Config, ConfigReader, Resolution, Resolver, Scanner
from reviews.engine.languages.tree import FileLookup
from reviews.engine.limits import MAX_LINKS
from reviews.engine.paths import folder_of, join
from reviews.engine.ports import FactStore

RESOLVERS = {language: language.resolver() or Resolver for language in LANGUAGES}
PROSE_ENDINGS = (".md", ".rst")
PLACEHOLDER = r"%\w|\{[^{}]*\}"
MAX_PLACEHOLDERS = 3


def linking_language(path: str) -> Language | None:
    """The file's own, or the one that scans it all the same, as JavaScript does a style sheet."""
    return language_of(path) or next((each for each in LANGUAGES if RESOLVERS[each].scanner(path)), None)


def config_reader(path: str) -> ConfigReader | None:
    return next(filter(None, (resolver.config_reader(path) for resolver in RESOLVERS.values())), None)


def _scanner(path: str) -> Scanner | None:
    if "node_modules/" in path or path.startswith(".yarn/"):
        return None
    if language := linking_language(path):
        return RESOLVERS[language].scanner(path)
    return scan_template if is_template(path) else None


def scan_files(snapshot: Snapshot, store: FactStore, paths: Iterable[str]) -> dict[str, ref.Scan | None]:
    return read_each(snapshot, store, paths, _scanner)


def read_configs(
    snapshot: Snapshot,
    store: FactStore,
    paths: Iterable[str],
    reader_of: Callable[[str], ConfigReader | None] = config_reader,
) -> dict[str, Config]:
    configs = read_each(snapshot, store, paths, reader_of)
    return {path: {UNREADABLE: True} if config is None else config for path, config in configs.items()}


class Linker:
    """`configs` holds those that are known by their name; `extended` gains each other one that is read."""

    def __init__(
        self, snapshot: Snapshot, store: FactStore, configs: dict[str, Config], extended: dict[str, Config]
    ) -> None:
        self._snapshot, self._store = snapshot, store
        self._configs, self._extended = configs, extended
        self._tree = FileLookup(snapshot)
        self.resolvers: dict[Language | None, Resolver] = {None: Resolver(self._tree, {}, self._config)}
        for language, resolver in RESOLVERS.items():
            own = {path: config for path, config in configs.items() if resolver.config_reader(path)}
            self.resolvers[language] = resolver(self._tree, own, self._config)
        self._resolved: dict[Hashable, tuple[Resolution, list[str]]] = {}  # each with the marks that it left
        self._links_left = MAX_LINKS

    def link(self, path: str, scan: ref.Scan) -> tuple[dict[str, str], list[str]]:
        """The files that this one needs, each with its clauses, and this file's marks."""
        folder = folder_of(path)
        resolver = self.resolvers[linking_language(path)]
        scope, relative_kinds = resolver.scope(folder), (ref.FILE, *resolver.relative_kinds)
        links: dict[str, list[str]] = {}
        marks = list(scan[1])
        for kind, specifier, clause in scan[0]:
            is_relative = specifier[0] == "." or kind in relative_kinds
            key = (resolver, kind, folder if is_relative else scope, specifier)
            if key not in self._resolved:
                self._resolved[key] = self._resolve(resolver, kind, folder, specifier)
            (targets, is_module), found = self._resolved[key]
            for target in targets:
                links.setdefault(target, []).append(_as_module(clause) if is_module else clause)
            if found and not targets and (clause == ref.NAMED or clause.startswith("type ")):
                # Nothing runs it, so it is no cause for doubt.
                found = [mark for mark in found if not mark.startswith(ref.UNRESOLVED)]
            marks += found
            self._links_left -= len(targets)
            if self._links_left < 0:
                raise InputError(
                    f"This repository's files name each other over {MAX_LINKS:,} times, which is the limit. "
                    f"Look for generated code or wide globs, as in {path}."
                )
        return {target: ";".join(clauses) for target, clauses in links.items()}, marks

    def _resolve(self, resolver: Resolver, kind: str, folder: str, name: str) -> tuple[Resolution, list[str]]:
        marks = self._tree.marks = []
        is_file = kind == ref.FILE
        found = (
            Resolution(self._named_files(folder, name)) if is_file else resolver.resolve(kind, folder, name)
        )
        self._tree.marks = []
        return found, marks

    def _named_files(self, folder: str, name: str) -> list[str]:
        """A template, static file or fixture, which a string names from some folder that we do not know."""
        if name.startswith("."):
            return list(filter(None, [self._tree.find(join(folder, name), ("",))]))
        pieces = re.split(PLACEHOLDER, f"%s{name}" if name[0] == "-" else name)
        if len(pieces) > 1:
            is_telling = "." in pieces[-1] and "".join(pieces).rpartition(".")[0].strip("/-_.")
            similar = self._tree.like(pieces) if is_telling and len(pieces) <= MAX_PLACEHOLDERS + 1 else []
            return [path for path in similar if re.search(LOOKUP_FOLDERS, path)]
        return [
            path
            for path in self._tree.ending_in(name)
            if (folder.startswith(path[: -len(name)]) and not name.endswith(PROSE_ENDINGS))
            or name.startswith(("templatetags/", "management/commands/"))
            or re.search(LOOKUP_FOLDERS, path)
        ]

    def _config(self, path: str, reader: ConfigReader) -> Config:
        if path in self._configs:
            return self._configs[path]
        if path not in self._extended:
            found = read_configs(self._snapshot, self._store, [path], lambda _: reader)
            self._extended[path] = found.get(path, {})
        return self._extended[path]


def _as_module(clause: str) -> str:
    """`from package import module` takes the whole module, under the name that the clause gives it."""
    name = clause.strip("}").replace("{", " ").split()[-1]
    if clause.startswith("export "):
        return f"export * as {name}"
    return clause if clause.startswith("type ") else f"* as {name}"
