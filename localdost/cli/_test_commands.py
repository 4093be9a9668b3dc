"""Reads a command that a user gives to `affected --run`: which runner it starts, and where."""

import os
import re
import shlex
from itertools import pairwise
from typing import NamedTuple

from reviews.engine.errors import InputError

RUNNERS = {
    "pytest": r"py\.?test(?:-?[\d.]+)?",
    "django": r"(?:manage\.py|django-admin|-m django)(?: \S+)*? test",
    "unittest": r"-m unittest",
    "vitest": r"vitest(?:\.mjs|@\S+)?",
    "jest": r"jest(?:\.js|@\S+)?|(?:react-scripts|craco) test",
    "mocha": r"(?:_|ts-)?mocha(?:\.js|@\S+)?",
    "node": r"(?:node|tsx)(?: \S+)*? --test",
    "go": r"go test|gotestsum",
    "playwright": r"playwright(?:@\S+)? test",
}
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
FOLDER_OPTIONS = ("cd", "-C", "--prefix", "--dir", "--cwd", "--directory", "--root", "--rootDir")
# After any of these, the files would go to another program, and the runner would run its whole suite.
UNSAFE = r"[;|\n#]|(?<![&>])&(?![&>])|&&\s*$"
QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|(?<=\S)#"""


class TestCommand(NamedTuple):
    line: str  # for the shell; the files follow it
    runner: str  # one of RUNNERS; empty for another program, or a package script
    scripts: tuple[str, ...]  # the words that may name a script of package.json
    folder: str  # the one that it says to work in, as an absolute path; or empty
    stays: bool  # it names a path from the current folder, so it must start there


def read_command(typed: str) -> TestCommand:
    line = typed.strip()
    try:
        words = _words(line)
    except ValueError as error:
        raise InputError(f"--run {typed!r} cannot be read: {str(error).lower()}.") from None
    if not words:
        raise InputError("--run is empty. Give the command that runs your tests, such as pytest.")
    if re.search(UNSAFE, re.sub(QUOTED, "x", line)) or any(map(runner_of, line.split("&&")[:-1])):
        raise InputError(
            f"--run {typed!r} must end with its only test runner, which gets the files. "
            "Leave out `|`, `;`, `&` and comments, and give each runner its own --run."
        )
    manager = next((word for word in words if word in PACKAGE_MANAGERS), "")
    if manager == "npm" and "--" not in words:
        line += " --"  # or npm keeps the options for itself
    elif manager not in ("", "npm") and words[-1] == "--":
        line = line.removesuffix("--").rstrip()  # these hand it on, and Vitest then ignores the files
    runner = runner_of(line)
    if runner == "playwright" or (manager and not runner):
        line = re.sub(r"--project +", "--project=", line)  # or it takes the files for further projects
    folder = next((os.path.abspath(value) for key, value in pairwise(words) if key in FOLDER_OPTIONS), "")
    folder = os.path.realpath(folder) if os.path.isdir(folder) else ""
    is_local = any(
        re.search("[/.]", word) and not os.path.isabs(word) and os.path.exists(word) for word in words
    )
    scripts = words[words.index(manager) + 1 :] if manager and not runner else []
    return TestCommand(line, runner, tuple(scripts), folder, bool(folder) or is_local)


def runner_of(line: str) -> str:
    """Of the last command in the line, through any wrapper such as `npx` or `uv run`."""
    last = re.split(r"&&|[;|]", re.sub(r"""["']""", "", line))[-1]
    # Not in a variable's or an option's value.
    text = " ".join(word.rpartition("/")[2] for word in last.split() if "=" not in word)
    found = ((re.search(rf"(?<!\S)(?:{pattern})(?!\S)", text), name) for name, pattern in RUNNERS.items())
    return min(((match.start(), name) for match, name in found if match), default=(0, ""))[1]


def _words(line: str) -> list[str]:
    """With `--option=value` as two."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&")
    lexer.whitespace_split, lexer.commenters = True, ""
    return [part for word in lexer for part in (word.split("=", 1) if word.startswith("-") else [word])]
