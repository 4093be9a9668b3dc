"""Which files a change reaches: those that need it, and those that a framework ties to it."""

from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.graph import Graph, build_graph
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.walk import dependents
from reviews.engine.languages.module_names import module_name
from reviews.engine.languages.references import ROUTE
from reviews.engine.languages.registry import language_of
from reviews.engine.selection.catalogues import message_users
from reviews.engine.selection.loaders import loaders_of


class ReachedFiles(NamedTuple):
    """Each file comes with the one that it was reached from, or "" for a changed one."""

    files: dict[str, str]
    starts: dict[str, str]  # where the walk began: the changed files, and those that no import ties to them


def reach_files(change: Change, head: CommitIndex, lost: list[ReachedRoute]) -> ReachedFiles:
    graph, shown_by = head.graph, message_users(change, head)
    changed = dict.fromkeys((path for edit in change.paths for path in (edit.path, edit.old_path)), "")
    edits = [edit for edit in change.paths if edit.path not in shown_by]
    starts = {path: "" for edit in edits for path in (edit.path, edit.old_path)}
    for catalogue, users in shown_by.items():
        starts = dict.fromkeys(users, catalogue) | starts
    for edit in edits:
        if edit.status in ("removed", "renamed"):
            importers = build_graph(change.base, head.store).importers(edit.old_path)
            starts |= {path: edit.old_path for path in importers if path in change.head.files}
    for edit in change.paths:
        starts |= {path: edit.path for path in graph.implied_users(edit) if path not in changed}
    for loader, path in loaders_of(edits, change.head, head.store, graph):
        starts.setdefault(loader, path)
    # reverse() and {% url %} fail, or give another address, once their route is gone or moved.
    for route, via in lost:
        starts |= dict.fromkeys(graph.marked(ROUTE + route.name) if route.name else (), via[0])
    return ReachedFiles(changed | dependents(graph, starts) | starts | changed, starts)


def doubtful_files(changed: list[str], graph: Graph) -> dict[str, str]:
    """Files that may need the change: the unread, and those with a broken import that is named like it."""
    code = list(filter(language_of, changed))
    by_name = {module_name(path): path for path in code}
    suspects = dict.fromkeys(graph.unread, code[0]) if code else {}
    for path, specifiers in graph.unresolved.items():
        for specifier in specifiers:
            for name in by_name.keys() & specifier.rpartition("/")[2].split("."):
                suspects[path] = by_name[name]
    return dependents(graph, suspects) | suspects | dict.fromkeys(suspects.values(), "")
