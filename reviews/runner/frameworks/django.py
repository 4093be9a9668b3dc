from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.python_report import hook_variables, read_lines

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each test"
read_report = read_lines


def invocation(request: Request) -> Invocation:
    paths = (request.from_folder(target.path) for target in request.targets if not request.discovers)
    labels = [path.removesuffix(".py").replace("/", ".") for path in paths]
    return Invocation(
        request.suite.command or "python3 manage.py test",
        ["--noinput", *(["--", *labels] if labels else [])],
        hook_variables(request) | {"LOCALDOST_FRAMEWORK": "django"},
    )
