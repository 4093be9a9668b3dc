"""`go test`. A stand-in for `go`, first on the PATH, narrows the command and reports its results."""

import shlex

from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each test"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    folder = shlex.quote(f"{request.workspace.support}/reporters")
    command = request.suite.command or "go test ./..."
    return Invocation(f'export PATH={folder}:"$PATH"\n{command}', [], hook_variables(request))
