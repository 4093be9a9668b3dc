"""One suite on one side of a change: installed, built, with its services up, and ready to run tests."""

import itertools
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from string import Template
from typing import Self

from reviews.engine.config.suites import Suite
from reviews.engine.differences.captured import Captured
from reviews.engine.errors import InputError
from reviews.runner.attempt import ERROR_LENGTH, Attempt, await_attempt
from reviews.runner.capture.files import read_captured, start_capturing
from reviews.runner.context import Capturing, RunContext, Side, Tracing
from reviews.runner.dependencies.install import Installer
from reviews.runner.errors import Interrupted, Stopped, in_step
from reviews.runner.files import is_linkless, write_within
from reviews.runner.frameworks.browsers import offer_browsers
from reviews.runner.frameworks.command import FILES
from reviews.runner.frameworks.framework import Invocation, IsolatesFiles, Request
from reviews.runner.frameworks.line_report import write_choice
from reviews.runner.frameworks.registry import FRAMEWORKS
from reviews.runner.output import Transcript
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.recording.traces import Trace, read_traces, start_tracing
from reviews.runner.results import Case, ReportError, Target
from reviews.runner.sample_env import env_samples
from reviews.runner.sandbox.disk import naming_a_full_disk
from reviews.runner.sandbox.session import Command, Process, Session
from reviews.runner.services import Placed, place, start_service
from reviews.runner.skipped_steps import SkippedSteps
from reviews.runner.start_caches import attach_caches
from reviews.runner.waiting import Patience
from reviews.runner.workspace import Workspace

WAITS_FOR_CHOICE = ("pytest", "django", "unittest", "mocha")
FILES_A_COMMAND = 4000  # the system bounds the length of a command line


