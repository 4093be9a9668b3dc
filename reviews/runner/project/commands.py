"""Tells a test command from any other, and keeps the options that decide what it runs and how."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.runner.project.files import exists, read_text, relative, resolve
from reviews.runner.project.jobs import Step
from reviews.runner.project.shell import UNKNOWN, render


class Tool(NamedTuple):
    """Patterns for a test tool's options."""

    default: str  # the command that its adapter runs anyway
    valued: str  # take the next word, even if it is a path
    switches: str  # never take it; any other option takes a word that is no path
    dropped: str  # reporters, coverage, watching, sharding, bailing and colour
    narrowing: str  # leave tests out
    config: str = ""


SHARED = (
    r"--(?:no-)?(?:colou?rs?|cov(?:erage)?(?:[-.A-Z].*)?|watch.*|bail|verbose|quiet|silent|shard"
    r"|reporters?(?:-.*)?)"
    r"|--fail-?fast"
)
TOOLS = {
    "pytest": Tool(
        "python3 -m pytest",
        r"-[kmocpnWr]|--(?:cov|cov-config|cov-report|ignore|ignore-glob|deselect|rootdir|ds"
        r"|junit-?xml|basetemp)",
        r"-[vqxsl]+|-r\w+|--doctest-modules",
        r"-[vqxsl]+|-r\w*|--(?:junit.*|html|self-contained-html|durations.*|maxfail|exitfirst|tb"
        r"|splits|group|lf|ff"
        r"|splitting-algorithm|(?:shard|test-group|num-shards|json-report|report-log|md).*|basetemp"
        r"|showlocals|codspeed)",
        r"-[km]|--(?:ignore|ignore-glob|deselect)",
        "-c|--config-file",
    ),
    "django": Tool(
        "python3 manage.py test",
        r"-[kptv]|--(?:settings|pythonpath|pattern|top-level-directory|tag|exclude-tag|verbosity)",
        r"-[bdr]|-v\d|--(?:no-?input|keepdb|failfast|buffer|timing|reverse|debug-\w+|force-color|no-color)",
        r"-v\d?|-b|--(?:verbosity|no-?input|keepdb|timing|buffer|force-color|durations)",
        r"-k|--(?:exclude-)?tag",
    ),
    "unittest": Tool(
        "",
        "-[kspt]|--(?:start-directory|pattern|top-level-directory)",
        "-[vqfcb]+",
        "-[vqfcb]+|--buffer",
        "-k",
    ),
    "jest": Tool(
        "jest",
        r"-[ctw]|--(?:config|rootDir|roots|projects|testPath\w+|setupFiles\w*|globalSetup"
        r"|coverageDirectory|outputFile)",
        r"-[iou]|--(?:runInBand|ci|coverage|verbose|silent|colors|forceExit|detectOpenHandles"
        r"|no-cache|passWithNoTests)",
        r"-[bou]|--(?:ci|json|outputFile|collectCoverage\w*|passWithNoTests|forceExit|onlyChanged"
        r"|changedSince"
        r"|updateSnapshot|testResultsProcessor|logHeapUsage|testPathPatterns?|findRelatedTests)",
        r"-t|--(?:testNamePattern|testPathIgnorePatterns|selectProjects|ignoreProjects)",
        "-c|--config",
    ),
    "vitest": Tool(
        "vitest run",
        r"-[crt]|--(?:config|root|dir|project|exclude|mode|workspace|outputFile.*)",
        r"--(?:run|coverage|watch|silent|ui|globals|typecheck|passWithNoTests|no-.*)",
        r"-[uw]|--(?:run|ui|update|changed|outputFile.*|passWithNoTests|merge-reports)",
        r"-t|--(?:testNamePattern|project|exclude|dir)",
        "-c|--config",
    ),
    "playwright": Tool(
        "playwright test",
        r"-[cgj]|--(?:config|project|grep|grep-invert|output)",
        r"-x|--(?:headed|ui|debug|quiet)",
        r"-[xu]|--(?:headed|ui|debug|output|max-failures|trace|update-snapshots|only-changed|retries)",
        r"-g|--(?:grep|grep-invert|project)",
        "-c|--config",
    ),
    "mocha": Tool(
        "",
        r"-[rRgfutsOnp]|--(?:require|reporter|config|opts|file|ignore|exclude|grep|fgrep|import"
        r"|loader|package|project)",
        r"-[bcCwi]|--(?:recursive|exit|check-leaks|bail|colors|parallel|invert)",
        r"-[RObcCw]|--(?:inspect.*|growl)",
        r"-[gfi]|--(?:grep|fgrep|invert|ignore|exclude)",
    ),
    "node": Tool(
        "",
        r"-r|--(?:require|import|(?:experimental-)?loader|env-file|tsconfig|test-reporter.*"
        r"|test-global-setup)",
        r"--(?:test|test-only|test-force-exit|experimental-.*|no-.*)",
        r"--(?:test-reporter.*|experimental-test-coverage|test-coverage.*|test-shard|test-update-snapshots)",
        r"--test-(?:name-pattern|skip-pattern|only)",
    ),
    "go": Tool(
        "",
        r"--?(?:run|skip|tags|coverpkg|coverprofile|bench)",
        r"--?(?:v|race|short|cover|json|failfast)",
        r"--?(?:v|json|cover.*|failfast|bench.*|count)",
        r"--?(?:run|skip|short)",
    ),
}
PYTHON = r"python((?: -[WX] \S+| -[^m\s]\S*)*)"
NODE = r"node((?: -\S+)*) \S*node_modules/\S*"
# How each tool is started, and how we start it. The first group holds options of the interpreter.
STARTS = (
    ("pytest", rf"{PYTHON} -m pytest|py\.?test", "python3{} -m pytest"),
    ("django", rf"{PYTHON} \S*manage\.py test|\S*manage\.py test", "python3{} manage.py test"),
    (
        "django",
        rf"{PYTHON} -m django test|(?:python )?\S*django-admin(?:\.py)? test",
        "python3{} -m django test",
    ),
    ("unittest", rf"{PYTHON} -m unittest discover", "python3{} -m unittest discover"),
    ("unittest", rf"{PYTHON} -m unittest", "python3{} -m unittest"),
    ("vitest", r"vitest(?! (?:bench|list|related|init|typecheck)\b)(?: run| watch| dev)?", "vitest run"),
    (
        "jest",
        r"jest|(?:react-scripts|craco|react-app-rewired) test"
        r"|node(?: -\S+)* \S*node_modules/\S*jest(?:\.js)?",
        "",
    ),
    ("playwright", r"playwright test", ""),
    ("mocha", rf"{NODE}/_?mocha(?:\.js)?|(?:\S*/)?_?mocha(?:\.js)?", "mocha{}"),
    ("mocha", r"ts-mocha", ""),
    ("node", r"(?:node|tsx)(?= (?:(?:-r|--require|--import|--\S*loader) \S+ |-\S+ )*--test(?!\S))", ""),
    ("node", r"glob (?:-c|--cmd) (?:node|tsx)_\S*--test\S*", ""),
    ("go", r"go test|gotestsum(?: (?!-- )\S+)*(?: --)?", "go test"),
)
OTHER_TOOLS = re.compile(
    r"(?:ava|tap|tape|uvu|jasmine|karma start|borp|lab|qunit|cypress run|rspec|(?:\S*/)?(?:phpunit"
    r"|pest)|nosetests|nose2"
    r"|trial|ctest|cargo nextest run|(?:\S*/)?(?:cargo|bun|deno|ng|dotnet|mix|swift|rails|rake"
    r"|hatch|mvnw?|gradlew?) test"
    r"|python setup\.py test|(?:python(?: -\S+)* )?\S*run_?tests?\.py"
    r"|(?:hatch run|just|task|poe|invoke) (?:[\w.-]+:)?(?:test|cov)[\w-]*)(?!\S)"
)
STARTS_DJANGOS_RUNNER = (
    r"\b(?:DiscoverRunner|get_runner)\(|\b(?:call_command|execute_from_command_line)\(.{0,200}['\"]test['\"]"
)
RUNS_NOTHING = (
    "--version",
    "--help",
    "--collect-only",
    "--co",
    "--list",
    "--listTests",
    "--clearCache",
    "--merge-reports",
)


