"""The lines that our hooks write from inside pytest and Django's runner."""

import json
import os
import re
from functools import cache

from pydantic import BaseModel, Field

from reviews.engine.schema import TITLE_JOIN, Result
from reviews.runner.files import write_within
from reviews.runner.frameworks.framework import Request
from reviews.runner.results import Case, Report, ReportError, failure_kind, fold

LEVELS = f"{TITLE_JOIN}|::"


class Line(BaseModel):
    file: str
    names: list[str] = Field(max_length=100, fail_fast=True)
    result: Result  # each file and test is first announced as not_run, in case the run ends before it
    loaded: bool = False  # takes a file's announcement back
    setup: bool = False
    assertion: bool = False
    summary: str = ""
    message: str = ""
    output: str = ""
    line: int | None = None
    seconds: float = Field(0, allow_inf_nan=False, gt=-1e9, lt=1e9)


def hook_variables(request: Request) -> dict[str, str]:
    titles = {
        request.absolute(t.path): [re.split(LEVELS, title) for title in t.titles]
        for t in request.targets
        if t.titles
    }
    done = [(request.absolute(path), title) for path, title in request.done]
    choice = f"{request.output}-choice"  # a variable could not hold it
    write_within(request.workspace.scratch, choice, json.dumps({"titles": titles, "done": done}).encode())
    return {"LOCALDOST_REPORT": request.output, "LOCALDOST_CHOICE": choice, "PYTHONFAULTHANDLER": "1"}


def read_lines(request: Request) -> Report:
    data = request.read_output() if os.path.lexists(request.output) else b""
    try:
        # The last piece is empty, or a line that a stopped run did not finish.
        lines = [Line.model_validate(json.loads(line)) for line in data.split(b"\n")[:-1]]
    except (ValueError, RecursionError):
        raise ReportError("it is damaged") from None
    answered = {(line.file, *line.names) for line in lines if line.result != "not_run"}
    loaded = {line.file for line in lines if line.loaded}
    path_of = cache(request.in_repository)
    cases = [
        _case(line, path_of(line.file))
        for line in lines
        if line.result != "not_run"
        or not (
            (not line.names and line.file in loaded)
            or any((line.file, *line.names[:depth]) in answered for depth in range(len(line.names) + 1))
        )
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
