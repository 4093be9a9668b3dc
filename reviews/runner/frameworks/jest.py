import shlex

from reviews.engine.change import decode
from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.jest_report import read_jest_report

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each file"
read_report = read_jest_report


def invocation(request: Request) -> Invocation:
    suite = request.suite
    arguments = ["--ci", "--json", f"--outputFile={request.output}", "--testLocationInResults"]
    arguments += ["--passWithNoTests", "--coverage=false", "--bail=0", "--watchman=false", "--forceExit"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    if request.targets:
        # Without this flag each path is a regex, and app/(shop)/[sku] matches nothing.
        arguments += ["--runTestsByPath", *(request.absolute(target.path) for target in request.targets)]
    return Invocation(suite.command or "jest", arguments)


def listing(request: Request) -> Invocation:
    command, arguments, _ = invocation(request)
    arguments = [argument for argument in arguments if not argument.startswith(("--json", "--outputFile"))]
    return Invocation(f"exec >{shlex.quote(request.output)}\n{command}", [*arguments, "--listTests"])


def read_listing(request: Request) -> list[str]:
    """A launcher or a config may print too."""
    return [line for line in decode(request.read_output()).split("\n") if line.startswith("/")]
