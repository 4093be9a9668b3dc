"""Writes the detected suites down as review.yml, and beside them how the app may start."""

import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.engine.redact import TOKEN, redact_key_blocks
from reviews.engine.setup.writing import as_yaml, comment, fields_of
from reviews.runner.app_proposal import WEB_SERVER, ProposedApp, propose_apps
from reviews.runner.detect import SuiteFinder
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.suites import spec_files

HEADER = "# How localdost runs this repository's tests. It is read from the base branch.\n"
NO_SUITE = """\
# No tests of a known tool were found. Any tool that writes JUnit XML works:
# suites:
#   - name: unit
#     command: make test
#     junit: reports/*.xml
"""
NOT_TRIED = "It has not been tried."
STEPS = ("setup", "build", "prepare")
MAX_APPS = 2  # each one that is tried may build for minutes


@dataclass(frozen=True)
class Proposal:
    suites: list[Suite]
    app: ProposedApp | None = None
    app_problem: str = NOT_TRIED  # unless empty, the app is commented out, so that no review depends on it
    skipped: Mapping[str, Collection[str]] = field(default_factory=dict)  # steps and services, by suite

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        suites = SuiteFinder(snapshot).all(spec_files(snapshot))
        return cls(suites, next(propose_apps(snapshot, suites), None))

    @property
    def working_suites(self) -> list[Suite]:
        return [_without(suite, self.skipped.get(suite.name, ())) for suite in self.suites]

    def apps_to_try(self, snapshot: Snapshot) -> list[ProposedApp]:
        return [*islice(propose_apps(snapshot, self.working_suites), MAX_APPS)]

    @property
    def text(self) -> str:
        entries = textwrap.indent("".join(map(self._entry, self.working_suites)), "  ")
        return HEADER + (f"suites:\n{entries}" if entries else NO_SUITE) + self._app_section()

    def _entry(self, suite: Suite) -> str:
        fields, comments = _without_credentials(fields_of(suite))
        if isinstance(suite, DetectedSuite):
            comments[:0] = [f"From {', '.join(suite.sources)}."] * bool(suite.sources) + [*suite.left_out]
        comments += [f"Left out, since it failed: {step}" for step in self.skipped.get(suite.name, ())]
        return "".join(map(comment, comments)) + as_yaml([fields])

    def _app_section(self) -> str:
        if not self.app:
            return ""
        fields, comments = _without_credentials(fields_of(self.app.app))
        comments.insert(0, f"How to start the app, to compare its pages. From {self.app.source}.")
        body = as_yaml({"app": fields})
        if self.app_problem:
            comments.append(self.app_problem)
            if self.app.source == WEB_SERVER:
                comments.append("Without this section, a comparison of pages starts the webServer as it is.")
            comments.append(
                "To try it, take out each `# ` below and run `localdost review --pages --config FILE`."
            )
            body = textwrap.indent(body, "# ")
        return "\n" + "".join(map(comment, comments)) + body


def propose_config(snapshot: Snapshot) -> str:
    return Proposal.of(snapshot).text


def _without(suite: Suite, skipped: Collection[str]) -> Suite:
    steps = {key: [step for step in getattr(suite, key) if step not in skipped] for key in STEPS}
    return suite.model_copy(update=steps | {"services": [s for s in suite.services if s.name not in skipped]})


def _without_credentials(fields: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Only what is unmistakably one. A made-up password, which the tests need, stays."""

    def is_plain(value: object) -> bool:
        return not TOKEN.search(text := str(value)) and redact_key_blocks(text) == text

    kept, withheld = {}, []
    for key, value in fields.items():
        if is_plain(value):
            kept[key] = value
        elif isinstance(value, dict):
            kept[key] = {name: text for name, text in value.items() if is_plain(text)}
            withheld += [name for name in value if name not in kept[key]]
        elif isinstance(value, list):
            kept[key] = [*filter(is_plain, value)]
            withheld.append(f"part of `{key}`")
        else:
            kept[key] = TOKEN.sub("TOKEN", value)
            withheld.append(f"part of `{key}`")
    advice = f"Not copied, as it holds a credential; use a test variable: {', '.join(withheld)}."
    return kept, [advice] if withheld else []
