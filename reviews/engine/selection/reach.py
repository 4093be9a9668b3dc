"""Which files a change reaches: those that need it, and those that a framework ties to it."""

import re
from collections.abc import Iterator

from reviews.engine.change import Change, ChangedPath, Snapshot
from reviews.engine.index.graph import Graph, build_graph
from reviews.engine.index.linker import scan_files
from reviews.engine.index.walk import Walk
from reviews.engine.languages.references import UNRESOLVED, exported_names
from reviews.engine.paths import SCRIPT_ENDINGS, folder_of, name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection import catalogues
from reviews.engine.selection.loaders import loaders_of

# Django loads these for an app without any import, and they change how its models behave.
BESIDE_MODELS = r"(.*/)?(?:(?:migrations|signals)/[^/]+|apps|signals|receivers)\.py"
# A bundler may take any of these for one import: button.ts, button.js, button.native.ts.
VARIANT = r"(?:\.(?:ios|android|native|web|browser|node))?\.[cm]?[jt]sx?$"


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
    for catalogue, users in catalogues.Messages(change, graph).shown_by():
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
        for path in (*_tied_to(changed.path, change.head, graph), *_meaning(changed, change.head, graph)):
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
    changed = [path for path, source in walk.files.items() if not source]
    by_name = {_module_name(path): path for path in changed if path.endswith((*SCRIPT_ENDINGS, ".py"))}
    for path, specifiers in graph.unresolved.items():
        for specifier in specifiers:
            names = specifier.split(".")[-2:] if path.endswith(".py") else [_module_name(specifier)]
            _add_doubt(doubts, path, [by_name[name] for name in names if name in by_name])
    unread = set(graph.unread)
    # One suspect of each language will do, and best one that was read.
    suspects = {
        path.endswith(".py"): path for path in sorted(by_name.values(), key=lambda p: p not in unread)
    }
    for path in graph.unread:
        _add_doubt(doubts, path, list(suspects.values()))
    doubts.finish()
    return doubts


def _add_doubt(doubts: Walk, path: str, suspects: list[str]) -> None:
    for suspect in suspects:
        if suspect.endswith(".py") == path.endswith(".py") and suspect != path:
            doubts.add_without_importers(suspect)
            doubts.add(path, suspect)
            return


def _module_name(path: str) -> str:
    name = name_of(path).partition(".")[0]
    return name_of(folder_of(path)[:-1]) if name in ("index", "__init__") else name


def _meaning(changed: ChangedPath, head: Snapshot, graph: Graph) -> Iterator[str]:
    """Files with a setting or an import that can mean this one, though the graph shows another or none."""
    if changed.path.endswith(".json"):
        for path in (changed.path, changed.old_path):
            yield from graph.extending.get(path, ())
    elif (variant := re.search(VARIANT, changed.path)) and not graph.clauses(changed.path):
        stem = changed.path[: variant.start()]
        for twin in head.under(f"{stem}."):
            if re.fullmatch(VARIANT, twin[len(stem) :]):
                yield from graph.importers(twin)


def _tied_to(path: str, head: Snapshot, graph: Graph) -> Iterator[str]:
    folder, files = folder_of(path), head.files
    if name_of(path) == "__init__.py":
        # Python runs it before any module of the package.
        yield from (other for other in head.under(folder) if other.endswith(".py"))
    elif path.endswith(".py"):
        if app := re.fullmatch(BESIDE_MODELS, path):
            models = f"{app[1] or ''}models"
            yield from head.under(f"{models}.py") + head.under(f"{models}/")
    elif path.endswith(".prisma") or ("prisma/migrations/" in path and path.endswith(".sql")):
        yield from graph.users_of("@prisma/client")
        for user in graph.marked(UNRESOLVED):
            if any("generated" in name or "prisma" in name for name in graph.marks(user, UNRESOLVED)):
                yield user
    elif "__mocks__/" in path:
        mocked = path.replace("__mocks__/", "")
        yield from (
            [mocked]
            if mocked in files
            else graph.users_of(path.partition("__mocks__/")[2].rpartition(".")[0])
        )
    elif path.endswith(".snap"):
        yield from files.keys() & [path.replace("__snapshots__/", "").removesuffix(".snap")]
    elif "-snapshots/" in path:
        yield from files.keys() & [path.partition("-snapshots/")[0]]
    elif folder and name_of(path) == "package.json":
        # Its exports and dependencies matter to whoever imports the package.
        for inner in head.under(folder):
            yield from (user for user in graph.clauses(inner) if not user.startswith(folder))
