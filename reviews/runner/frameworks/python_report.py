"""The lines that our hooks write from inside pytest and Django's runner."""

import json
import re

from pydantic import BaseModel, ValidationError

from reviews.engine.limits import MAX_REPORT_BYTES
from reviews.engine.schema import TITLE_JOIN, Result
from reviews.runner.files import read_within
from reviews.runner.frameworks.framework import Request
from reviews.runner.results import Case, Report, ReportError, failure_kind, fold

LEVELS = f"{TITLE_JOIN}|::"


class Line(BaseModel):
    file: str
    names: list[str]
    result: Result  # each test is first announced as not_run, in case the run ends before it
    setup: bool = False
    assertion: bool = False
    summary: str = ""
    message: str = ""
    output: str = ""
    line: int | None = None
    seconds: float = 0


def hook_variables(request: Request) -> dict[str, str]:
    titles = {
        request.absolute(t.path): [re.split(LEVELS, title) for title in t.titles]
        for t in request.targets
        if t.titles
    }
    return {"LOCALDOST_REPORT": request.output, "LOCALDOST_TITLES": json.dumps(titles)}


def read_lines(request: Request) -> Report:
    data = read_within(request.workspace.scratch, request.output, MAX_REPORT_BYTES) or b""
    try:
        # The last piece is empty, or a line that a stopped run did not finish.
        lines = [Line.model_validate(json.loads(line)) for line in data.split(b"\n")[:-1]]
    except (ValidationError, ValueError):
        raise ReportError("it is damaged") from None
    answered = {(line.file, *line.names) for line in lines if line.result != "not_run"}
    cases = [
        _case(line, request.in_repository(line.file))
        for line in lines
        if line.result != "not_run"
        or not any((line.file, *line.names[:depth]) in answered for depth in range(len(line.names) + 1))
    ]
    # A folder fails to load when its conftest.py or __init__.py does.
    is_file = [case.path.endswith(".py") or bool(case.title) for case in cases]
    errors = tuple(
        case.message for case, known in zip(cases, is_file, strict=True) if case.failure and not known
    )
    return Report(fold(case for case, known in zip(cases, is_file, strict=True) if known), errors)


def _case(line: Line, path: str) -> Case:
    title, milliseconds = TITLE_JOIN.join(line.names), round(line.seconds * 1000)
    if line.result != "failed":
        return Case(path, title, line.result, line=line.line, duration_ms=milliseconds)
    # What follows the first line is mostly a dump of values, such as a whole page, that any change may alter.
    summary = line.summary.strip().partition("\n")[0]
    kind = "setup" if line.setup else failure_kind(line.summary, line.assertion)
    message = f"{summary}\n\n{line.message}".strip()
    return Case(path, title, "failed", kind, summary, message, line.output, line.line, milliseconds)
