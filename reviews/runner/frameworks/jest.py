import posixpath
import re
import shlex

from reviews.engine.change import decode
from reviews.runner.dependencies.cache import cache_key
from reviews.runner.frameworks.framework import Invocation, Progress, Request
from reviews.runner.frameworks.jest_report import read_jest_report

NO_TESTS: tuple[int, ...] = ()
PROGRESS: Progress = "each file"
CONFIG = re.compile(r"jest[^/]*(?:config|preset)[^/]*$")
MANIFEST = re.compile(r"(?:^|/)(?:package\.json|\.babelrc[^/]*|babel\.config[^/]*|\.swcrc)$")
TOOLING = re.compile(
    r"(?i)(?:^|/)(?:package\.json|\.[^/]*|[^/]*(?:[.-]lock|\.config|tsconfig)[^/]*)$"
    r"|babel|jest|transform|preprocess|patches/"
)
# Such transforms put the content of one file into another.
READS_OTHER_FILES = re.compile(
    r"(?i)macro|inline-|preval|codegen\b|-dotenv|require-context|import-glob|relay|css-modules"
    r"|graphql-(?:import|transform)|(?:import|transform)-graphql|vue\d?-jest|svelte-jest|preset-angular"
)
read_report = read_jest_report


def invocation(request: Request) -> Invocation:
    suite = request.suite
    arguments = ["--ci", "--json", f"--outputFile={request.output}", "--testLocationInResults"]
    arguments += ["--passWithNoTests", "--coverage=false", "--bail=0", "--watchman=false", "--forceExit"]
    arguments += [f"--config={suite.config}"] if suite.config else []
    arguments += [f"--testNamePattern={pattern}"] if (pattern := request.title_pattern()) else []
    # Each flag would replace the project's own setting, on which its shards or its exit status may rely.
    own, support = _settings_text(request), f"{request.workspace.support}/node"
    if (len(request.targets) > 1 or request.tracing) and "testSequencer" not in own:
        arguments += [f"--testSequencer={support}/jest_sequencer.cjs"]
    if "reporters" not in own:
        arguments[:0] = ["--reporters=default", f"--reporters={support}/jest_reporter.cjs"]
    if (folder := _cache_folder(request, own)) and "cache" not in suite.command.lower():
        arguments += [f"--cacheDirectory={folder}"]
    if request.targets:
        # Without this flag each path is a regex, and app/(shop)/[sku] matches nothing.
        arguments += ["--runTestsByPath", *(request.absolute(target.path) for target in request.targets)]
    return Invocation(suite.command or "jest", arguments, {"LOCALDOST_NEWS": request.news})


def listing(request: Request) -> Invocation:
    command, arguments, _ = invocation(request)
    arguments = [argument for argument in arguments if not argument.startswith(("--json", "--outputFile"))]
    return Invocation(f"exec >{shlex.quote(request.output)}\n{command}", [*arguments, "--listTests"])


def read_listing(request: Request) -> list[str]:
    """A launcher or a config may print too."""
    return [line for line in decode(request.read_output()).split("\n") if line.startswith("/")]


def _cache_folder(request: Request, settings: str) -> str:
    """Jest keys a transformed file by its source and settings, and not by the code that transforms it."""
    workspace, snapshot = request.workspace, request.workspace.snapshot
    manifests = snapshot.texts(path for path in snapshot.files if MANIFEST.search(path))
    if not workspace.caches or any(map(READS_OTHER_FILES.search, (settings, *manifests.values()))):
        return ""
    named = set(re.findall(r"/([\w-]+)(?:\.[\w.]+)?[\"'`]", "\n".join([settings, *manifests.values()])))
    tooling = [
        (path, blob)
        for path, blob in snapshot.files.items()
        if TOOLING.search(path) or posixpath.basename(path).partition(".")[0] in named - {"index"}
    ]
    return f"{workspace.caches[0]}/jest-{cache_key(tooling, request.suite, workspace.readable)}"


def _settings_text(request: Request) -> str:
    """The command, and the files that may configure Jest."""
    suite, snapshot = request.suite, request.workspace.snapshot
    named = {
        posixpath.normpath(posixpath.join(suite.folder, n)) for n in (suite.config or "", "package.json")
    }
    paths = (path for path in snapshot.files if path in named or CONFIG.search(path))
    return "\n".join(filter(None, [suite.command, *map(snapshot.text, paths)]))
