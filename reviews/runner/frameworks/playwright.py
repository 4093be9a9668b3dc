import json
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from reviews.engine.schema import TITLE_JOIN, Part
from reviews.runner.files import write_within
from reviews.runner.frameworks.browsers import can_film, missing_browsers
from reviews.runner.frameworks.framework import Invocation, Progress, Request, escape_regex
from reviews.runner.frameworks.jest_report import (
    ASSERTION,
    ListOf,
    Location,
    Milliseconds,
    parse_json,
    summary_of,
)
from reviews.runner.manifests import join
from reviews.runner.results import MISSING_SURROUNDINGS, Case, Report, failure_kind, fold, without_colour

NO_TESTS: tuple[int, ...] = (1,)
PROGRESS: Progress = "none"
CONFIG_NAMES = tuple(f"playwright.config.{suffix}" for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs"))
IN_HOOK = re.compile(r'"(?:before|after)(?:All|Each)" hook|while (?:setting up|tearing down) "')
OUR_CONFIG = """\
import * as imported from {path};
const config = imported.default?.default ?? imported.default ?? imported;
const runnable = config.projects?.filter((project) => {{
  const use = {{ ...config.use, ...project.use }};
  return !{missing}.includes(use.browserName ?? use.defaultBrowserType);
}});
const projects = runnable?.length ? {{ projects: runnable }} : {{}};
export default {{ ...config, ...projects, use: {{ ...config.use, ...{use} }} }};
"""


class Error(Part):
    message: str = ""
    stack: str = ""
    location: Location | None = None


class Attachment(Part):
    path: str = ""


class Text(Part):
    text: str = ""


class Attempt(Part):
    status: str = ""
    duration: Milliseconds = 0
    errors: ListOf[Error] = []
    stdout: ListOf[Text] = []
    stderr: ListOf[Text] = []
    attachments: ListOf[Attachment] = []


class Test(Part):
    status: str  # expected, unexpected, flaky or skipped: the word on all its attempts
    expected_status: str = "passed"
    results: ListOf[Attempt] = []


class Spec(Part):
    title: str
    line: int | None = None
    tests: ListOf[Test]


class Group(Part):
    title: str
    file: str = ""
    specs: ListOf[Spec] = []
    suites: "ListOf[Group]" = []


class Config(Part):
    root_dir: str


class PlaywrightReport(Part):
    config: Config
    suites: ListOf[Group] = []
    errors: ListOf[Error] = []


def invocation(request: Request) -> Invocation:
    suite = request.suite
    # Each path is a regex. Playwright adds the setup projects that these files depend on.
    arguments = [f"/^{escape_regex(request.absolute(target.path))}$/" for target in request.targets]
    arguments += ["--reporter=list,json", f"--output={request.output}-files", "--max-failures=0"]
    config = _config(request)
    arguments += [f"--config={config}"] if config else []
    arguments += ["--trace=retain-on-failure"] if request.record else []
    # Tests that run at once would change each other's data in another order each time.
    arguments += ["--workers=1", "--retries=0"] if request.capturing else []
    texts = request.workspace.snapshot.texts(target.path for target in request.targets if target.titles)
    # A test in a serial group needs those before it.
    if (pattern := request.title_pattern()) and not any("serial" in text for text in texts.values()):
        arguments.append(f"--grep=(?:{pattern})")
    env = dict.fromkeys(("PLAYWRIGHT_JSON_OUTPUT_NAME", "PLAYWRIGHT_JSON_OUTPUT_FILE"), request.output)
    return Invocation(suite.command or "playwright test", arguments, env)


def listing(request: Request) -> Invocation:
    command, arguments, env = invocation(request)
    return Invocation(command, [*arguments, "--reporter=json", "--list"], env)


def read_listing(request: Request) -> list[str]:
    report = parse_json(PlaywrightReport, request.read_output())
    return [os.path.join(report.config.root_dir, file.file) for file in report.suites]


def _config(request: Request) -> str:
    """No flag turns on screenshots and video, or leaves a browser out. A second config does."""
    suite, workspace, files = request.suite, request.workspace, request.workspace.snapshot.files
    own = suite.config or next((name for name in CONFIG_NAMES if join(suite.folder, name) in files), "")
    if not own or re.search(r"(?:^|\s)(?:-c|--config)\b", suite.command):
        return suite.config
    missing = [] if "--project" in suite.command else missing_browsers(workspace, join(suite.folder, own))
    if not (missing or request.record):
        return suite.config
    for browser in missing:
        workspace.context.note(
            f"{suite.name} did not run in {browser}. To add it, run `npx playwright install {browser}` here."
        )
    use = {"screenshot": "only-on-failure"} | ({"video": "retain-on-failure"} if can_film(workspace) else {})
    folder, name = posixpath.split(own)
    path = join(folder, "localdost.config" + posixpath.splitext(name)[1])
    text = OUR_CONFIG.format(
        path=json.dumps(f"./{name}"),
        missing=json.dumps(missing),
        use=json.dumps(use if request.record else {}),
    )
    try:
        write_within(workspace.root, join(suite.folder, path), text.encode())
    except OSError:
        return suite.config
    return path


def read_report(request: Request) -> Report:
    report = parse_json(PlaywrightReport, request.read_output())
    cases = [
        case
        for file in report.suites
        for case in _cases(file, request.in_repository(os.path.join(report.config.root_dir, file.file)), [])
    ]
    errors = []
    for error in report.errors:
        message = without_colour(error.stack or error.message)
        files = (t.path for t in request.targets if request.absolute(t.path) in f"{message} {error.location}")
        if not report.suites and (path := next(files, None)):
            cases.append(Case(path, "", "failed", "setup", summary_of(message), message))
        elif "No tests found" not in message:
            errors.append(message)
    return Report(fold(cases), tuple(errors))


def _cases(group: Group, path: str, titles: list[str]) -> Iterator[Case]:
    for spec in group.specs:
        for test in spec.tests:
            yield _case(test, Case(path, TITLE_JOIN.join([*titles, spec.title]), "passed", line=spec.line))
    for inner in group.suites:
        yield from _cases(inner, path, [*titles, *filter(None, [inner.title])])


def _case(test: Test, case: Case) -> Case:
    if test.status == "skipped":
        # Playwright also says "skipped" of a test that never started because an earlier one failed.
        return replace(case, result="skipped" if test.expected_status == "skipped" else "not_run")
    case = replace(case, duration_ms=round(sum(attempt.duration for attempt in test.results)))
    if test.status == "expected":
        return case
    bad = [attempt for attempt in test.results if attempt.status != test.expected_status] or [Attempt()]
    messages = [without_colour(error.message) for error in bad[0].errors] or ["It was expected to fail."]
    message = "\n\n".join(messages)
    awaited = re.findall(r"waiting for (?:getBy|locator).*", message)[:1]
    summary = "\n".join([*map(summary_of, messages), *awaited])
    kind = failure_kind(summary, bool(ASSERTION.search(summary) or awaited))
    return replace(
        case,
        result="flaky" if test.status == "flaky" else "failed",
        failure="setup" if IN_HOOK.search(summary) or MISSING_SURROUNDINGS.search(summary) else kind,
        summary=summary,
        message=message,
        output="".join(part.text for part in (*bad[0].stdout, *bad[0].stderr)),
        attachments=tuple(file.path for file in bad[-1].attachments if file.path),
    )
