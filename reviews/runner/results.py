"""What any test tool's report becomes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from reviews.engine.limits import MAX_REPORT_BYTES, MAX_REPORT_PIECES, MB
from reviews.engine.schema import Result

COLOUR_CODE = r"\x1b\[[0-9;?]*[ -/]*[@-~]"
# assertion: a check did not hold. error: the test's body raised. setup: the body never got a fair start.
Failure = Literal["assertion", "error", "setup", "hang", "crash"]
WORST_FIRST: tuple[Result, ...] = ("failed", "flaky", "not_run", "passed", "skipped")
MISSING_SURROUNDINGS = re.compile(
    r"ECONNREFUSED|ERR_CONNECTION_REFUSED|Connection refused|ConnectionRefusedError|EAI_AGAIN|ENOTFOUND"
    r"|ENETUNREACH|Network is unreachable|failure in name resolution|ERR_INTERNET_DISCONNECTED"
    r"|ERR_NAME_NOT_RESOLVED|could not connect to server|connection to server (?:at|on)"
    r"|Can't reach database server|Executable doesn't exist|browserType\.launch"
    r"|NoResolverConfiguration|NameResolutionError|Name or service not known"
)
MISSING_CODE = re.compile(r"ModuleNotFoundError|ImportError|Cannot find (?:module|package)")


class ReportError(Exception):
    """A report cannot be read. That is never the same as a report with no tests."""


class Target(NamedTuple):
    path: str  # relative to the repository; empty for a whole suite
    titles: tuple[str, ...] = ()  # none means every test in the file
    because: str = ""


@dataclass(frozen=True)
class Case:
    path: str
    title: str  # empty when the result is for the whole file
    result: Result
    failure: Failure | None = None
    summary: str = ""  # what went wrong, without the stack
    message: str = ""
    output: str = ""
    line: int | None = None
    duration_ms: int | None = None
    attachments: tuple[str, ...] = ()  # absolute paths, as the tool gave them
    detail: str = ""  # the values and diffs after the summary. Two runs are compared by these two.

    @property
    def name(self) -> tuple[str, str]:
        return self.path, self.title

    @property
    def lacks_surroundings(self) -> bool:
        return self.failure in ("setup", "hang") and bool(MISSING_SURROUNDINGS.search(self.message))

    @property
    def was_interrupted(self) -> bool:
        return self.failure in ("hang", "crash")


class Report(NamedTuple):
    cases: list[Case]
    errors: tuple[str, ...] = ()  # failures that belong to no file
    listed: tuple[str, ...] = ()  # every test file that the tool found, asked for or not, if it tells


def refuse_if_huge(size: int, pieces: int = 0) -> None:
    if size > MAX_REPORT_BYTES:
        raise ReportError(f"it is larger than {MAX_REPORT_BYTES // MB} MB")
    if pieces > MAX_REPORT_PIECES:
        raise ReportError(f"it has over {MAX_REPORT_PIECES:,} entries")


def failure_kind(summary: str, is_assertion: bool) -> Failure:
    if is_assertion:
        return "assertion"
    return "setup" if MISSING_SURROUNDINGS.search(summary) or MISSING_CODE.search(summary) else "error"


def without_colour(text: str) -> str:
    return re.sub(COLOUR_CODE, "", text)


def fold(cases: Iterable[Case]) -> list[Case]:
    """One case a test: a tool may report a test once for each phase, sub-test or browser."""
    groups: dict[tuple[str, str], list[Case]] = {}
    for case in cases:
        groups.setdefault(case.name, []).append(case)
    return [_folded(group) if len(group) > 1 else group[0] for group in groups.values()]


def _folded(group: list[Case]) -> Case:
    def joined(texts: Iterable[str]) -> str:
        return "\n\n".join(dict.fromkeys(filter(None, texts)))

    return replace(
        min(group, key=lambda case: (WORST_FIRST.index(case.result), case.failure == "setup")),
        summary=joined(sorted(case.summary for case in group)),
        detail=joined(sorted(case.detail for case in group)),
        message=joined(case.message for case in group),
        output=joined(case.output for case in group),
        duration_ms=sum(case.duration_ms or 0 for case in group),
        attachments=tuple(path for case in group for path in case.attachments),
    )
