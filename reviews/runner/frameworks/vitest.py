from reviews.runner.frameworks.framework import Invocation, Request
from reviews.runner.frameworks.jest_report import read_jest_report

NO_TESTS: tuple[int, ...] = ()
read_report = read_jest_report


def invocation(request: Request) -> Invocation:
    """Vitest takes each path as a substring, so it may run more files than these."""
    suite = request.suite
    arguments = [request.absolute(target.path) for target in request.targets]
    arguments += ["--reporter=default", "--reporter=json", f"--outputFile.json={request.output}"]
    arguments += ["--passWithNoTests", "--no-coverage", "--bail=0"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    return Invocation(suite.command or "vitest run", arguments)
