"""A fixture: two trees, a title, a body, and the answer that a good review gives."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reviews.engine.change import Change, decode
from reviews.engine.config.reading import parse_settings
from reviews.engine.config.settings import Settings, Strings
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_CONFIG_BYTES
from reviews.engine.schema import PR_BODY, RiskKind, ScopeLevel, Severity, SignalKind
from reviews.repos.git import Git
from reviews.repos.local_files import read_file
from reviews.repos.ranges import change_between
from reviews.repos.worktree import IDENTITY

BUNDLED = Path(__file__).with_name("fixtures")
MANIFESTS = ("fixture.yml", "fixture.yaml")


class LineRange(Settings):
    file: str
    lines: tuple[int, int]


class ExpectedRisk(LineRange):
    kind: RiskKind
    or_kinds: list[RiskKind] = []
    min_severity: Severity = "medium"
    also_cites: Strings = []
    optional: bool = False  # true, but no miss when it is not reported
    note: str = ""


class MustNotFlag(LineRange):
    why: str = ""


class ExpectedTest(Settings):
    must_mention: Strings = []
    existing_test: str = ""


class StaleTest(Settings):
    path: str
    line: int = 0


class Expected(Settings):
    negative_control: bool = False
    risks: list[ExpectedRisk] = []
    must_not_flag: list[MustNotFlag] = []
    what_to_test: list[ExpectedTest] = []
    no_tests: bool = False
    tests_at_risk: list[StaleTest] = []
    impact_areas: list[Strings] = []
    signals_kept: list[SignalKind] = []
    regression_scope: list[ScopeLevel] = []
    user_visible: bool | None = None


class Manifest(Settings):
    title: str = ""
    body: str = ""
    base: str = "base"
    removed: Strings = []
    expected: Expected


class Fixture(NamedTuple):
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def expected(self) -> Expected:
        return self.manifest.expected


def find_fixtures(folders: Sequence[Path], only: Sequence[str] = ()) -> list[Fixture]:
    """Each folder is a fixture, or holds fixtures."""
    fixtures: dict[str, Fixture] = {}
    for folder in map(Path.resolve, folders or [BUNDLED]):
        manifests = [
            path for parent in (".", "*") for name in MANIFESTS for path in folder.glob(f"{parent}/{name}")
        ]
        if not manifests:
            raise InputError(f"There is no fixture.yml in {folder} or in its folders. Check the path.")
        for fixture in map(_load, sorted(manifests)):
            if fixtures.setdefault(fixture.name, fixture).folder != fixture.folder:
                raise InputError(f"Two fixtures are named {fixture.name}. Rename {fixture.folder}.")
    if unknown := [name for name in only if name not in fixtures]:
        raise InputError(f"There is no fixture named {unknown[0]!r}. The names are {', '.join(fixtures)}.")
    return [fixture for name, fixture in fixtures.items() if not only or name in only]


def _load(path: Path) -> Fixture:
    manifest = parse_settings(Manifest, decode(read_file(str(path), MAX_CONFIG_BYTES)), str(path))
    folder = path.parent
    if not (folder / manifest.base).is_dir():
        raise InputError(f"{folder / manifest.base} is not a folder. Put the tree before the change there.")
    if (folder / "head").is_dir() == bool((folder / "changes").is_dir() or manifest.removed):
        raise InputError(f"{folder} needs either head/ (the whole tree) or changes/ and `removed`, not both.")
    for name in manifest.removed:
        if ".." in Path(name).parts or os.path.isabs(name) or not (folder / manifest.base / name).is_file():
            raise InputError(
                f"{path}: {name} is under `removed`, but is no file of the base. Check the path."
            )
    return Fixture(folder, manifest)


@contextmanager
def open_fixture(fixture: Fixture) -> Iterator[Change]:
    """Commits both trees in a scratch repository. The same files always give the same commit ids."""
    folder, manifest = fixture
    with tempfile.TemporaryDirectory(prefix="localdost-") as scratch:
        git = Git(scratch)
        git.run("init", "--quiet", "--bare", "--template=")
        base = _commit(git, folder / manifest.base, "--all")
        git.run("read-tree", base)  # forgets the files' timestamps, so that the head's are read anew
        if (folder / "head").is_dir():
            head = _commit(git, folder / "head", "--all", base)
        else:
            head = _commit(git, folder / "changes", "--ignore-removal", base, manifest.removed)
        change = change_between(git, base, head, manifest.title, manifest.body)
        _check_places(fixture, change)
        yield change


def _commit(git: Git, tree: Path, how: str, parent: str = "", removed: Sequence[str] = ()) -> str:
    work_tree = tree if tree.is_dir() else tree.parent
    writer = Git(str(work_tree), {"GIT_DIR": git.folder, "GIT_WORK_TREE": ".", **IDENTITY})
    if tree.is_dir():
        # An installer leaves bytecode beside every Python file, a fixture's included.
        writer.run("add", how, "--force", "--", ":(exclude,glob)**/__pycache__/**")
    writer.run("update-index", "--force-remove", "--", *removed)
    parents = ["-p", parent] if parent else []
    return writer.line("commit-tree", "--no-gpg-sign", "-m", "Fixture", *parents, writer.line("write-tree"))


def _check_places(fixture: Fixture, change: Change) -> None:
    """A mistyped path would otherwise count as the model's miss."""
    expected = fixture.expected
    named = [place.file for place in (*expected.risks, *expected.must_not_flag)]
    named += [test.path for test in expected.tests_at_risk]
    named += [test.existing_test for test in expected.what_to_test if test.existing_test]
    for path in named:
        if path != PR_BODY and path not in change.head.files and path not in change.base.files:
            raise InputError(
                f"The fixture {fixture.name} expects {path}, which is in neither tree. Check it."
            )
