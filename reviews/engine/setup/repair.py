"""Asks a model to mend the settings of suites that cannot run, and judges what came of it."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from reviews.engine.config.suites import BUILT_IN_SERVICES, Suite
from reviews.engine.index.classes import has_test_name
from reviews.engine.passes.conversation import Question, Validated
from reviews.engine.passes.prompt_text import bullets, inline, joined, section, size_of
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.redact import MASK, redact
from reviews.engine.schema import OUTSIDE_ANY_TEST, TestRun
from reviews.engine.setup.trial import Tally, Trial
from reviews.engine.setup.writing import as_yaml, fields_of
from reviews.engine.wording import clip, listing

LOG_LENGTH = 8000
FILE_LENGTH = 12_000
FAILURES_SHOWN = 3
LISTS = ("requirements", "setup", "build", "prepare")
# Where the log and the project say how it is tested, the most telling first.
TELLING_FILES = (
    r"\.github/workflows/[^/]*(?:ci|test|main|build|check)[^/]*|\.gitlab-ci\.yml|\.circleci/config\.yml",
    r"\.github/actions/[^/]*/action\.ya?ml",
    r"(?:.*/)?(?:package\.json|pyproject\.toml|setup\.(?:cfg|py)|(?:tox|pytest)\.ini|noxfile\.py|go\.mod)",
    r"(?:.*/)?(?:[^/]*requirements[^/]*|requirements/[^/]*)\.(?:txt|in)",
    r"(?:.*/)?(?:Makefile|justfile|gulpfile\.js|Pipfile)",
    r"(?:.*/)?(?:\.env[\w.]*|(?:docker-)?compose[\w.-]*\.ya?ml|conftest\.py|manage\.py)",
    r"(?:.*/)?(?:(?:vite|vitest|jest|playwright)\.config\.\w+|settings(?:/\w+)?\.py)",
    r"(?i:(?:contributing|readme)\.\w+)",
)
FILTERS_TESTS = re.compile(r"ADDOPTS|--(?:deselect|ignore|grep|test-(?:name|skip)-pattern)[ =]|-run=")
EDITS_FILES = re.compile(r"\b(?:rm|mv|sed|perl|truncate|tee|unlink|patch|git)\b|-delete\b|>")


class NamedValue(AnswerSchema):
    name: str
    value: str


class SuiteAnswer(AnswerSchema):
    name: str
    runtimes: list[NamedValue]
    requirements: list[str]
    setup: list[str]
    build: list[str]
    services: list[str]
    prepare: list[str]
    env: list[NamedValue]


class RepairAnswer(AnswerSchema):
    reason: str
    suites: list[SuiteAnswer]


class Mended(NamedTuple):
    reason: str
    suites: list[Suite]


def telling_paths(paths: Sequence[str], suites: Sequence[Suite], trial: Trial) -> list[str]:
    """The files that the end of a log names, and those at or above a suite that say how it is tested."""
    said = "\n".join(_evidence(tally, trial) for tally in trial.tallies)
    named = {
        "/".join(parts[start:])
        for parts in (word.split("/")[-20:] for word in re.findall(r"[\w./-]+", said) if "/" in word)
        for start in range(len(parts) - 1)
    }

    def is_near(path: str) -> bool:
        folder = posixpath.dirname(path)
        return any(
            f"{suite.folder}/".startswith(f"{folder}/")
            or (path.startswith(suite.folder) and path.removeprefix(suite.folder).strip("/").count("/") <= 2)
            for suite in suites
        )

    near = [path for path in paths if "/" not in path or path[0] == "." or is_near(path)]
    near.sort(key=lambda path: (path.count("/"), "test" not in path))
    kinds = [[path for path in near if re.fullmatch(kind, path)][:4] for kind in TELLING_FILES]
    kinds.insert(4, [path for path in paths if path in named][:4])
    return list(dict.fromkeys(path for kind in kinds for path in kind))


def repair_question(
    system: str,
    suites: Sequence[Suite],
    trial: Trial,
    files: Mapping[str, str],
    earlier: Sequence[str],
    size: int,
) -> Question[RepairAnswer, Mended]:
    """`trial` is of these suites alone, and `earlier` says what became of each earlier answer."""
    share = size // 3 // max(len(suites), 1)
    message = joined(
        f"The services that exist: {', '.join(BUILT_IN_SERVICES)}.",
        section("Earlier tries", bullets(earlier, size // 8), "Do not repeat one."),
        section("Settings", as_yaml({"suites": [*map(fields_of, suites)]}), "As they were last run."),
        *(section("What happened", _evidence(tally, trial, share)) for tally in trial.tallies),
    )
    for path, text in files.items():
        shown = section("A file of the project", f"### {inline(path)}\n{clip(redact(text), FILE_LENGTH)}")
        if size_of(message) + size_of(shown) < size:
            message = joined(message, shown)
    return Question(system, [message], RepairAnswer, lambda answer, _: _checked(answer, suites))


def lost_tests(before: TestRun, after: TestRun) -> str:
    """A sentence, if a test that passed no longer does, or one that was known is gone or skipped."""
    now = {(case.suite, case.path, case.title): case.result for case in after.cases}
    # What could not be loaded was reported as a whole file or folder, and now has titles.
    loaded = {case.path for case in after.cases}
    lost = []
    for case in before.cases:
        result = now.get((case.suite, case.path, case.title))
        if case.result in ("passed", "flaky"):
            is_kept = result in ("passed", "flaky")
        elif case.title not in ("", OUTSIDE_ANY_TEST) and case.result != "skipped":
            is_kept = result not in (None, "skipped")
        else:
            is_kept = case.path in loaded or not has_test_name(case.path)
        if not is_kept:
            lost.append(str(case))
    return f"It loses {listing(lost)}." if lost else ""


def _evidence(tally: Tally, trial: Trial, size: int = 2 * LOG_LENGTH) -> str:
    suite = tally.suite
    cases = (c for c in trial.cases if c.suite == suite.name and c.result in ("not_run", "failed"))
    by_error = {case.message.strip()[-200:]: case for case in cases if case.message}
    failures = [f"{case}\n{(case.message or '')[-1500:]}" for case in [*by_error.values()][:FAILURES_SHOWN]]
    return joined(
        f"{suite.name}: {tally.passed} passed, {tally.failed} failed, {tally.not_run} could not run.",
        tally.cause,
        clip(joined(*failures), size // 2),
        f"The end of its log:\n{suite.log[-min(LOG_LENGTH, size // 2) :]}",
    )


def _checked(answer: RepairAnswer, suites: Sequence[Suite]) -> Validated[Mended]:
    by_name, mended, errors = {suite.name: suite for suite in suites}, {}, []
    for given in answer.suites:
        if not (old := by_name.get(given.name)):
            errors.append(f"There is no suite named {given.name!r}. The names are: {', '.join(by_name)}.")
            continue
        try:
            new = _applied(given, old)
        except ValidationError as invalid:
            errors += [f"{old.name}: {'.'.join(map(str, e['loc']))}: {e['msg']}." for e in invalid.errors()]
            continue
        if objections := [f"{old.name}: {objection}" for objection in _objections(old, new)]:
            errors += objections
        elif fields_of(new) != fields_of(old):
            mended[new.name] = new
    return Validated(Mended(clip(" ".join(redact(answer.reason).split()), 500), [*mended.values()]), errors)


def _applied(given: SuiteAnswer, old: Suite) -> Suite:
    """What chooses the tests stays as it is. So does each value that the model saw only redacted."""
    hidden = {redact(line): line for key in LISTS for line in getattr(old, key)}
    services = {service.name: service for service in old.services}
    return Suite.model_validate(
        fields_of(old)
        | {key: [hidden.get(line, line) for line in getattr(given, key)] for key in LISTS}
        | {
            "runtimes": {each.name: each.value for each in given.runtimes},
            "services": [services.get(name, name) for name in given.services],
            "env": {e.name: old.env.get(e.name, e.value) if MASK in e.value else e.value for e in given.env},
        }
    )


def _objections(old: Suite, new: Suite) -> Iterator[str]:
    def lines(suite: Suite) -> list[str]:
        steps = (line for key in LISTS for line in getattr(suite, key))
        return [*steps, *(f"{name}={value}" for name, value in suite.env.items())]

    for line in (line for line in lines(new) if line not in lines(old)):
        paths = re.findall(r"[\w.*/-]+", line)
        names_tests = any(
            has_test_name(p) or re.fullmatch(r"(?:.*/)?(?:_*tests?_*|spec)/?\**", p) for p in paths
        )
        if MASK in line or "\0" in line:
            yield f"`{line}` holds a placeholder. Give a real value."
        elif FILTERS_TESTS.search(line) or (names_tests and EDITS_FILES.search(line)):
            yield f"`{line}` could change which tests run. Leave the tests as they are."
