"""The step that tries a set-up, for the command line and for the worker: every suite, and then the app."""

import threading
from dataclasses import dataclass, replace

from reviews.engine.change import Change
from reviews.engine.config.app import App
from reviews.engine.config.file import ReviewConfig
from reviews.engine.errors import InputError
from reviews.engine.pages.web_server import NOT_SAID, find_app
from reviews.engine.redact import redact, redact_model
from reviews.engine.setup.trial import AppTrial, Origin, Trial
from reviews.engine.setup.writing import parse_config
from reviews.pipeline.progress import Progress, silent
from reviews.pipeline.run_tests import TestRunner
from reviews.repos.ranges import git_of
from reviews.runner.app import Launcher, RunningApp
from reviews.runner.app_proposal import WEB_SERVER
from reviews.runner.context import RunContext
from reviews.runner.diagnosis import error_line
from reviews.runner.errors import Cancelled, Stopped
from reviews.runner.options import RunOptions
from reviews.runner.propose import Proposal


@dataclass(frozen=True)
class SetupTrier:
    """Tries settings on the change's head."""

    change: Change
    options: RunOptions
    progress: Progress = silent
    cancel: threading.Event | None = None
    needs_the_app: bool = True  # false where no review starts it

    def try_config(self, text: str, origin: Origin) -> Trial:
        config = parse_config(text)
        trial, app = self.try_suites(config), None
        try:
            app = self._try_app(find_app(config, self.change.head))
        except InputError as error:
            if config.app or str(error) != NOT_SAID:
                app = AppTrial(
                    command="", cause=str(error), is_optional=not (config.app and self.needs_the_app)
                )
        return trial.model_copy(update={"origin": origin, "config": text, "app": app})

    def try_proposal(self, proposal: Proposal) -> Trial:
        """Its `config` leaves out the steps that failed, and has the app only if that started."""
        trial = self.try_suites(ReviewConfig(suites=proposal.suites))
        proposal = replace(proposal, skipped={suite.name: suite.skipped_steps for suite in trial.suites})
        app = None
        for proposed in proposal.apps_to_try(self.change.head):
            tried = self._try_app(proposed.app)
            if not (app and tried.cause):
                # A review starts the webServer whether review.yml names it or not.
                app = (
                    tried if proposed.source == WEB_SERVER else tried.model_copy(update={"is_optional": True})
                )
                proposal = replace(proposal, app=proposed, app_problem=tried.cause)
            if not tried.cause:
                break
        return trial.model_copy(update={"origin": "proposal", "config": proposal.text, "app": app})

    def try_suites(self, config: ReviewConfig) -> Trial:
        with TestRunner(self.change, config, self.options, self.progress, self.cancel) as runner:
            ran = redact_model(runner.run_everything())
        return Trial(commit=self.change.head.commit, **dict(ran))

    def _try_app(self, app: App) -> AppTrial:
        status, cause, output = None, "", ""
        with self.progress("app") as log:
            context = RunContext(self.change, git_of(self.change), self.options, log, self.cancel)
            try:
                context.check_cancelled()
                running = RunningApp(Launcher(context, app), "head")
                try:
                    with running:
                        status = running.home_page_status()
                finally:
                    output = str(running.log)
                if status >= 500:
                    cause = f"The app started, but / answered {status}: {error_line(output)}"
            except Stopped as stopped:
                cause = f"{stopped.detail} {stopped.error}".strip()
            except Cancelled:
                cause = "The trial was cancelled."
        return AppTrial(
            command=redact(app.command),
            status=status,
            cause=redact(cause),
            log=redact(output),
            is_optional=not self.needs_the_app,
        )
