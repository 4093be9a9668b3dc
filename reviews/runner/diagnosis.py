"""Finds the error in a command's output."""

import re

from reviews.engine.redact import redact
from reviews.runner.masking import UNPRINTABLE
from reviews.runner.results import without_colour

MAX_READ = 64_000  # characters, from the end
MAX_LINE = 240
# What a package manager or a compiler's caller puts before the lines of the program that it ran.
MARGIN = re.compile(
    r"^(?:[\s│|×╰├─▶>●]|E {2,}|npm (?:ERR!|error)|cause: "
    r"|gyp ERR!(?: stack)?|\S+ (?:pre|post)?install: |➤ YN\d+:)+"
)
# Stacks, warnings, advice, and lines that only say that something else failed.
NOISE = re.compile(
    r"(?i)^(?:at |File \"|Traceback|raise |throw |\$ |(?:npm |gyp )?warn|note:|hint:|help:|info |\d+ +\|)"
    r"|^(?:code|errno|syscall|path|command|cwd)\b:? |^\w*Warning:|: warning:|complete log|^Node\.js v"
    r"|subprocess-exited|did not run successfully|exit (?:code|status)|^make.*\*\*\*|ELIFECYCLE"
    r"|^\(Background on|^Test suite failed to run|Failed to import test module|^[\W\d]*$"
)
# The most telling first.
SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"fatal error: |: error: \S.{20}|^\S+\.go:\d+:\d+: |^panic: |: (?:command )?not found$",
        r"^[\w.]*(?:Error|Exception|Configured|NotFound|DoesNotExist)(?: \[\w+\])?: \S",
        r"ERR_PNPM_|No matching distribution|^Because |^notarget No|^404 "
        r"|Not compatible with|is incompatible|can only install",
        r"(?i)^(?:error|fatal)\b.{8}",
        r"(?i)\b(?:error|cannot|can't|could not|unable to|no such|not found|refused|denied|missing|must)\b",
        r"(?i)\bfail",
    )
]
MARKED_BY_PYTEST = re.compile(r"(?m)^E {3}([\w.]+: \S.*)")
# Pydantic names the field on a line of its own.
FIELD_REQUIRED = re.compile(r"(validation errors? for \w+)\n(?:E +)?(\w+)\n(?:E)? +[Ff]ield required.*")
LONG_ADDRESS = re.compile(r"(https?://[^/\s]+/)[^\s'\"`)]{60,}")  # it would push the cause off the line
SCRATCH = re.compile(
    r"/[^\s'\"(]*localdost-run-\w+/(?:checkout/)?|/[^\s'\"(]*/(?:site-packages|dist-packages)/"
)


def error_line(output: str) -> str:
    """The line that says most about a failure: short, plain and redacted. Mask the output first."""
    text = FIELD_REQUIRED.sub(r"\1: \2 is required", without_colour(output[-MAX_READ:]))
    if marked := MARKED_BY_PYTEST.findall(text):
        return plain_line(UNPRINTABLE.sub("", marked[-1][:1000]))
    lines = [MARGIN.sub("", UNPRINTABLE.sub("", line[:1000])).strip() for line in text.splitlines()]
    lines = [line for line in lines if not NOISE.search(line)]
    # Python ends with the error that stopped it. Other tools start with it, and go on to its effects.
    is_python = "Traceback (most recent" in text
    for sign in SIGNS:
        if found := [line for line in lines if sign.search(line)]:
            return plain_line(found[-1 if is_python else 0])
    return plain_line(lines[-1]) if lines else ""


def plain_line(line: str) -> str:
    line = LONG_ADDRESS.sub(r"\1…", " ".join(redact(SCRATCH.sub("", line)).split()))
    return line if len(line) <= MAX_LINE else line[: MAX_LINE - 1] + "…"