class PreparedSuite:
    """Each stage happens once, when first needed. `run` reports a failed stage; the others raise Stopped."""

    def __init__(self, context: RunContext, suite: Suite, side: Side, log: Transcript | None = None) -> None:
        self.context = context
        self.suite = suite
        self.side = side
        self.framework = FRAMEWORKS[suite.framework or "command"]
        self.log = log or Transcript()
        # See Request, and `await_attempt`.
        self.discovers = False
        self.precedes_whole = False
        self.left_out: Collection[str] = ()
        self.on_news: Callable[[list[Case]], None] | None = None
        self.patience = Patience()
        self.skipped = SkippedSteps(context, suite)
        self.tracing: Tracing | None = None
        self.traces: list[Trace] = []
        self.capturing: Capturing | None = None  # needs `tracing`, whose recorder knows the running test
        self.captured = Captured()
        self.seconds = 0.0  # in the tool alone
        self._workspace: Workspace | None = None
        self._install_failure: Stopped | None = None
        self._early_failure: Stopped | None = None  # told by the first run
        self._waiting: tuple[Process, str] | None = None  # a tool that has started, and its report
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
        self._waiting = None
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
                with naming_a_full_disk():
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

    def warm_up(self) -> None:
        """Some tools can start before their tests are chosen: our hook in them waits for the choice."""
        try:
            self.installed()
            if self.context.keeps_runs_apart:
                self.session()
                if self.discovers and self.suite.framework in WAITS_FOR_CHOICE:
                    with naming_a_full_disk():
                        request = replace(self._request([]), is_early=True)
                        self._waiting = self._launch(request), request.output
        except Stopped as stopped:
            self._early_failure = stopped

    def session(self) -> Session:
        """The sandbox in which tests run, with the services ready and the prepare steps done."""
        failure, self._early_failure = self._early_failure, None
        if failure:
            raise failure
        if self._session and self._session.is_open:
            return self._session
        while True:
            try:
                return self._start()
            except Stopped as stopped:
                if not (self.skipped.may_skip(stopped) and self._fails_on_base_too(stopped.step)):
                    raise
                self.skipped.add(stopped)

    def _fails_on_base_too(self, step: str) -> bool:
        """False on the base itself: there, a step that the head got through may not be left out."""
        if self.side == "base" or self.context.change.base.commit == self.context.change.head.commit:
            return self.side == "head"
        self.log.add("--- on the base ---")
        with PreparedSuite(self.context, self.suite, "base", self.log) as base:
            base.skipped = self.skipped
            try:
                base.session()
            except Stopped as stopped:
                return stopped.step == step and self.skipped.may_skip(stopped)
            finally:
                self.log.add("--- end of the base's run ---")
        return False

    def _start(self) -> Session:
        causes, skipped = self.installed().likely_causes, self.skipped.read()
        unused = self.suite.left_out if isinstance(self.suite, DetectedSuite) else ()
        causes += [cause for cause in (*skipped.values(), *unused) if cause not in causes]
        for why in skipped.values():
            self.context.note(
                f"{self.suite.name}: a detected step is skipped, as it fails on the base too. {why}"
            )
        self._services = [placed for placed in self._services if placed.service.name not in skipped]
        workspace = self._built(skipped)
        self._session = session = workspace.open_session()
        try:
            for placed in self._services:
                env = self._variables(with_secrets=True) | placed.variables(workspace)
                with in_step(placed.service.name):
                    start_service(placed, workspace, session, self.suite.folder, env)
            for step in (step for step in self.suite.prepare if step not in skipped):
                self.context.say(f"Preparing: {step}")
                workspace.run_step(session, self.command(step), "The prepare step", step, "could_not_run")
        except BaseException:
            session.close()
            raise
        return session

    def command(
        self, line: str, env: Mapping[str, str] | None = None, arguments: Sequence[str] = ()
    ) -> Command:
        """A shell line in the suite's folder, with all that its tests get."""
        variables = {**self._variables(with_secrets=True), **self._browsers, **(env or {})}
        variables["LOCALDOST_CACHES"] = "\n".join(self.installed().caches)
        return self.installed().shell(line, self.suite.folder, variables, arguments)

    def can_select(self, targets: Sequence[Target]) -> bool:
        """If not, the whole suite runs. A target with no path stands for that."""
        takes_files = self.suite.framework != "command" or FILES in self.suite.command
        return takes_files and all(target.path for target in targets)

    def run(
        self, targets: Sequence[Target], record: bool = False, done: Collection[tuple[str, str]] = ()
    ) -> Attempt:
        cases: list[Case] = []
        attempt = Attempt([])
        for group in self._groups(targets) if self.can_select(targets) else [[]]:
            try:
                attempt = self._run(group, record, done)
            except Stopped as stopped:
                words = str(self.log)[-ERROR_LENGTH:] if stopped.in_own_code else ""
                attempt = Attempt([], stopped, words)
                if isinstance(stopped, Interrupted):  # in a step before the tests, so it is no test's doing
                    attempt = Attempt([], Stopped(stopped.outcome, stopped.detail, in_own_code=True), words)
            cases += attempt.cases
            if attempt.stopped:
                break
        return attempt._replace(cases=cases)

    def list_files(self) -> list[str] | None:
        """The suite's test files, as its tool sees them. None if it cannot tell without running them."""
        if not isinstance(self.framework, IsolatesFiles):
            return None
        with suppress(Stopped, ReportError):  # the run that follows meets the same fault, and explains it
            session, request = self.session(), self._request([])
            seconds = self.context.options.limits.quiet_seconds
            if not session.run(self._line(self.framework.listing(request)), "Listing", seconds).status:
                paths = map(request.in_repository, self.framework.read_listing(request))
                return [path for path in dict.fromkeys(paths) if path not in self.left_out]
        return None

    def _groups(self, targets: Sequence[Target]) -> Iterator[list[Target]]:
        if self.suite.framework == "command":
            targets = [Target(target.path) for target in targets]
        # A pattern of titles applies to every file. Our own hooks take titles for each.
        takes_both = self.framework.PROGRESS == "each test"
        for is_titled in (False, True):
            alike = [target for target in targets if bool(target.titles and not takes_both) == is_titled]
            yield from (alike[n : n + FILES_A_COMMAND] for n in range(0, len(alike), FILES_A_COMMAND))

    @naming_a_full_disk()
    def _install(self) -> None:
        self.context.sandbox  # noqa: B018 - with none, stop before the checkout
        self.context.say(f"{self.suite.name}: checking out the {self.side}")
        self._workspace = workspace = Workspace(self.context, self.side, self.log)
        folder = os.path.join(workspace.root, self.suite.folder)
        if not os.path.isdir(folder) or not is_linkless(workspace.root, folder):
            raise Stopped("could_not_run", f"The {self.side} has no folder {self.suite.folder}.")
        Installer(workspace, self.suite).install()
        for path, sample in env_samples(workspace.snapshot, self.suite).items():
            if not os.path.lexists(os.path.join(workspace.root, path)):
                self.context.note(f"{sample} was copied to {path} for the tests.")
                self.write({path: workspace.snapshot.text(sample) or ""})
        attach_caches(workspace, self.side)
        self._browsers = offer_browsers(workspace, self.suite.folder)
        self._services = [place(service, workspace) for service in self.suite.services]

    def _built(self, skipped: Collection[str]) -> Workspace:
        workspace = self.installed()
        own = [(self.suite.folder, step) for step in self.suite.build if step not in skipped]
        steps = [*workspace.pending_steps, *own]
        if steps and not self._is_built:
            self.context.say("Building")
            workspace.run_online(
                steps, "The build step", "could_not_run", self._variables(with_secrets=False)
            )
        self._is_built = True
        return workspace

    def _variables(self, with_secrets: bool) -> dict[str, str]:
        workspace = self.installed()
        known = {
            "LOCALDOST_CHECKOUT": workspace.root,
            **(self.context.options.variables if with_secrets else {}),
        }
        for placed in self._services:
            known |= placed.variables(workspace)
        return known | {name: Template(text).safe_substitute(known) for name, text in self.suite.env.items()}

    @naming_a_full_disk()
    def _run(self, targets: list[Target], record: bool, done: Collection[tuple[str, str]]) -> Attempt:
        session, request = self.session(), replace(self._request(targets), record=record, done=done)
        waiting, self._waiting = self._waiting, None
        if waiting:
            process, request = waiting[0], replace(request, output=waiting[1])
            write_choice(request)
        else:
            process = self._launch(request)
        started = time.monotonic()
        attempt = await_attempt(session, process, self.framework, request, self.patience, self.on_news)
        self.seconds += time.monotonic() - started
        self.traces += read_traces(request.workspace.scratch, request.traces) if self.tracing else ()
        if self.capturing:
            self.captured = self.captured.joined(read_captured(request.workspace, request.captures))
        return attempt

    def _launch(self, request: Request) -> Process:
        session, workspace = self.session(), request.workspace
        invocation = self.framework.invocation(
            replace(request, tracing=self.tracing, capturing=self.capturing)
        )
        if self.tracing:
            own = {**self._variables(with_secrets=True), **invocation.env}.get("NODE_OPTIONS", "")
            invocation = invocation._replace(
                env={**invocation.env, **start_tracing(self.tracing, workspace, request.traces, own)}
            )
        if self.capturing:
            invocation = invocation._replace(
                env={**invocation.env, **start_capturing(self.capturing, workspace, request.captures)}
            )
        return session.start(self._line(invocation), "The test command")

    def _request(self, targets: list[Target]) -> Request:
        workspace = self.installed()
        output = f"{workspace.scratch}/report-{next(self._numbers)}"
        request = Request(self.suite, workspace, targets, output, left_out=self.left_out)
        return replace(request, discovers=self.discovers, precedes_whole=self.precedes_whole)

    def _line(self, invocation: Invocation) -> Command:
        return self.command(f'{invocation.command.rstrip()} "$@"', invocation.env, invocation.arguments)
