"""What a drafted file may be: a new test, among tests, that checks something and holds no secret."""

import posixpath
import re
from collections.abc import Callable, Collection

from reviews.engine.index.classes import classify, in_spec_folder, is_spec, is_test_code
from reviews.engine.languages.registry import support_for
from reviews.engine.languages.testing.inputs import nests_too_deeply
from reviews.engine.languages.testing.reader import MAX_NESTING, read_test_code
from reviews.engine.limits import KB, MAX_DRAFT_BYTES
from reviews.engine.redact import MASK, redact

MAX_PATH_LENGTH = 240
# No step starts with a dot, which rules out "..", .git, .github and every other tool's folder.
PLAIN_STEP = re.compile(r"[\w@\[(+$][\w@\[\]()+$. -]*(?<![. ])")
UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SECRET = "It holds something that looks like a secret."


class DraftPaths:
    """The paths of the commits to which a draft may be added. Some file systems ignore letter case."""

    def __init__(self, files: Collection[str], links: Collection[str]) -> None:
        self._files = {path.casefold() for path in files}
        self._links = {path.casefold() for path in links}  # symlinks and submodules
        self._test_folders = {posixpath.dirname(path) for path in files if is_spec(path)}

    def objection(self, path: str) -> str:
        """Why no draft may be written there, or nothing."""
        steps = path.split("/")
        if path.startswith("/") or ".." in steps or "\\" in path:
            return "Its path leads out of the repository."
        if any(step.startswith(".") for step in steps):
            return "Its path is a workflow's or another tool's: a part of it starts with a dot."
        if len(path) > MAX_PATH_LENGTH or not all(map(PLAIN_STEP.fullmatch, steps)):
            return "Its path is not a plain file name."
        folded = path.casefold()
        above = {"/".join(folded.split("/")[:depth]) for depth in range(1, len(steps) + 1)}
        if above & self._links:
            return "Its path is, or leads through, a symlink or a submodule."
        if above & self._files or any(file.startswith(f"{folded}/") for file in self._files):
            return "Something exists at its path already, and a draft may only add a file."
        if (
            not (is_spec(path) and is_test_code(path))
            or classify(path) != "test"
            or re.search(r"[._](?:config|setup)\.|settings\.py$", path)
        ):
            return "Its name is not that of a test file."
        if posixpath.dirname(path) not in self._test_folders and not in_spec_folder(path):
            return "It is not inside a test folder."
        return ""


def holds_secret(text: str, mask: Callable[[str], str] = str) -> bool:
    """`mask` hides the values that the owner gave to tests."""
    return redact(text) != text or mask(text).count(MASK) > text.count(MASK)


def objections(path: str, code: str, tree: DraftPaths, mask: Callable[[str], str] = str) -> list[str]:
    """Each is one sentence that quotes nothing of the draft. None means that it is safe to offer."""
    if objection := tree.objection(path):
        return [objection]
    if not support_for(path).skeleton_writer():
        return ["Tests are not drafted in its language."]
    if UNSEEN.search(code):
        return ["It holds control characters that a reader would not see."]
    if len(code.encode()) > MAX_DRAFT_BYTES:
        return [f"It is larger than {MAX_DRAFT_BYTES // KB} KB."]
    if nests_too_deeply(path, code):
        return [f"Its syntax nests over {MAX_NESTING} levels deep."]
    checks = read_test_code(path, code)
    found = {
        SECRET: holds_secret(f"{path}\n{code}", mask) or MASK in code,
        "It has no assertion that can fail.": not checks.of_kind("assertion") and not checks.is_skeleton,
        "It uses `only`, or marks a test as expected to fail.": bool(checks.of_kind("focus", "xfail")),
    }
    return [sentence for sentence, applies in found.items() if applies]
