"""For `affected`, whose answer is all that gets run: a file that leads to no test selects its project's.

A review leaves this out, since none of these tests is known to reach the change.
"""

from collections.abc import Iterable, Sequence

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index.classes import classify, specs_outside_inventory
from reviews.engine.index.commit import index_of
from reviews.engine.index.records import Affected
from reviews.engine.index.walk import dependents
from reviews.engine.paths import name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection.affected import OwnedArea, find_affected, reached_by_tests, without_ignored
from reviews.engine.selection.catalogues import message_users
from reviews.engine.selection.choice import FALLBACK, IN_DOUBT, Selection
from reviews.engine.selection.suites import project_of
from reviews.engine.wording import listing

NO_KNOWN_TEST = "No test is known to reach"
MAX_ROUNDS = 8  # a file that is still in doubt after these counts as leading to no test


def affected_or_whole_projects(
    change: Change, store: FactStore, areas: Sequence[OwnedArea] = (), ignore: Sequence[str] = ()
) -> Affected:
    kept = without_ignored(change, ignore)
    affected = find_affected(kept, store, areas)
    if not affected.tests and all(map(_is_documentation, kept.paths)):
        what = "documentation" if kept.paths else "paths that review.yml ignores"
        return _with_notes(affected, [f"Only {what} changed."] if change.paths else [])
    head = index_of(change.head, store)
    selection = Selection(head.tests, specs_outside_inventory(change.head.files))
    if not selection.specs:
        return _with_notes(affected, ["No test file was found in this repository."])
    chosen = {test.path for test in affected.tests}
    if len(chosen) == len(selection.specs):
        return affected

    by_project: dict[str, list[str]] = {}
    for edit in _without_tests(kept, affected, selection, store, areas):
        by_project.setdefault(_tested_project(edit.path, change, selection), []).append(edit.path)
    notes = []
    for project, paths in by_project.items():
        for spec in dependents(head.graph, change.head.under(project)) if project else selection.specs:
            selection.offer(
                spec, (paths[0],), FALLBACK, f"is a fallback: no test reaches {name_of(paths[0])}"
            )
        which = f"the tests in {project} and of its users are" if project else "every test is"
        notes.append(f"{NO_KNOWN_TEST} {listing(paths)}, so {which} selected.")
    further = (test for test in selection.ranked() if test.path not in chosen)
    return _with_notes(affected._replace(tests=(*affected.tests, *further)), notes)


def _is_documentation(edit: ChangedPath) -> bool:
    return classify(edit.path) == classify(edit.old_path) == "docs"


def _with_notes(affected: Affected, notes: list[str]) -> Affected:
    return affected._replace(notes=(*notes, *affected.notes))


def _without_tests(
    change: Change, affected: Affected, selection: Selection, store: FactStore, areas: Sequence[OwnedArea]
) -> list[ChangedPath]:
    """A test shows one of its ways to the change, so the files on none of them are asked again, alone.

    The tests that they then lead to are offered to `selection`.
    """
    if not affected.tests:
        return [edit for edit in change.paths if not _is_documentation(edit)]
    head = index_of(change.head, store)

    def unreached(edits: Iterable[ChangedPath], answer: Affected) -> list[ChangedPath]:
        reached = reached_by_tests(answer.tests, answer, head.graph)
        # A browser test whose pages are not known shows one route, and stands for them all.
        labels = {each.route.label for each in answer.routes}
        if any(test.confidence == IN_DOUBT and not labels.isdisjoint(test.via) for test in answer.tests):
            reached.update(each.via[0] for each in answer.routes)
        return [edit for edit in edits if reached.isdisjoint((edit.path, edit.old_path))]

    # A message that only files of the change show is judged with those files.
    changed = {edit.path for edit in change.paths}
    exempt = {path for path, users in message_users(change, head).items() if changed.issuperset(users)}
    left = unreached(change.paths, affected)
    left = [edit for edit in left if edit.path not in exempt and not _is_documentation(edit)]
    for _ in range(MAX_ROUNDS):
        alone = find_affected(change._replace(paths=tuple(left)), store, areas)
        for test in alone.tests:
            selection.offer(test.path, test.via, test.confidence, test.reason)
        asked, left = left, unreached(left, alone)
        if len(left) in (0, len(asked)):
            break
    return left


def _tested_project(path: str, change: Change, selection: Selection) -> str:
    """The nearest one that has tests."""
    project = project_of(path, change.head.files)
    while project and not selection.specs_under(project):
        project = project_of(project[:-1], change.head.files)
    return project
