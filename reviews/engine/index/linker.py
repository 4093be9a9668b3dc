"""Turns each file's references into links to other files."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.errors import InputError
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages import references as ref
from reviews.engine.languages.javascript.configs import (
    UNREADABLE,
    Config,
    is_tool_config,
    read_json_config,
    read_tool_config,
)
from reviews.engine.languages.javascript.imports import scan_component, scan_script
from reviews.engine.languages.javascript.projects import Projects
from reviews.engine.languages.javascript.resolve import ScriptResolver
from reviews.engine.languages.markup.imports import (
    scan_requirements,
    scan_runner_config,
    scan_style,
    scan_template,
)
from reviews.engine.languages.python.imports import scan_python
from reviews.engine.languages.python.resolve import PythonResolver
from reviews.engine.languages.tree import Tree
from reviews.engine.limits import MAX_LINKS
from reviews.engine.paths import SCRIPT_ENDINGS, STYLE_ENDINGS, folder_of, join, name_of
from reviews.engine.ports import FactStore

TEMPLATE_ENDINGS = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".njk", ".djhtml")
TEXT_TEMPLATE_ENDINGS = (".txt", ".xml", ".json", ".md", ".svg", ".mjml", ".eml")
# Folders in which frameworks and tests look a file up by its name.
LOOKUP_FOLDERS = r"(?:^|/)(?:\w*templates|jinja2|static|public|assets|fixtures|resources|\w*data)/"
PROSE_ENDINGS = (".md", ".rst")
PLACEHOLDER = r"%\w|\{[^{}]*\}"
MAX_PLACEHOLDERS = 3

Resolved = tuple[list[str], bool, list[str]]  # files, whether each is taken whole, and marks


def is_template(path: str) -> bool:
    return path.endswith(TEMPLATE_ENDINGS) or ("templates/" in path and path.endswith(TEXT_TEMPLATE_ENDINGS))


def scanner_of(path: str) -> Callable[[str], ref.Scan] | None:
    if "node_modules/" in path or path.endswith((".min.js", ".min.css")) or path.startswith(".yarn/"):
        return None
    if path.endswith(".py"):
        return scan_python
    if path.endswith(("package.json", ".babelrc")) or ("config" in path and _is_tool_config(name_of(path))):
        return scan_runner_config
    if "requirements" in path and path.endswith((".txt", ".in")) and not is_template(path):
        return scan_requirements
    if path.endswith((".vue", ".svelte", ".astro")):
        return scan_component
    if path.endswith(SCRIPT_ENDINGS):
        return scan_script
    if path.endswith(STYLE_ENDINGS):
        return scan_style
    return scan_template if is_template(path) else None


def _is_tool_config(name: str) -> bool:
    return is_tool_config(name) or name.startswith("babel.config.")


def scan_files(snapshot: Snapshot, store: FactStore, paths: Iterable[str]) -> dict[str, ref.Scan | None]:
    """None for a file that should be scanned but cannot be read."""
    groups: dict[Callable[[str], ref.Scan], list[str]] = {}
    for path in paths:
        if scanner := scanner_of(path):
            groups.setdefault(scanner, []).append(path)
    scans: dict[str, ref.Scan | None] = {}
    for scanner, group in groups.items():
        scans |= dict.fromkeys(group) | facts_per_blob(snapshot, store, scanner.__name__, group, scanner)
    return scans


def read_configs(snapshot: Snapshot, store: FactStore, paths: Iterable[str]) -> dict[str, Config]:
    configs: dict[str, Config] = {path: {UNREADABLE: True} for path in paths if path in snapshot.files}
    tools = [path for path in configs if is_tool_config(name_of(path))]
    others = configs.keys() - tools
    configs |= facts_per_blob(snapshot, store, "tool config", tools, read_tool_config)
    return configs | facts_per_blob(snapshot, store, "json config", others, read_json_config)


class Linker:
    """`configs` holds those that are known by their name; `extended` gains each other one that is read."""

    def __init__(
        self, snapshot: Snapshot, store: FactStore, configs: dict[str, Config], extended: dict[str, Config]
    ) -> None:
        self._snapshot, self._store = snapshot, store
        self._configs, self._extended = configs, extended
        self._tree = Tree(snapshot)
        self._python = PythonResolver(self._tree)
        self._resolved: dict[tuple[str, object, str], Resolved] = {}
        self._links_left = MAX_LINKS

    @cached_property
    def projects(self) -> Projects:
        return Projects(self._configs, self._config)

    @cached_property
    def _scripts(self) -> ScriptResolver:
        return ScriptResolver(self._tree, self.projects)

    def resolve(self, path: str, specifier: str) -> str | None:
        if path.endswith(".py"):
            return self._python.module(folder_of(path), specifier)
        return self._scripts.script(folder_of(path), specifier)

    def link(self, path: str, scan: ref.Scan) -> tuple[dict[str, str], list[str]]:
        """The files that this one needs, each with its clauses, and this file's marks."""
        folder = folder_of(path)
        # Files that see the same packages share their answers.
        shared = self._python.roots(folder) if path.endswith(".py") else self.projects.scope(folder).folder
        links: dict[str, list[str]] = {}
        marks = list(scan[1])
        for kind, specifier, clause in scan[0]:
            is_local = specifier[0] == "." or kind in (ref.FILE, ref.STYLE)
            key = (kind, folder if is_local else shared, specifier)
            targets, is_whole, found = self._resolved.get(key) or self._resolve(key, folder)
            for target in targets:
                links.setdefault(target, []).append(_as_module(clause) if is_whole else clause)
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

    def _resolve(self, key: tuple[str, object, str], folder: str) -> Resolved:
        kind, _, specifier = key
        marks = self._tree.marks = []
        is_whole = False
        found: str | list[str] | None
        if kind == ref.SCRIPT:
            found = self._scripts.every_script(folder, specifier)
        elif kind == ref.PYTHON:
            found, is_whole = self._python.imported(folder, specifier)
        elif kind == ref.DOTTED:
            found = self._python.dotted(folder, specifier)
        elif kind == ref.STYLE:
            found = self._scripts.style(folder, specifier)
        elif kind == ref.GLOB:
            found = self._scripts.glob(folder, specifier)
        else:
            found = self._named_files(folder, specifier)
        self._tree.marks = []
        answer = self._resolved[key] = ([found] if isinstance(found, str) else found or [], is_whole, marks)
        return answer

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

    def _config(self, path: str) -> Config:
        if path in self._configs:
            return self._configs[path]
        if path not in self._extended:
            self._extended[path] = read_configs(self._snapshot, self._store, [path]).get(path, {})
        return self._extended[path]


def _as_module(clause: str) -> str:
    """`from package import module` takes the whole module, under the name that the clause gives it."""
    name = clause.strip("}").replace("{", " ").split()[-1]
    if clause.startswith("export "):
        return f"export * as {name}"
    return clause if clause.startswith("type ") else f"* as {name}"
