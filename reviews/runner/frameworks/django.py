import re

from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import read_lines
from reviews.runner.frameworks.unittest import module_names, unittest_hook

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each test"
# A script with no `test` subcommand takes arguments of its own, or none. The hook narrows what it runs.
OWN_SCRIPT = r"\.py\b(?!.*\stest(?!\S))"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    command, labels = request.suite.command or "python3 manage.py test", module_names(request)
    arguments = ["--noinput", *(["--", *labels] if labels else [])]
    return Invocation(command, [] if re.search(OWN_SCRIPT, command) else arguments, unittest_hook(request))
