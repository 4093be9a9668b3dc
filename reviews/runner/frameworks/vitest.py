import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from reviews.engine.schema import TITLE_JOIN, Part
from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.jest_report import ListOf, parse_json, read_jest_report
from reviews.runner.results import Case, Report, fold, without_colour

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each file"
FAILED = re.compile(r"^ FAIL +(\S.*?) > (.*)", re.MULTILINE)
STACK = re.compile(r"^ \u276f ", re.MULTILINE)
TOTALS = re.compile(r"^ Test Files ", re.MULTILINE)
UNHANDLED = re.compile(r"^Vitest caught \d+ unhandled errors? during|^ +Errors +\d+ errors?$", re.MULTILINE)


class Listed(Part):
    file: str


class Listing(Part):
    files: ListOf[Listed]


def invocation(request: Request) -> Invocation:
    """Vitest takes each path as a substring, so it may run more files than these."""
    suite = request.suite
    arguments = [request.absolute(target.path) for target in request.targets]
    arguments += ["--reporter=default", "--reporter=json", f"--outputFile.json={request.output}"]
    arguments += [f"--reporter={_reporter(request)}"]
    arguments += ["--passWithNoTests", "--no-coverage", "--bail=0"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    return Invocation(suite.command or "vitest run", arguments, {"LOCALDOST_NEWS": request.news})


def listing(request: Request) -> Invocation:
    """From Vitest 2.1 on. An older one refuses the flag."""
    suite = request.suite
    command = re.sub(r"\bvitest(?: run\b| --run\b)?(?!\S)", "vitest list", suite.command or "vitest")
    config = [f"--config={suite.config}"] if suite.config else []
    return Invocation(command, ["--filesOnly", f"--json={request.output}", *config])


def read_listing(request: Request) -> list[str]:
    return [entry.file for entry in parse_json(Listing, b'{"files": %b}' % request.read_output()).files]


def read_report(request: Request) -> Report:
    """The JSON leaves out diffs, unhandled errors and a group's hooks, so a failing test would hide them."""
    cases, printed = read_jest_report(request).cases, without_colour(request.printed)
    hiding = {case.path for case in cases if case.result == "failed"} - {c.path for c in cases if not c.title}
    before_tests, _, of_tests = printed.partition("⎯ Failed Tests ")
    groups = [
        Case(path, "", "failed", "setup", message.partition("\n")[0], message)
        for path, _, message in _failures(before_tests.partition("⎯ Failed Suites ")[2], hiding)
    ]
    diffs = {(path, title): _diff(message) for path, title, message in _failures(of_tests, hiding)}
    cases = [_with_diff(case, diffs.get(case.name, "")) for case in cases]
    unhandled = UNHANDLED.search(printed)
    errors = (TOTALS.split(printed[unhandled.start() :])[0],) if unhandled else ()
    return Report(fold([*cases, *groups]), errors)


def _reporter(request: Request) -> str:
    """Given a path, Vite would run the project's plugins on it, or refuse a file outside the project."""
    url = Path(request.workspace.support, "node", "vitest_reporter.mjs").as_uri()
    return "data:text/javascript," + quote(f'export {{ default }} from "{url}"', safe="")


def _failures(section: str, paths: set[str]) -> Iterator[tuple[str, str, str]]:
    """The path, title and message of each failure that is printed there."""
    by_name: dict[str, list[str]] = {}
    for path in sorted(paths):
        by_name.setdefault(posixpath.basename(path), []).append(path)
    for block in re.split(r"(?m)^⎯.*", section):
        message = FAILED.sub("", block.partition("\n")[2]).strip()
        for shown, title in FAILED.findall(block):
            # The path is relative to a project's root, and may follow that project's name.
            endings = (f"/{shown}", f"/{shown.partition(' ')[2].strip()}")
            alike = dict.fromkeys(
                path for end in endings for path in by_name.get(posixpath.basename(end), ())
            )
            for path in (path for path in alike if f"/{path}".endswith(endings)):
                yield path, title.strip().replace(" > ", TITLE_JOIN), message


def _diff(message: str) -> str:
    return STACK.split(message, maxsplit=1)[0].partition("\n")[2].strip()


def _with_diff(case: Case, diff: str) -> Case:
    if not diff or diff in case.summary:
        return case
    return replace(
        case, detail=diff, message=case.message.replace(case.summary, f"{case.summary}\n\n{diff}", 1)
    )