class ToolCommand(NamedTuple):
    framework: str
    folder: str
    start: str
    options: Sequence[tuple[str, ...]] = ()  # each with its value
    paths: Sequence[str] = ()
    config: str = ""

    def narrowing(self) -> list[tuple[str, ...]]:
        pattern = TOOLS[self.framework].narrowing if self.options else ""
        return [option for option in self.options if re.fullmatch(pattern, option[0].partition("=")[0])]

    def line(self) -> str:
        """Empty for the adapter's own command."""
        words = [word for option in self.options for word in option]
        line = f"{self.start} {render([*words, *self.paths])}".strip()
        return "" if self.framework in TOOLS and line == TOOLS[self.framework].default else line


def read_command(step: Step, snapshot: Snapshot) -> ToolCommand | None:
    line = " ".join(re.sub(r"\s", "_", word) or "_" for word in step.words[:40])[:1000]
    if step.inner or any(word in RUNS_NOTHING for word in step.words):
        return None
    for framework, pattern, ours in STARTS:
        if found := re.match(rf"(?:{pattern})(?!\S)", line):
            size = len(found[0].split())
            start = ours.format(found[1] or "" if found.re.groups else "") or render(step.words[:size])
            script = next((word for word in step.words[:size] if word.endswith("manage.py")), "")
            folder = resolve(step.folder, posixpath.dirname(script))
            command = ToolCommand(framework, folder, start)
            return _with_arguments(command, step.words[size:], step.folder, snapshot)
    words = [word for word in step.words if UNKNOWN not in word and not re.fullmatch(SHARED, word)]
    own = re.match(r"(?:python(?: -\S+)* )?(\S+\.py)(?!\S)", line)
    if own and re.search(STARTS_DJANGOS_RUNNER, read_text(snapshot, resolve(step.folder, own[1]))):
        return ToolCommand("django", step.folder, render(["python3", *words[words[0] == "python" :]]))
    if OTHER_TOOLS.match(line):
        return ToolCommand("command", step.folder, render(words))
    return None


