"""Links by name and text: a test beside its subject, and files that the graph knows nothing about."""

import re

from reviews.engine.change import Change, Snapshot
from reviews.engine.index.classes import INVENTORY_ENDINGS, is_server_code, is_template, other_language
from reviews.engine.index.graph import build_graph
from reviews.engine.paths import folder_of, name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection.choice import IMPORTS, IN_DOUBT, NEIGHBOUR, WHOLE_SUITE, Selection
from reviews.engine.substrings import SubstringFinder

TEST_AFFIX = r"^(?:e2e_)?tests?_|_(?:tests?|spec)$|(?<=[a-z])(?:Tests?|Spec|IT)$"
DATA_FOLDER = r"(?<![^/])_*(?:fixtures|test_?data|data|assets|resources)_*/"
HOLDS_TEST_DATA = r"(?<![^/])_*(?:fixtures|test_?data|tests?|e2e|cypress|playwright)_*/"
TEST_FOLDER = r"(?<![^/])(?:__tests__|tests?|spec|unit|src|main|app|lib)/"


def choose_neighbours(selection: Selection, changed: list[str]) -> None:
    """cart.ts has cart.test.ts beside it, in a test folder there, or at the same place in a test tree."""
    subjects = {
        (_stem(path), _place(path)): path for path in reversed(changed) if path not in selection.specs
    }
    stems = {stem for stem, _ in subjects}
    for spec in selection.specs:
        stem = _stem(spec)
        for name in (stem, _without_affix(stem)):
            if name in stems and (path := subjects.get((name, _place(spec)))):
                selection.offer(spec, (path,), NEIGHBOUR, "is named after it")


def choose_by_text(selection: Selection, snapshot: Snapshot, unlinked: list[str]) -> None:
    """For code in other languages and data that nothing imports: the tests that spell its name."""
    code: dict[str, list[str]] = {}
    data: dict[str, list[str]] = {}
    for path in unlinked:
        if language := other_language(path):
            code.setdefault(language, []).append(path)
        elif _is_test_data(path):
            data.setdefault(re.split(DATA_FOLDER, folder_of(path))[0], []).append(path)
    for language, paths in code.items():
        specs = [spec for spec in selection.specs if other_language(spec) == language]
        _choose_for_code(selection, [path for path in paths if path not in selection.specs], specs, snapshot)
    for home, paths in data.items():
        _choose_for_data(selection, paths, selection.specs_under(home), snapshot)


def _choose_for_code(selection: Selection, paths: list[str], specs: list[str], snapshot: Snapshot) -> None:
    """order_item.rb is named by `OrderItem`, `order_item` and `order_items`."""
    names = {path: re.sub(r"[_-]", "", _stem(path)).lower() for path in paths}
    by_word = {name + plural: path for plural in ("s", "") for path, name in reversed(names.items())}
    named: set[str] = set()
    for spec, text in snapshot.texts(specs if paths else ()).items():
        if words := by_word.keys() & re.findall(r"\w+", text.replace("_", "").lower()):
            named |= words
            selection.offer(spec, (by_word[min(words)],), IMPORTS, "names it")
    by_folder = {folder_of(path): path for path in reversed(paths)}
    unnamed = next((path for path, name in names.items() if named.isdisjoint((name, f"{name}s"))), None)
    for spec in specs:
        if beside := by_folder.get(folder_of(spec)):
            selection.offer(spec, (beside,), WHOLE_SUITE, "is in the same package")
        elif unnamed:
            selection.offer(spec, (unnamed,), IN_DOUBT, "may use it: no test names it")


def _choose_for_data(selection: Selection, paths: list[str], near: list[str], snapshot: Snapshot) -> None:
    """A test that builds the name from parts still stands near its data."""
    by_name = {name_of(path): path for path in reversed(paths)}
    names, unnamed = SubstringFinder(by_name), set(by_name)
    for spec, text in snapshot.texts(near).items():
        if found := names.found_in(text):
            unnamed -= found
            selection.offer(spec, (by_name[min(found)],), IMPORTS, "names it")
    if unnamed:
        via = (by_name[min(unnamed)],)
        for spec in near:
            selection.offer(spec, via, IN_DOUBT, "may read it")


def choose_for_unnamed_templates(selection: Selection, change: Change, store: FactStore) -> None:
    """Django finds some templates by convention: those of generic views, the admin, sign-in and errors."""
    for path, _, status, *_ in change.paths:
        graph = build_graph(change.base if status == "removed" else change.head, store)
        is_page = "templates/" in path and is_template(path) and not path.endswith(".md")
        if is_page and not graph.clauses(path):
            for spec, test in selection.inventory.items():
                if test.visits and is_server_code(spec):
                    selection.offer(spec, (path,), IN_DOUBT, "may render it: no code names this template")
            return


def _is_test_data(path: str) -> bool:
    is_data = not path.endswith((".md", ".snap", *INVENTORY_ENDINGS)) and "-snapshots/" not in path
    return is_data and re.search(HOLDS_TEST_DATA, path) is not None


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]


def _without_affix(stem: str) -> str:
    return re.sub(TEST_AFFIX, "", stem) if "est" in stem or "pec" in stem or "IT" in stem else stem


def _place(path: str) -> tuple[str, bool]:
    return re.sub(TEST_FOLDER, "", folder_of(path)), is_server_code(path)
