"""The report that our own reporters write from inside a test tool: a JSON line for each piece of news."""

import json
import os
import re
from functools import cache

from pydantic import BaseModel, Field

from reviews.engine.limits import MAX_REPORT_BYTES
from reviews.engine.schema import TITLE_JOIN, Result
from reviews.runner.files import read_within, write_within
from reviews.runner.frameworks.framework import Request
from reviews.runner.results import Case, Report, ReportError, failure_kind, fold

LEVELS = f"{TITLE_JOIN}|::"


class Line(BaseModel, defer_build=True):
    file: str
    names: list[str] = Field(max_length=100, fail_fast=True)
    result: Result  # each file and test is first announced as not_run, in case the run ends before it
    loaded: bool = False  # takes back the announcement of this file or test
    listed: bool = False  # only says that the runner counts the file among its tests
    setup: bool = False
    assertion: bool = False
    crashed: bool = False  # its process died, and the tool went on with the others
    summary: str = ""
    message: str = ""
    output: str = ""
    line: int | None = None
    seconds: float = Field(0, allow_inf_nan=False, gt=-1e9, lt=1e9)


def hook_variables(request: Request) -> dict[str, str]:
    if not request.is_early:
        write_choice(request)
    file = f"{request.output}-choice"  # a variable could not hold it
    return {"LOCALDOST_REPORT": request.output, "LOCALDOST_CHOICE": file, "PYTHONFAULTHANDLER": "1"}


def write_choice(request: Request) -> None:
    """A hook waits for this file."""
    titles = {
        request.absolute(t.path): [re.split(LEVELS, title) for title in t.titles]
        for t in request.targets
        if t.titles
    }
    done = [(request.absolute(path), title) for path, title in request.done]
    order = [(request.absolute(t.path), title) for t in request.targets for title in t.titles or [""]]
    choice = {
        "titles": titles,
        "done": done,
        "order": order if request.is_chosen else [],
        "precedes_whole": request.is_chosen and request.precedes_whole,
        "is_all": request.discovers and not titles,  # until the tool finds another file
        "only": [request.absolute(target.path) for target in request.targets],
        "left_out": [*map(request.absolute, request.left_out)],
    }
    write_within(request.workspace.scratch, f"{request.output}-choice", json.dumps(choice).encode())


def read_lines(request: Request) -> Report:
    lines = _parsed(request.read_output() if os.path.lexists(request.output) else b"")
    answered = {(line.file, *line.names) for line in lines if line.result != "not_run"}
    taken_back = {(line.file, *line.names): number for number, line in enumerate(lines) if line.loaded}
    path_of = cache(request.in_repository)
    cases = [
        _case(line, path_of(line.file))
        for number, line in enumerate(lines)
        if line.result != "not_run"
        or not (
            line.listed
            or number <= taken_back.get((line.file, *line.names), -1)
            or any((line.file, *line.names[:depth]) in answered for depth in range(len(line.names) + 1))
        )
    ]
    # A case's path is a folder when its conftest.py or __init__.py fails to load.
    top = request.suite.folder or "."
    return Report(
        fold(case for case in cases if case.path != top or case.title),
        tuple(case.message for case in cases if case.path == top and case.failure and not case.title),
        tuple(dict.fromkeys(path_of(line.file) for line in lines if line.listed)),
    )


class Tail:
    """Follows the report while it grows."""

    def __init__(self, request: Request, file: str) -> None:
        self._request, self._file = request, file
        self._position = 0

    def news(self) -> list[Case]:
        """The tests that were announced, as not run, or that failed, since the last call."""
        request = self._request
        data = read_within(request.workspace.scratch, self._file, MAX_REPORT_BYTES, self._position) or b""
        self._position += data.rfind(b"\n") + 1
        try:
            lines = _parsed(data)
        except ReportError:  # said when the run ends
            return []
        path_of = cache(request.in_repository)
        return [
            _case(line, path_of(line.file))
            for line in lines
            if line.result == "failed" or (line.names and line.result == "not_run")
        ]


def _parsed(data: bytes) -> list[Line]:
    try:
        # The last piece is empty, or a line that is not finished.
        return [Line.model_validate(json.loads(line)) for line in data.split(b"\n")[:-1]]
    except (ValueError, RecursionError):
        raise ReportError("it is damaged") from None


def _case(line: Line, path: str) -> Case:
    title, milliseconds = TITLE_JOIN.join(line.names), round(line.seconds * 1000)
    if line.result != "failed":
        return Case(path, title, line.result, line=line.line, duration_ms=milliseconds)
    summary, _, detail = line.summary.strip().partition("\n")
    kind = "crash" if line.crashed else "setup" if line.setup else failure_kind(line.summary, line.assertion)
    message = f"{summary}\n\n{line.message}".strip()
    return Case(
        path, title, "failed", kind, summary, message, line.output, line.line, milliseconds, detail=detail
    )
