from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = (5,)
PROGRESS: Progress = "each test"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    suite = request.suite
    arguments = ["-p", "localdost_pytest", "--continue-on-collection-errors", "--tb=short"]
    arguments += ["-c", suite.config] if suite.config else []
    if not request.discovers:
        arguments += [f"./{request.from_folder(target.path)}" for target in request.targets]
    return Invocation(suite.command or "python3 -m pytest", arguments, hook_variables(request))
