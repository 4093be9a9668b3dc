"""One-line faults in a working tree's source, drawn at random. No test run has a say in where they go."""

import ast
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import classify, is_test_code

SCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx")
# A line, the fault, and an edit of the same line that changes nothing. Some kinds have no such twin.
IN_PYTHON = (
    (r"(\s*(?:el)?if) (.+):", r"\1 not (\2):", r"\1 not not (\2):"),
    (r"(\s*return) (?!None$)([^#]+)", r"\1 None", r"\1 [(\2)][0]"),
    (r"(\s+)[\w.]+\(.*\)", r"\1pass", ""),
    (r"(\s*[\w.]+ = )(\d+)", r"\g<1>\2 + 1", ""),
    (r"(\s*[\w.]+ = )(['\"][^'\"]*)(['\"])", r"\1\2x\3", ""),
)
IN_SCRIPTS = (
    (r"(\s*(?:\} else )?if) \((.+)\)( \{)?", r"\1 (!(\2))\3", r"\1 (!!(\2))\3"),
    (r"(\s*return) ([^/]*[\w)\]'\"`]);?", r"\1 undefined;", r"\1 [(\2)][0];"),
    (r"(\s+)(?:await )?[\w.]+\(.*\);", r"\1;", ""),
    (r"(\s*(?:export )?(?:const|let|var) \w+ = )(\d+);?", r"\g<1>\2 + 1;", ""),
    (r"(\s*(?:export )?(?:const|let|var) \w+ = )(['\"][^'\"]*)(['\"]);?", r"\1\2x\3;", ""),
)


class Fault(NamedTuple):
    path: str
    line: int
    broken: str  # the file's whole text
    sound: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def faults(snapshot: Snapshot, folder: str, is_python: bool, seed: int) -> Iterator[Fault]:
    paths = [
        path
        for path in snapshot.files
        if path.startswith(folder) and path.endswith(".py" if is_python else SCRIPT)
        if classify(path) == "source" and not is_test_code(path)
    ]
    texts = {path: text.split("\n") for path, text in snapshot.texts(paths).items()}
    places = [
        (path, index, match, edits)
        for path, lines in sorted(texts.items())
        for index, line in enumerate(lines)
        for pattern, *edits in (IN_PYTHON if is_python else IN_SCRIPTS)
        if (match := re.fullmatch(pattern, line)) and _is_balanced(match[2] if match.re.groups > 1 else line)
    ]
    random.Random(seed).shuffle(places)
    for path, index, match, edits in places:
        before, after = texts[path][:index], texts[path][index + 1 :]
        broken, sound = (edit and "\n".join([*before, match.expand(edit), *after]) for edit in edits)
        if not is_python or (_parses(broken) and _parses(sound)):
            yield Fault(path, index + 1, broken, sound)


@contextmanager
def written(file: Path, text: str) -> Iterator[None]:
    original = file.read_bytes()
    try:
        file.write_text(text)
        yield
    finally:
        file.write_bytes(original)


def _is_balanced(text: str) -> bool:
    brackets = re.sub(r"[^()\[\]{}]", "", text)
    while (shorter := re.sub(r"\(\)|\[\]|\{\}", "", brackets)) != brackets:
        brackets = shorter
    return not brackets


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True