def _with_arguments(
    command: ToolCommand, words: Sequence[str], folder: str, snapshot: Snapshot
) -> ToolCommand:
    def is_path(word: str) -> bool:
        return "*" in word or "..." in word or exists(snapshot, resolve(folder, word.partition("::")[0]))

    tool, rest = TOOLS[command.framework], [word for word in words if word not in ("--", "")]
    options, paths, config = [], [], ""
    while rest:
        word = rest.pop(0)
        if not word.startswith("-"):
            is_moved = folder != command.folder and is_path(word)
            paths.append(relative(resolve(folder, word), command.folder) if is_moved else word)
            continue
        name, has_value, value = word.partition("=")
        option: tuple[str, ...] = (word,)
        if rest and not (has_value or rest[0].startswith("-") or re.fullmatch(tool.switches, name)):
            if re.fullmatch(tool.valued, name) or not is_path(rest[0]):
                option = (word, value := rest.pop(0))
        elif not has_value and re.fullmatch(tool.valued, name):
            continue  # its value came from a variable that is not set
        if UNKNOWN in "".join(option) or re.fullmatch(f"{SHARED}|{tool.dropped}", name):
            continue
        if re.fullmatch(tool.config, name) and not value.startswith("{"):
            config = relative(resolve(folder, value), folder)
        else:
            options.append(option)
    paths = [] if any(UNKNOWN in path or path == "./..." for path in paths) else paths
    if config.startswith(".."):  # a suite's `config` lies inside its folder
        options, config = [*options, ("-c", config)], ""
    return command._replace(options=options, paths=paths, config=config)
