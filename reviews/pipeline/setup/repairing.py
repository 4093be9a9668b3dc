"""Lets a model mend a set-up from its log. What it writes is tried before anybody is offered it."""

import difflib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from reviews.engine.config.suites import Suite
from reviews.engine.globs import glob_matcher
from reviews.engine.passes.conversation import ModelOutcome, ModelSession, ask_model
from reviews.engine.passes.model import Model
from reviews.engine.setup.repair import Mended, lost_tests, repair_question, telling_paths
from reviews.engine.setup.trial import Repair, Trial
from reviews.engine.setup.writing import NAME, as_yaml, fields_of, parse_config, with_suite
from reviews.engine.wording import count, listing
from reviews.llm.readable_copy import LEFT_OUT
from reviews.pipeline.reading import bundled_prompt
from reviews.pipeline.setup.trying import SetupTrier
from reviews.runner.errors import Stopped
from reviews.runner.sandbox.choose import choose_sandbox
from reviews.runner.suites import Suites

MAX_TRIES = 3


@dataclass(frozen=True)
class Repairer:
    trier: SetupTrier
    model: Model
    # Opened for each call, so that no lock on the budget is held while tests run.
    session: Callable[[], AbstractContextManager[ModelSession]]
    max_prompt_bytes: int

    def repair(self, trial: Trial) -> Repair:
        """Of a trial in which some suite does not work."""
        try:
            choose_sandbox("auto", private=[])
        except Stopped as stopped:
            return Repair(reason=f"A model's commands run only in the sandbox. {stopped.detail}")
        broken = {tally.suite.name for tally in trial.tallies if not tally.works}
        text, latest = trial.config, _of_suites(trial, broken)
        first = best = latest
        offer, failure = None, ""
        earlier: list[str] = []
        for _ in range(MAX_TRIES):
            answer = self._ask(text, latest, earlier)
            if answer.failure or not (answer.value and answer.value.suites):
                failure = (
                    answer.failure or " ".join(answer.errors) or (answer.value and answer.value.reason) or ""
                )
                break
            # A try that gains no test may still have got past one fault, so the next builds on it.
            for suite in answer.value.suites:
                text = with_suite(text, suite)
            latest = self._try(text, broken)
            loss = lost_tests(first, latest) or lost_tests(best, latest)
            failure = loss or latest.problem
            if latest.passed > best.passed and not loss:
                best, offer = latest, self._offer(trial, text, answer.value.reason, first, latest)
            if not failure or (self.trier.cancel and self.trier.cancel.is_set()):
                break
            settings = as_yaml([*map(fields_of, answer.value.suites)])
            earlier.append(f"{answer.value.reason} {settings} Then {latest.passed} passed. {failure}")
        reason = f"No change made more tests pass. {failure}".strip()
        return offer or Repair(reason=reason, passed_before=trial.passed, passed_after=trial.passed)

    def _suites(self, text: str) -> Suites:
        return Suites(self.trier.change.head, parse_config(text).suites)

    def _ask(self, text: str, trial: Trial, earlier: Sequence[str]) -> ModelOutcome[Mended]:
        head, is_ignored = self.trier.change.head, glob_matcher(parse_config(text).ignore)
        by_name = self._suites(text).by_name
        suites: list[Suite] = [by_name[suite.name] for suite in trial.suites if suite.name in by_name]
        readable = [path for path in head.files if not (LEFT_OUT.search(path) or is_ignored(path))]
        files = {path: head.text(path) or "" for path in telling_paths(readable, suites, trial)}
        system = bundled_prompt("setup_repair")
        question = repair_question(system, suites, trial, files, earlier, self.max_prompt_bytes)
        with self.trier.progress("repair") as log, self.session() as session:
            return ask_model(self.model, question, session, log)

    def _try(self, text: str, names: set[str]) -> Trial:
        """In the sandbox, with no variables and no network, and with installs that no review will reuse."""
        scope = f"repair {self.trier.change.head.commit}"
        options = replace(
            self.trier.options,
            sandbox="auto",
            variables={},
            network=False,
            head_scope=scope,
            base_scope=scope,
            suite_modes={name: "off" for name in self._suites(text).by_name if name not in names},
        )
        return _of_suites(replace(self.trier, options=options).try_suites(parse_config(text)), names)

    def _offer(self, trial: Trial, text: str, reason: str, before: Trial, after: Trial) -> Repair:
        suites, reported = self._suites(text), {case.path for case in after.cases}
        tried = (suites.by_name[suite.name] for suite in after.suites)
        silent = [path for suite in tried for path in suites.files_of(suite) if path not in reported]
        failed = sum(tally.failed for tally in after.tallies)
        notes = [
            f"Still wrong: {after.problem}" if after.problem else "",
            f"With it, {count(failed, 'test fails', 'tests fail')}." if failed else "",
            f"No result came from {listing(silent)}." if silent else "",
        ]
        lines = difflib.unified_diff(trial.config.splitlines(), text.splitlines(), NAME, NAME, lineterm="")
        return Repair(
            config=text,
            diff="\n".join([*lines][2:]),
            reason=reason,
            passed_before=trial.passed,
            passed_after=trial.passed - before.passed + after.passed,
            works=after.works,
            notes=[*filter(None, notes)],
        )


def _of_suites(trial: Trial, names: set[str]) -> Trial:
    suites = [suite for suite in trial.suites if suite.name in names]
    cases = [case for case in trial.cases if case.suite in names]
    return trial.model_copy(update={"suites": suites, "cases": cases, "app": None})
