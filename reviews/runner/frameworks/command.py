"""Any other tool: the owner's command, and the JUnit files that it writes or else its exit status."""

import os
from collections.abc import Iterator
from contextlib import suppress
from glob import escape, glob

from reviews.engine.limits import MAX_REPORT_BYTES
from reviews.runner.files import is_linkless, read_within, write_within
from reviews.runner.frameworks import exit_status
from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.junit import FileFinder, junit_cases
from reviews.runner.results import Report, ReportError, fold, refuse_if_huge

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "none"
FILES = "{files}"


def invocation(request: Request) -> Invocation:
    if not request.suite.junit:
        return exit_status.invocation(request)
    for path in _report_files(request):  # one that was committed, or left by the last run, proves nothing
        write_within(request.workspace.root, path, None)
    files = [f"./{request.from_folder(target.path)}" for target in request.targets]
    # The arguments that are appended to the line go to a command that does nothing with them.
    return Invocation(request.suite.command.replace(FILES, '"$@"') + "\nexit $?\n:", files)


def read_report(request: Request) -> Report:
    if not request.suite.junit:
        return exit_status.read_report(request)
    workspace, cases = request.workspace, []
    finder = FileFinder(workspace.snapshot.files, request.suite.folder)
    paths, size = _report_files(request), 0
    for path in paths or [""]:
        with suppress(OSError):
            refuse_if_huge(size := size + os.lstat(path).st_size)
        if (data := read_within(workspace.root, path, MAX_REPORT_BYTES)) is None:
            raise ReportError(f"{request.suite.junit} was not written as a plain file")
        cases += junit_cases(data, finder)
    return Report(fold(cases))


def _report_files(request: Request) -> list[str]:
    root = request.workspace.root
    top, deep, rest = request.suite.junit.partition("**/")
    patterns = [os.path.join(escape(request.absolute(request.suite.folder)), top)]
    if deep:  # glob's own recursion would follow links, round in circles too
        folders = (folder for start in glob(patterns[0]) for folder in _folders_under(root, start))
        patterns = [os.path.join(escape(folder), rest) for folder in folders]
    return [
        path
        for path in sorted({path for pattern in patterns for path in glob(pattern)})
        if is_linkless(root, os.path.dirname(path)) and not os.path.isdir(path)
    ]


def _folders_under(root: str, start: str) -> Iterator[str]:
    for folder, below, _ in os.walk(start) if is_linkless(root, start) else ():
        below[:] = [name for name in below if name != "node_modules"]
        yield folder
