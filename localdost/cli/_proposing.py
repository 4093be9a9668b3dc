"""`localdost init`, from the proposal to the exit status."""

import os
import re
import sys
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from localdost.cli._progress import stderr_progress
from localdost.cli._request import Request
from reviews.engine.config.location import CONFIG_PATHS, config_path
from reviews.engine.errors import InputError
from reviews.engine.limits import KB
from reviews.render.text import one_line, printable
from reviews.repos.git import Git
from reviews.repos.ranges import change_between, default_branch, git_of, open_change, open_repository, resolve
from reviews.runner.files import write_within
from reviews.runner.propose import Proposal

if TYPE_CHECKING:
    from reviews.engine.setup.trial import Repair, Trial
    from reviews.llm.choice import BackendChoice
    from reviews.pipeline.setup.trying import SetupTrier


@dataclass
class Init:
    request: Request
    only_print: bool
    tries: bool | None  # None leaves it to whether the file is written
    accept_repair: bool

    def run(self) -> bool:
        """Returns whether a trial showed that every suite runs."""
        with open_change(self.request.repo, base="HEAD") as change:
            proposal, self._folder = Proposal.of(change.head), git_of(change).folder
            in_use = config_path(change.head.files)
        git, has_work_tree = open_repository(self._folder)
        self._writes = has_work_tree and not self.only_print
        for path in filter(None, (in_use, *CONFIG_PATHS)) if self._writes else ():
            if os.path.lexists(os.path.join(self._folder, path)):
                raise InputError(f"{path} exists already. Use --print to see what would be proposed.")
        if self._writes if self.tries is None else self.tries:
            text, works = self._try(git, proposal)
        else:
            text, works = proposal.text, False
            self._keep(text)
        if self._writes:
            written = os.path.relpath(os.path.join(self._folder, CONFIG_PATHS[0]))
            click.echo(f"Wrote {written}. Settings count once they are merged; until then, try them with:")
            click.echo(f"  localdost review --run-tests --config {written}")
        else:
            click.echo(text, nl=False)
        return works

    def _try(self, git: Git, proposal: Proposal) -> tuple[str, bool]:
        from reviews.pipeline.setup.trying import SetupTrier
        from reviews.render.trial import trial_lines

        choice = self.request.backend_choice()
        if self.accept_repair and not choice:
            raise InputError("--accept-repair needs a model. Name one with --backend.")
        branch = self.request.base or _default_branch(git)
        commit = resolve(git, branch)
        change = change_between(git, commit, commit)
        where = one_line(f"{re.sub('^refs/(?:heads|remotes)/', '', branch)} ({commit[:7]})")
        click.echo(f"Trying the proposal on {where}. --no-try skips this.", err=True)
        with stderr_progress() as progress:
            # Under the scope of a review's base, so that the first review finds the dependencies installed.
            trier = SetupTrier(change, replace(self.request.run_options(change), head_scope=""), progress)
            trial = trier.try_proposal(proposal)
            self._keep(trial.config)
            self._say(f"Tried on {where}:", *(f"  {line}" for line in trial_lines(trial)), "")
            if Proposal.of(change.head).suites != proposal.suites:
                self._say(f"The proposal is from your files, and {where} has other suites. See --base.")
            if choice and trial.can_be_repaired:
                repair = self._repair(trier, trial, choice)
                if self._is_accepted(repair):
                    self._keep(repair.config, shows=False)
                    return repair.config, repair.works
            elif trial.can_be_repaired:
                self._say("Mend that in the file. With --backend, a model tries to.")
        return trial.config, trial.works

    def _repair(self, trier: "SetupTrier", trial: "Trial", choice: "BackendChoice") -> "Repair":
        from reviews.engine.passes.budget import Budget
        from reviews.engine.passes.conversation import ModelSession
        from reviews.llm.choice import open_model
        from reviews.pipeline.setup.repairing import Repairer

        session, size = ModelSession(Budget(self.request.max_cost)), self.request.max_prompt_kb * KB
        return Repairer(trier, open_model(choice), lambda: nullcontext(session), size).repair(trial)

    def _is_accepted(self, repair: "Repair") -> bool:
        from reviews.render.trial import repair_words

        if not repair.config:
            self._say(f"The model found no repair. {repair.reason}")
            return False
        self._say(f"A model's repair: {one_line(repair.reason)}", repair.diff, repair_words(repair))
        self._say(*map(one_line, repair.notes), "Once merged, its commands get the test variables.")
        asks = not self.accept_repair and sys.stdin.isatty()
        is_accepted = click.confirm("Accept it?", err=True) if asks else self.accept_repair
        self._say("It is accepted." if is_accepted else "It is left out. --accept-repair takes it.")
        return is_accepted

    def _keep(self, text: str, shows: bool = True) -> None:
        if not self._writes:
            return
        try:
            write_within(self._folder, CONFIG_PATHS[0], text.encode())
        except OSError as error:
            raise InputError(
                f"{CONFIG_PATHS[0]} cannot be written ({error.strerror}). Use --print."
            ) from None
        if shows:
            click.echo(text)

    def _say(self, *lines: str) -> None:
        """While the file goes to stdout, nothing else does."""
        click.echo(printable("\n".join(lines)), err=not self._writes)


def _default_branch(git: Git) -> str:
    try:
        return default_branch(git)
    except InputError:
        return "HEAD"
