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
