"""Which files a change reaches: those that need it, and those that a framework ties to it."""

from collections.abc import Iterable

from reviews.engine.change import Change
from reviews.engine.index.graph import Graph, build_graph
from reviews.engine.index.linker import linking_language, scan_files
from reviews.engine.index.walk import Walk
from reviews.engine.languages.references import exported_names
from reviews.engine.languages.registry import LANGUAGES, language_of
from reviews.engine.paths import folder_of, name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection import catalogues
from reviews.engine.selection.loaders import loaders_of


def reach_files(change: Change, store: FactStore, graph: Graph) -> Walk:
    old_paths = {changed.path: changed.old_path for changed in change.paths if changed.old_blob}

    def names_on_either_side(path: str) -> set[str]:
        """A name that the change removed still has users."""
        names = graph.exported_names(path)
        if names and old_paths.get(path) in change.base.files:
            scan = scan_files(change.base, store, [old_paths[path]]).get(old_paths[path])
            names |= exported_names(scan[2] if scan else "*")
        return names

    walk = Walk(graph, names_on_either_side)
    messages = {changed for changed in change.paths if catalogues.is_catalogue(changed.path)}
    for changed in change.paths:
        if changed in messages:
            walk.add_without_importers(changed.path)
        else:
            walk.add(changed.path)
    for catalogue, users in catalogues.MessageUsers(change, store).shown_by():
        if users is None:
            walk.add(catalogue)
        for path in users or ():
            if path not in walk.starts:
                walk.add(path, catalogue)
    for changed in change.paths:
        if changed.status in ("removed", "renamed") and changed not in messages:
            walk.add(changed.old_path)
            for importer in build_graph(change.base, store).importers(changed.old_path):
                if importer in change.head.files:
                    walk.add(importer, changed.old_path)
        for path in graph.implied_users(changed):
            if path not in old_paths:
                walk.add(path, changed.path)
    others = [changed for changed in change.paths if changed not in messages]
    for loader, path in loaders_of(others, change.head, store, graph):
        if loader not in walk.starts:
            walk.add(loader, path)
    walk.finish()
    return walk


def doubtful_files(walk: Walk, graph: Graph) -> Walk:
    """Files that may need the change: the unread, and those with a broken import that is named like it."""
    doubts = Walk(graph)
    changed = [path for path, source in walk.files.items() if not source and language_of(path)]
    by_name = {(language_of(path), _module_name(path)): path for path in changed}

    def suspect(path: str, causes: Iterable[str | None]) -> None:
        if cause := next((cause for cause in causes if cause and cause != path), None):
            doubts.add_without_importers(cause)
            doubts.add(path, cause)

    for path, specifiers in graph.unresolved.items():
        language = linking_language(path)
        for specifier in specifiers:
            names = [_module_name(specifier)] if "/" in specifier else specifier.split(".")[-2:]
            suspect(path, (by_name.get((language, name)) for name in names))
    unread = set(graph.unread)
    # One cause of each language will do, and best one that was read.
    causes = {language_of(path): path for path in sorted(changed, key=lambda path: path not in unread)}
    for path in graph.unread:
        language = linking_language(path)
        suspect(path, [causes.get(language)] if language else causes.values())
    doubts.finish()
    return doubts


def _module_name(path: str) -> str:
    name = name_of(path).partition(".")[0]
    is_index = any(name == language.index_name for language in LANGUAGES)
    return name_of(folder_of(path)[:-1]) if name and is_index else name
