"""Trials of a watch's set-up on its default branch: asking for one, and what a page shows of it."""

from functools import cached_property

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.setup.trial import Trial
from reviews.features.runs.test_jobs import end_jobs
from reviews.features.tests.service import checked_config
from reviews.jobs.trials import queue_trial, trials_of
from reviews.llm.choice import BackendChoice, choose_backend
from reviews.models import TestJob
from watches.models import Watch


def latest(watch: Watch) -> TestJob | None:
    return trials_of(watch).defer("document").last()


def request(watch: Watch, by: str, config: str = "", repair: bool = False) -> TestJob:
    """For admins: the commands of `config` get the test variables."""
    if not repair:
        return queue_trial(watch, by, checked_config(config))
    if config:
        raise InputError("A repair starts from the last trial. Try the config first, and then ask for it.")
    model_choice(watch)
    last = latest(watch)
    if not (last and last.trial_result and last.trial_result.can_be_repaired):
        raise InputError("The last trial shows no suite that a model could repair. Try the setup first.")
    return queue_trial(watch, by, last.config, last)


def cancel(watch: Watch, by: str) -> None:
    end_jobs(trials_of(watch), TestJob.State.CANCELLED, f"The trial was cancelled by {by}.")


def model_choice(watch: Watch) -> BackendChoice:
    if not (choice := choose_backend(watch.backend, watch.model)):
        raise InputError("A repair needs a model. Choose a backend in the watch's settings.")
    return choice


def result_for(job: TestJob | None, user: User) -> Trial | None:
    trial = job.trial_result if job else None
    return trial if user.is_admin or not trial else trial.without_texts()


class TrialCard:
    def __init__(self, watch: Watch, user: User) -> None:
        self.watch, self.user, self.job = watch, user, latest(watch)

    @cached_property
    def is_prominent(self) -> bool:
        """While it is under way, the watch is new, or something is left to mend or to commit."""
        job = self.job
        if not job or job.is_active:
            return bool(job)
        if job.state == TestJob.State.CANCELLED and not job.repairs:
            return False
        return bool(self.watch.run_tests and (job.cause or job.config)) or not self.watch.runs.exists()

    @cached_property
    def trial(self) -> Trial | None:
        return result_for(self.job, self.user)

    @property
    def has_a_model(self) -> bool:
        try:
            return bool(model_choice(self.watch))
        except InputError:
            return False


def trial_card(watch: Watch, user: User) -> TrialCard:
    return TrialCard(watch, user)
