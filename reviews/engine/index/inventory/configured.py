"""Where the runners' own settings and the usual names of tests disagree."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from reviews.engine.change import Snapshot
from reviews.engine.deadline import UndecidedError, is_overdue
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_regex
from reviews.engine.index.classes import classify, is_spec
from reviews.engine.index.inventory.read import Overrides, runner_of
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.language import Language
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.testing.records import UNKNOWN_TESTS, TestPatterns
from reviews.engine.paths import as_folder, folder_of, folders_above, join, name_of
from reviews.engine.ports import FactStore
from reviews.engine.regexes import pattern_finds

NEVER_TESTS = ("__init__.py", "conftest.py", ".d.ts")
EXTGLOB = r"([?*+@]?)\(([^()]*)\)|\[(\w+)\]"


def find_overrides(
    snapshot: Snapshot, store: FactStore, configs: list[str], test_code: list[str]
) -> Overrides:
    added: dict[str, bool] = {}
    matched: set[str] = set()
    is_known: dict[tuple[str, str], bool] = {}  # for a folder and a kind
    for folder, language, kind, patterns in _read_configs(snapshot, store, configs):
        is_known[folder, kind] = is_known.get((folder, kind), True) and bool(
            patterns.globs or patterns.regexes
        )
        try:
            fits = _matcher(folder, patterns)
            for path in _candidates(snapshot, folder, language, patterns):
                if is_overdue():
                    return added, {}
                if fits(path):
                    matched.add(path)
                    if not is_spec(path) and not added.get(path):
                        added[path] = not fits(f"{folder_of(path)}module{path[path.rfind('.') :]}")
        except (InputError, UndecidedError):
            is_known[folder, kind] = False
    return added, _left_out(snapshot.files, test_code, matched, is_known)


def _read_configs(
    snapshot: Snapshot, store: FactStore, configs: list[str]
) -> Iterator[tuple[str, Language, str, TestPatterns]]:
    """Each config's folder, language and kind of runner, once for each set of patterns."""
    for path, language in product(configs, LANGUAGES):
        if re.fullmatch(language.tests.config_name, name := name_of(path)):
            found = facts_per_blob(
                snapshot, store, f"config.{name}", [path], partial(_as_tuples, language, name)
            )
            kind = runner_of(language, name.startswith("playwright"))
            for each in found.get(path, UNKNOWN_TESTS):
                yield folder_of(path), language, kind, TestPatterns(*each)


def _as_tuples(language: Language, name: str, text: str) -> Sequence[tuple[list[str], ...]]:
    return [tuple(patterns) for patterns in language.tests.read_config(name, text)]


def _candidates(snapshot: Snapshot, folder: str, language: Language, patterns: TestPatterns) -> Iterator[str]:
    starts = {as_folder(join(folder, re.split(r"[^/]*[*?{[]", each)[0])) for each in patterns.folders}
    for path in (path for start in sorted(starts) for path in snapshot.under(start)):
        if (
            path.endswith(language.test_endings)
            and "node_modules/" not in path
            and not path.endswith(NEVER_TESTS)
        ):
            yield path


def _matcher(folder: str, patterns: TestPatterns) -> Callable[[str], bool]:
    homes = [join(folder, each) for each in patterns.folders]

    def either(globs: list[str]) -> Callable[[str], object]:
        paths = (join(as_folder(home), _with_braces(glob)) for home in homes for glob in globs)
        return re.compile("|".join(glob_regex(f"./{path}", False) for path in paths) or "(?!)").fullmatch

    wanted = either([glob for glob in patterns.globs if not glob.startswith("!")])
    unwanted = either([glob[1:] for glob in patterns.globs if glob.startswith("!")])
    return lambda path: (
        bool(
            path in homes or wanted(path) or any(pattern_finds(each, f"/{path}") for each in patterns.regexes)
        )
        and not unwanted(path)
    )


def _with_braces(glob: str) -> str:
    """`?(x)`, `+(spec|test)` and `[jt]`, in the spelling of our own globs."""

    def braces(found: re.Match[str]) -> str:
        choices = list(found[3]) if found[3] else found[2].split("|")
        choices += [""] if found[1] in ("?", "*") else []
        return "{" + ",".join(choices) + "}" if choices[1:] else choices[0] if found[1] != "" else found[0]

    return re.sub(EXTGLOB, braces, glob)


def _left_out(
    files: dict[str, str], test_code: list[str], matched: set[str], is_known: dict[tuple[str, str], bool]
) -> dict[str, list[str]]:
    """A folder of tests in which no config matches any is run in some other way, so it stays."""
    in_use = set(map(folder_of, matched))
    left_out: dict[str, list[str]] = {}
    known_kinds = {kind for (_, kind), known in is_known.items() if known}
    for language in LANGUAGES:
        kinds = known_kinds & {runner_of(language, False), runner_of(language, True)}
        if not (kinds and language.tests.default_name):
            continue
        others = (path for path in test_code if path.endswith(language.test_endings) and path not in matched)
        for path in filter(re.compile(language.tests.default_name).search, others):
            folder = folder_of(path)
            if folder not in in_use and classify(f"{folder}module") == "test":
                continue
            for kind in kinds:
                for up in folders_above(path):
                    if is_known.get((up, kind)):
                        left_out.setdefault(path, []).append(kind)
                    if (up, kind) in is_known or any(up + name in files for name in language.project_files):
                        break
    return left_out
