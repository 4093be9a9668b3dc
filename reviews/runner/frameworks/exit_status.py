"""A command that writes no report. One case stands for all its tests."""

import re
import shlex

from reviews.runner.frameworks.framework import Invocation, Request
from reviews.runner.output import both_ends
from reviews.runner.results import Case, Report, ReportError, without_colour

ALL_TESTS = "All its tests"
CANNOT_START = (126, 127)
MESSAGE_LENGTH = 8000
DOES_NOTHING = r"(?:(?:echo|printf|true|exit|:)(?![\w-])[^;&|\n]*+[;&|\s]*+)*+"
SAYS_NONE_RAN = re.compile(
    r"(?im)\bno (?:tests?|specs?|examples?)\b|\b0 (?:tests|specs|examples|runs|passing)\b|^1\.\.0\b"
    r"|\btests(?: run)?:? +0\b"
)
SAYS_SOME_RAN = re.compile(
    r"(?im)(?<![\d.])[1-9]\d* (?:tests?|specs?|examples?|runs?|pass(?:ed|ing)?)\b|^ok\b"
    r"|\b(?:tests(?: run)?|pass(?:ed)?):? +[1-9]"
)


def runs_nothing(command: str) -> bool:
    """As the placeholder that `npm init` writes."""
    return bool(re.fullmatch(DOES_NOTHING, command.strip()))


def says_none_ran(printed: str) -> bool:
    return bool(SAYS_NONE_RAN.search(printed)) and not SAYS_SOME_RAN.search(printed)


def invocation(request: Request) -> Invocation:
    keep_status = f"echo $status >{shlex.quote(request.output)}"
    return Invocation(
        f"set +e\n(set -e\n{request.suite.command}\n)\nstatus=$?\n{keep_status}\nexit $status\n:"
    )


def read_report(request: Request) -> Report:
    try:
        status = int(request.read_output())
    except ValueError:
        raise ReportError("it is damaged") from None
    place, printed = request.suite.folder or ".", without_colour(request.printed)
    if (
        status in CANNOT_START
        or runs_nothing(request.suite.command)
        or (not status and says_none_ran(printed))
    ):
        return Report([])
    if not status:
        return Report([Case(place, ALL_TESTS, "passed")])
    # Nothing shows that a test got to start, so where the base fails too, the suite counts as not run.
    summary = f"The test command ended with status {status}."
    message = f"{summary}\n\n{both_ends(printed, MESSAGE_LENGTH)}".strip()
    return Report([Case(place, ALL_TESTS, "failed", "setup", summary, message)])
