from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.line_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = (5,)
PROGRESS: Progress = "each test"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    """`discover` takes no names of tests, so the hook alone narrows a project's own command."""
    command = request.suite.command
    names = [] if command else module_names(request)
    return Invocation(command or "python3 -m unittest", names, unittest_hook(request))


def module_names(request: Request) -> list[str]:
    paths = (request.from_folder(target.path) for target in request.targets if not request.discovers)
    return [path.removesuffix(".py").replace("/", ".") for path in paths]


def unittest_hook(request: Request) -> dict[str, str]:
    return hook_variables(request) | {"LOCALDOST_FRAMEWORK": "django"}
