import posixpath
import re
import shlex

from reviews.engine.change import decode
from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.jest_report import read_jest_report

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each file"
CONFIG = re.compile(r"jest[^/]*(?:config|preset)[^/]*$")
read_report = read_jest_report


def invocation(request: Request) -> Invocation:
    suite = request.suite
    arguments = ["--ci", "--json", f"--outputFile={request.output}", "--testLocationInResults"]
    arguments += ["--passWithNoTests", "--coverage=false", "--bail=0", "--watchman=false", "--forceExit"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    if (len(request.targets) > 1 or request.tracing) and not _has_sequencer(request):
        arguments += [f"--testSequencer={request.workspace.support}/node/jest_sequencer.cjs"]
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


def _has_sequencer(request: Request) -> bool:
    """The flag would replace the project's own, with its sharding and any order that the tests rely on."""
    suite, snapshot = request.suite, request.workspace.snapshot
    own = posixpath.normpath(posixpath.join(suite.folder, suite.config or ""))
    configs = (
        path
        for path in snapshot.files
        if path == own or CONFIG.search(path) or path == posixpath.join(suite.folder, "package.json")
    )
    return any("testSequencer" in (text or "") for text in (suite.command, *map(snapshot.text, configs)))
