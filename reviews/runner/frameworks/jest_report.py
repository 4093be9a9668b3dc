"""The JSON report that Jest writes and Vitest imitates."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, TypeVar

from pydantic import Field

from reviews.engine.schema import TITLE_JOIN, Part
from reviews.runner.frameworks.framework import Request
from reviews.runner.results import Case, Report, ReportError, failure_kind, fold, without_colour

ASSERTION = re.compile(
    r"AssertionError|\bexpect[(.]|Snapshot .{1,1000} mismatched|TestingLibraryElementError"
)
LIBRARY_FRAME = re.compile(r"\n +at [^\n]*(?:node_modules/|node:internal|<anonymous>\))[^\n]*")
FILE_FAILURE = "● Test suite failed to run"
NO_TEST = re.compile(r"must contain at least one test|No test (?:suite )?found in")
IN_HOOK = re.compile(r"callCircusHook|callSuiteHook|Hook timed out")
# Where a message turns from what went wrong to where: a stack, a code frame, a log or a dump of the page.
DETAIL = re.compile(
    r"\n[ \t]*+(?:at \S|>? *+\d++ \||Call log:|Require stack:|Ignored nodes:|Here are the accessible)"
)

Milliseconds = Annotated[float, Field(gt=-1e12, lt=1e12)]
P = TypeVar("P", bound=Part)
T = TypeVar("T")
ListOf = Annotated[
    list[T], Field(fail_fast=True)
]  # an error for each of millions of items would fill the memory


class Location(Part):
    file: str = ""
    line: int | None = None


class Assertion(Part):
    ancestor_titles: ListOf[str] = []
    title: str
    status: str
    duration: Milliseconds | None = None
    failure_messages: ListOf[str] | None = None
    invocations: int = 1
    location: Location | None = None


class FileResult(Part):
    name: str
    status: str
    message: str = ""
    assertion_results: ListOf[Assertion] = []


class JestReport(Part):
    test_results: ListOf[FileResult]


def parse_json(model: type[P], data: bytes) -> P:
    try:
        return model.model_validate(json.loads(data))
    except (ValueError, RecursionError):
        raise ReportError("it is damaged") from None


def summary_of(message: str) -> str:
    return DETAIL.split(without_colour(message), maxsplit=1)[0].strip()


def read_jest_report(request: Request) -> Report:
    files = parse_json(JestReport, request.read_output()).test_results
    return Report(fold(case for file in files for case in _cases(file, request.in_repository(file.name))))


def _cases(file: FileResult, path: str) -> Iterator[Case]:
    tests = file.assertion_results
    message, any_failed = without_colour(file.message).strip(), any(test.status == "failed" for test in tests)
    file_failed = file.status == "failed" and not any_failed
    if any_failed and message.startswith("●"):  # Jest repeats its tests' failures before the file's own
        message = "".join(message.partition(FILE_FAILURE)[1:])
    if (file_failed or (any_failed and message)) and not NO_TEST.search(message):
        message = message or "A hook of this file failed."
        summary = summary_of(message.removeprefix(FILE_FAILURE))
        yield Case(
            path, "", "failed", "setup", summary, f"{summary}\n\n{message}" if message[0] == "●" else message
        )
    for test in tests:
        title = TITLE_JOIN.join([*filter(None, test.ancestor_titles), test.title])
        line, milliseconds = test.location.line if test.location else None, round(test.duration or 0)
        message = without_colour("\n\n".join(dict.fromkeys(test.failure_messages or [])))
        if test.status == "failed":
            summary = summary_of(message)
            kind = (
                "setup" if IN_HOOK.search(message) else failure_kind(message, bool(ASSERTION.search(summary)))
            )
            message = LIBRARY_FRAME.sub("", message)
            yield Case(path, title, "failed", kind, summary, message, line=line, duration_ms=milliseconds)
        elif test.status == "passed":
            was_retried = message or test.invocations > 1
            yield Case(path, title, "flaky" if was_retried else "passed", line=line, duration_ms=milliseconds)
        elif not file_failed:
            yield Case(path, title, "skipped", line=line)
