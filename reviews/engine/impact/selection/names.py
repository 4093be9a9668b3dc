"""Links by name and text: a test beside its subject, and files that the graph knows nothing about."""

import re
from collections.abc import Iterable

from reviews.engine.change import Change, Snapshot
from reviews.engine.impact.graph import build_graph
from reviews.engine.impact.links.linker import is_template
from reviews.engine.impact.links.tree import folder_of, name_of
from reviews.engine.impact.selection.choice import IMPORTS, IN_DOUBT, NEIGHBOUR, WHOLE_SUITE, Choice
from reviews.engine.ports import FactStore

OTHER_LANGUAGES = {
    ".go": "Go",
    ".rb": "Ruby",
    ".erb": "Ruby",
    ".java": "Java",
    ".kt": "Kotlin",
    ".scala": "Scala",
    ".rs": "Rust",
    ".php": "PHP",
    ".cs": "C#",
    ".swift": "Swift",
    ".ex": "Elixir",
    ".exs": "Elixir",
    ".c": "C",
    ".h": "C",
    ".cc": "C++",
    ".cpp": "C++",
    ".dart": "Dart",
}
OTHER_SPEC = r"(?:_test|_spec|Tests?|Spec|IT)\.\w+$|(?:^|/)(?:test_\w+\.\w+|tests/\w+\.rs)$"
TEST_AFFIX = r"^(?:e2e_)?tests?_|_(?:tests?|spec)$|(?<=[a-z])(?:Tests?|Spec|IT)$"
TEST_FOLDER = r"(?<![^/])(?:__tests__|tests?|spec|unit|src|main|app|lib)/"


def language_of(path: str) -> str | None:
    return OTHER_LANGUAGES.get(path[path.rfind(".") :])


def other_specs(files: Iterable[str]) -> list[str]:
    endings = tuple(OTHER_LANGUAGES)
    return [path for path in files if path.endswith(endings) and re.search(OTHER_SPEC, path)]


def choose_neighbours(choice: Choice, changed: list[str]) -> None:
    """cart.ts has cart.test.ts beside it, in a test folder there, or at the same place in a test tree."""
    subjects: dict[str, list[str]] = {}
    for path in changed:
        if path not in choice.specs:
            subjects.setdefault(_stem(path), []).append(path)
    for spec in choice.specs:
        stem = _stem(spec)
        for path in subjects.get(stem) or subjects.get(_without_affix(stem), []):
            if _place(path) == _place(spec) and path.endswith(".py") == spec.endswith(".py"):
                choice.offer(spec, (path,), NEIGHBOUR, "is named after it")


def choose_by_text(choice: Choice, snapshot: Snapshot, unlinked: list[str]) -> None:
    """For code in other languages and data that nothing imports: the tests that spell its name."""
    others = [spec for spec in choice.specs if spec not in choice.inventory]
    code = [path for path in unlinked if language_of(path) and path not in choice.specs]
    for path in code:
        words = re.split(r"[_-]", _stem(path))
        pattern = rf"(?i)\b{'_?'.join(map(re.escape, words))}s?\b"
        same_language = [spec for spec in others if language_of(spec) == language_of(path)]
        named = [spec for spec, text in snapshot.texts(same_language).items() if re.search(pattern, text)]
        for spec in same_language:
            if spec in named:
                choice.offer(spec, (path,), IMPORTS, "names it")
            elif folder_of(spec) == folder_of(path):
                choice.offer(spec, (path,), WHOLE_SUITE, "is in the same package")
            elif not named:
                choice.offer(spec, (path,), IN_DOUBT, "may use it: no test names it")
    data = [path for path in unlinked if not language_of(path) and _is_test_data(path)]
    for path in data:
        # A test that builds the name from parts still stands near its data.
        home = re.split(r"(?<![^/])_*(?:fixtures|test_?data|data|assets|resources)_*/", folder_of(path))[0]
        near = [spec for spec in choice.specs if spec.startswith(home)]
        named = [spec for spec, text in snapshot.texts(near).items() if name_of(path) in text]
        for spec in named or near:
            choice.offer(
                spec, (path,), IMPORTS if named else IN_DOUBT, "names it" if named else "may read it"
            )


def choose_for_unnamed_templates(choice: Choice, change: Change, store: FactStore) -> None:
    """Django finds some templates by convention: those of generic views, the admin, sign-in and errors."""
    for path, _, status, *_ in change.paths:
        graph = build_graph(change.base if status == "removed" else change.head, store)
        is_page = "templates/" in path and is_template(path) and not path.endswith(".md")
        if is_page and not graph.clauses(path):
            for spec, test in choice.inventory.items():
                if test.visits and spec.endswith(".py"):
                    choice.offer(spec, (path,), IN_DOUBT, "may render it: no code names this template")


def _is_test_data(path: str) -> bool:
    return re.search(
        r"(?<![^/])_*(?:fixtures|test_?data|tests?|e2e|cypress|playwright)_*/", path
    ) is not None and (
        not path.endswith((".md", ".py", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".snap"))
        and "-snapshots/" not in path
    )


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]


def _without_affix(stem: str) -> str:
    return re.sub(TEST_AFFIX, "", stem) if "est" in stem or "pec" in stem or "IT" in stem else stem


def _place(path: str) -> str:
    return re.sub(TEST_FOLDER, "", folder_of(path))
