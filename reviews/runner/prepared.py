"""One suite on one side of a change: installed, built, with its services up, and ready to run tests."""

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import Template
from typing import NamedTuple, Self

from reviews.engine.config.suites import Suite
from reviews.engine.errors import InputError
from reviews.engine.test_results import has_title
from reviews.runner.bench import Bench, Side
from reviews.runner.dependencies.install import Installer
from reviews.runner.errors import Stopped
from reviews.runner.files import is_linkless, write_within
from reviews.runner.frameworks.browsers import offer_browsers
from reviews.runner.frameworks.command import FILES
from reviews.runner.frameworks.framework import Request
from reviews.runner.frameworks.registry import FRAMEWORKS
from reviews.runner.output import Transcript, both_ends
from reviews.runner.results import Case, Report, ReportError, Target
from reviews.runner.sandbox.session import Command, Session
from reviews.runner.services import NOT_FOUND, Placed, place, start_service
from reviews.runner.workspace import Workspace

ERROR_LENGTH = 4000


class Attempt(NamedTuple):
    cases: list[Case]  # not yet masked
    stopped: Stopped | None = None  # why the run as a whole did not succeed; cases may exist even so
    error: str = ""  # the tool's own words on that, never to be published


class PreparedSuite:
    """Each stage happens once, when first needed. `run` reports a failed stage; the others raise Stopped."""

    def __init__(self, bench: Bench, suite: Suite, side: Side, log: Transcript | None = None) -> None:
        self.bench = bench
        self.suite = suite
        self.side = side
        self.log = log or Transcript()
        self._workspace: Workspace | None = None
        self._install_failure: Stopped | None = None
        self._is_built = False
        self._session: Session | None = None
        self._services: list[Placed] = []
        self._browsers: dict[str, str] = {}
        self._numbers = itertools.count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.stop()
        if self._workspace:
            self._workspace.close()

    def stop(self) -> None:
        """Ends every process. The next run starts the services afresh, over the same checkout."""
        if self._session:
            self._session.close()

    def installed(self) -> Workspace:
        if self._install_failure:
            raise self._install_failure
        if not self._workspace:
            try:
                self._install()
            except Stopped as stopped:
                self._install_failure = stopped
                raise
        assert self._workspace
        return self._workspace

    def write(self, files: Mapping[str, str | bytes | None]) -> None:
        """Lays files over the checkout (None removes one). They come after the install: no cache has them."""
        root = self.installed().root
        for path, content in files.items():
            try:
                write_within(root, path, content.encode() if isinstance(content, str) else content)
            except OSError:
                raise InputError(f"{path} cannot be written in the checkout. Choose a plain path.") from None
        # Python trusts bytecode whose source has the same size and second.
        for folder in {os.path.join(root, os.path.dirname(path), "__pycache__") for path in files}:
            if is_linkless(root, folder) and os.path.isdir(folder):
                for entry in os.scandir(folder):
                    if entry.is_file():
                        write_within(root, entry.path, None)
        if self.suite.build or self.suite.prepare or self.suite.services:
            self.stop()
            self._is_built = False

    def session(self) -> Session:
        """The sandbox in which tests run, with the services ready and the prepare steps done."""
        if self._session and self._session.is_open:
            return self._session
        workspace = self._built()
        self._session = session = workspace.open_session()
        try:
            for placed in self._services:
                env = self._variables(with_secrets=True) | placed.variables(workspace)
                start_service(placed, workspace, session, self.suite.folder, env)
            for step in self.suite.prepare:
                self.bench.say(f"Preparing: {step}")
                seconds = self.bench.options.limits.install_seconds
                if status := session.run(self.command(step), "The prepare step", seconds).status:
                    detail = f"The prepare step failed with status {status}. Its log says why."
                    raise Stopped("could_not_run", detail, in_own_code=True)
        except BaseException:
            session.close()
            raise
        return session

    def command(
        self, line: str, env: Mapping[str, str] | None = None, arguments: Sequence[str] = ()
    ) -> Command:
        """A shell line in the suite's folder, with all that its tests get."""
        variables = {**self._variables(with_secrets=True), **self._browsers, **(env or {})}
        return self.installed().shell(line, self.suite.folder, variables, arguments)

    def run(self, targets: Sequence[Target], record: bool = False) -> Attempt:
        """A target with no path stands for the whole suite."""
        is_indivisible = self.suite.framework == "command" and FILES not in self.suite.command
        if is_indivisible or not all(target.path for target in targets):
            groups: list[list[Target]] = [[]]
        elif self.suite.framework == "command":
            groups = [[Target(target.path) for target in targets]]
        else:
            groups = [
                *filter(None, ([t for t in targets if bool(t.titles) == named] for named in (False, True)))
            ]
        cases: list[Case] = []
        for group in groups:
            try:
                attempt = self._run(group, record)
            except Stopped as stopped:
                attempt = Attempt([], stopped, str(self.log)[-ERROR_LENGTH:] if stopped.in_own_code else "")
            cases += attempt.cases
            if attempt.stopped:
                return attempt._replace(cases=cases)
        return Attempt(cases)

    def _install(self) -> None:
        self.bench.sandbox  # noqa: B018 - with none, stop before the checkout
        self.bench.say(f"{self.suite.name}: checking out the {self.side}")
        self._workspace = workspace = Workspace(self.bench, self.side, self.log)
        folder = os.path.join(workspace.root, self.suite.folder)
        if not os.path.isdir(folder) or not is_linkless(workspace.root, folder):
            raise Stopped("could_not_run", f"The {self.side} has no folder {self.suite.folder}.")
        Installer(workspace, self.suite).install()
        self._browsers = offer_browsers(workspace, self.suite.folder)
        self._services = [place(service, workspace) for service in self.suite.services]

    def _built(self) -> Workspace:
        workspace = self.installed()
        steps = [*workspace.pending_steps, *((self.suite.folder, step) for step in self.suite.build)]
        if steps and not self._is_built:
            self.bench.say("Building")
            workspace.run_online(
                steps, "The build step", "could_not_run", self._variables(with_secrets=False)
            )
        self._is_built = True
        return workspace

    def _variables(self, with_secrets: bool) -> dict[str, str]:
        workspace = self.installed()
        known = {
            "LOCALDOST_CHECKOUT": workspace.root,
            **(self.bench.options.variables if with_secrets else {}),
        }
        for placed in self._services:
            known |= placed.variables(workspace)
        return known | {name: Template(text).safe_substitute(known) for name, text in self.suite.env.items()}

    def _run(self, targets: list[Target], record: bool) -> Attempt:
        session, workspace = self.session(), self.installed()
        framework = FRAMEWORKS[self.suite.framework or "command"]
        request = Request(
            self.suite, workspace, targets, f"{workspace.scratch}/report-{next(self._numbers)}", record
        )
        line, arguments, env = framework.invocation(request)
        process = session.start(self.command(f'{line.rstrip()} "$@"', env, arguments), "The test command")
        stopped, unreadable = None, ""
        try:
            seconds = self.suite.timeout or self.bench.options.limits.test_seconds
            session.wait_until(lambda: process.status is not None, seconds, process.label)
        except Stopped as error:
            stopped = error
        try:
            report = framework.read_report(replace(request, printed=str(process.output)))
        except ReportError as error:
            report, unreadable = Report([]), str(error)
        status, any_failed = process.status, any(case.result == "failed" for case in report.cases)
        is_explained = not status or any_failed or (status in framework.NO_TESTS and not report.cases)
        if status == NOT_FOUND and not report.cases:
            detail = (
                "The test command was not found. Declare it as a dependency, or give the suite a `setup`."
            )
        elif unreadable:
            detail = (
                f"The test command ended with status {status}, and its report is of no use: {unreadable}."
            )
        elif report.errors or not is_explained:
            detail = (
                f"The test command ended with status {status}, for an error outside any test. Its log has it."
            )
        else:
            detail = ""
        if detail and not stopped:
            stopped = Stopped("could_not_run", detail, in_own_code=status != NOT_FOUND)
        words = "\n\n".join(report.errors) or str(process.output)[-ERROR_LENGTH:]
        cases = [case for case in report.cases if self._was_asked_for(case, targets)]
        return Attempt(cases, stopped, both_ends(self.bench.mask(words), ERROR_LENGTH) if stopped else "")

    def _was_asked_for(self, case: Case, targets: list[Target]) -> bool:
        """Tools list the tests that a title filtered out as skipped, and Vitest runs look-alike files."""
        if not targets or (self.suite.framework != "vitest" and case.result != "skipped"):
            return True
        return any(
            target.path == case.path
            and (not target.titles or not case.title or any(has_title(case.title, t) for t in target.titles))
            for target in targets
        )
