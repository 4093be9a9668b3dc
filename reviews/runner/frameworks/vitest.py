import re
from collections.abc import Iterator

from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.jest_report import read_jest_report
from reviews.runner.results import Case, Report, fold, without_colour

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each file"
FAILED_GROUP = re.compile(r"^ FAIL +(\S.*?) > .*", re.MULTILINE)
UNHANDLED = re.compile(r"^Vitest caught \d+ unhandled errors? during|^ +Errors +\d+ errors?$", re.MULTILINE)


def invocation(request: Request) -> Invocation:
    """Vitest takes each path as a substring, so it may run more files than these."""
    suite = request.suite
    arguments = [request.absolute(target.path) for target in request.targets]
    arguments += ["--reporter=default", "--reporter=json", f"--outputFile.json={request.output}"]
    arguments += ["--passWithNoTests", "--no-coverage", "--bail=0"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    return Invocation(suite.command or "vitest run", arguments)


def read_report(request: Request) -> Report:
    """The JSON leaves out unhandled errors and a group's hooks, so any failing test would hide them."""
    cases, printed = read_jest_report(request).cases, without_colour(request.printed)
    hiding = {case.path for case in cases if case.result == "failed"} - {c.path for c in cases if not c.title}
    unhandled = UNHANDLED.search(printed)
    return Report(
        fold([*cases, *_failed_groups(printed, hiding)]), (printed[unhandled.start() :],) if unhandled else ()
    )


def _failed_groups(printed: str, paths: set[str]) -> Iterator[Case]:
    section = printed.partition("⎯ Failed Suites ")[2].partition("⎯ Failed Tests ")[0]
    for block in re.split(r"(?m)^⎯.*", section):
        message = FAILED_GROUP.sub("", block.partition("\n")[2]).strip()
        for shown in FAILED_GROUP.findall(block):
            # The path is relative to a project's root, and may follow that project's name.
            endings = (f"/{shown}", f"/{shown.partition(' ')[2].strip()}")
            for path in sorted(path for path in paths if f"/{path}".endswith(endings)):
                yield Case(path, "", "failed", "setup", message.partition("\n")[0], message)
