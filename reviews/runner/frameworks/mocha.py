from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each test"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    """Mocha adds the files that it is given to those of its command and config, so the hook narrows them."""
    suite = request.suite
    arguments = ["--require", f"{request.workspace.support}/reporters/mocha.cjs"]
    arguments += ["--config", suite.config] if suite.config else []
    if not request.discovers:
        arguments += [request.absolute(target.path) for target in request.targets]
    return Invocation(suite.command or "mocha", arguments, hook_variables(request))
