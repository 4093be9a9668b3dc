"""Finds the tests that a CI job's log shows to have run: pytest, Django, Jest, Vitest and Playwright."""

import re
import time
from collections.abc import Iterator

from reviews.engine.limits import MAX_LOG_SECONDS
from reviews.engine.schema import TITLE_JOIN, Result
from reviews.runner.junit import FileFinder
from reviews.runner.results import Case, ReportError, without_colour

MAX_LINE_LENGTH = 600

RESULTS: dict[str, Result] = {
    **dict.fromkeys(("PASSED", "PASS", "ok", "✓", "✔", "√"), "passed"),
    **dict.fromkeys(("FAILED", "FAIL", "ERROR", "✕", "✘", "×", "✗", "❯"), "failed"),  # noqa: RUF001
    **dict.fromkeys(("SKIPPED", "XFAIL", "skipped", "○ skipped", "↓", "-"), "skipped"),
}
PYTEST_MARK = "(?P<mark>PASSED|FAILED|ERROR|SKIPPED|XFAIL)"
DJANGO_MARK = "(?P<mark>ok|FAIL|ERROR|skipped)"
MARK = "(?P<mark>PASS|FAIL|○ skipped|[✓✔√✕✘×✗❯↓-])"  # noqa: RUF001
SCRIPT = r"(?P<path>\S+\.[cm]?[jt]sx?)"
TIME = r"(?: \(retry #\d+\))?(?:(?<! ) ++\(?[\d.]++ ?m?[sm]\)?)?"
MODULE = r"(?P<title>\w+) \((?P<module>[\w.]+)\)"
# A timestamp, and the package's name as Turborepo or pnpm put it in front.
PREFIX = re.compile(r"(?:\d{4}-\S+Z )?(?:\S+:test\S*: |\S+ test\S*: )?\s*")
LINES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<path>\S+\.py)::(?P<title>.+?) {PYTEST_MARK}(?: .*)?",  # pytest -v
        # pytest under xdist, and its closing summary
        rf"(?:\[gw\d+\] \[ *\d+%\] )?{PYTEST_MARK} (?P<path>\S+\.py)(?:::(?P<title>.+?))?(?: - .*)?",
        rf"{MODULE} \.\.\. {DJANGO_MARK}(?: .*)?",  # Django -v 2
        rf"{DJANGO_MARK}: {MODULE}(?: .*)?",
        # Playwright
        rf"{MARK} +(?:\d+ )?(?:\[[^\]]*\]{TITLE_JOIN})?{SCRIPT}:\d+:\d+{TITLE_JOIN}(?P<title>.+?){TIME}",
        rf"{MARK} +(?:\|?[\w@/-]+\|? +)?{SCRIPT} > (?P<title>.+?){TIME}",  # Vitest, verbose
    )
]
PYTEST_FILE = re.compile(r"(?P<path>\S+\.py) (?P<dots>[.sxXFE]+) *(?:\[ *\d+%\])?")
WHOLE_FILE = re.compile(rf"{MARK} +(?:\|?[\w@/-]+\|? +)?{SCRIPT}(?: +\((?P<counts>[^)]*)\))?{TIME}")
JEST_TEST = re.compile(rf"{MARK} (?P<title>.+?){TIME}")


def cases_in_log(log: str, finder: FileFinder) -> Iterator[Case]:
    """A case with no title stands for its file. Only files of the repository count."""
    jest_file, deadline = None, time.thread_time() + MAX_LOG_SECONDS
    for number, raw in enumerate(re.finditer(".+", without_colour(log))):
        if number % 100 == 0 and time.thread_time() > deadline:
            raise ReportError(f"It takes over {MAX_LOG_SECONDS} seconds to read")
        line = PREFIX.sub("", raw[0][:MAX_LINE_LENGTH], count=1).rstrip()
        if match := PYTEST_FILE.fullmatch(line):
            dots = set(match["dots"])
            if path := finder.by_path(match["path"]):
                yield Case(path, "", "failed" if dots & set("FE") else "passed" if "." in dots else "skipped")
        elif match := WHOLE_FILE.fullmatch(line):
            path = finder.by_path(match["path"])
            jest_file = path if match["mark"] in ("PASS", "FAIL") else None
            # Linters tick files too, and Vitest's arrow also marks a file under way. Its counts tell.
            counts, result = match["counts"] or "", RESULTS[match["mark"]]
            if path and (jest_file or ("test" in counts and (result == "failed") == ("failed" in counts))):
                yield Case(path, "", result)
        elif match := next(filter(None, (pattern.fullmatch(line) for pattern in LINES)), None):
            yield from _named(match, finder)
        elif line.startswith(("Test Suites:", "Test Files", "##[")):
            jest_file = None
        elif jest_file and (match := JEST_TEST.fullmatch(line)) and match["mark"][0] in "✓√✕○":
            yield Case(jest_file, match["title"], RESULTS[match["mark"]])


def _named(match: re.Match[str], finder: FileFinder) -> Iterator[Case]:
    levels, path = re.split("::| > ", match["title"] or ""), None
    if not (module := match.groupdict().get("module")):
        path = finder.by_path(match["path"])
    elif found := finder.by_module(module):
        path, levels = found[0], list(dict.fromkeys([*found[1], *levels]))
    if path:
        yield Case(path, TITLE_JOIN.join(levels), RESULTS[match["mark"]])
