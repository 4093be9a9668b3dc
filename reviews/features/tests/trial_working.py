"""What a worker does with the trial of a watch's set-up."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction

from reviews.engine.config.file import load_config
from reviews.engine.config.location import config_path
from reviews.engine.limits import KB
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.setup.trial import Trial
from reviews.features.runs.repositories import commit_of, fetched_repository, repository_with
from reviews.features.runs.spending import budget_for
from reviews.features.tests.options import watch_options
from reviews.features.tests.trials import model_choice
from reviews.jobs.heartbeat import error_line
from reviews.jobs.interruption import InterruptibleModel
from reviews.jobs.lifecycle import end
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.llm.choice import open_model
from reviews.models import TestJob
from reviews.pipeline.setup.repairing import Repairer
from reviews.pipeline.setup.trying import SetupTrier
from reviews.render.trial import summary_words
from reviews.repos.branches import list_branches
from reviews.repos.ranges import change_between
from reviews.runner.propose import Proposal
from watches.models import Watch


def run(job: TestJob, monitor: Monitor) -> None:
    watch, earlier = monitor.watch, job.trial_result
    if job.repairs and earlier:
        trial = _repaired(job, monitor, earlier)
    else:
        branch, commit = default_branch(watch)
        # Only what is merged may install for the reviews to come.
        scope = f"trial {job.pk}" if job.config else branch
        trial = _tried(trier_at(monitor, commit, scope, keeps_map=not job.config), job.config)
    retry_on_outage(lambda: _store(job, monitor, trial))


def default_branch(watch: Watch) -> tuple[str, str]:
    """Its name and its tip. A new watch may not have been polled yet."""
    if watch.source == Watch.Source.GITHUB:
        return watch.default_branch, commit_of(watch, watch.default_branch)
    default, _ = list_branches(fetched_repository(watch), watch.base_branch, watch.default_branch)
    return default.name, default.commit


def trier_at(monitor: Monitor, commit: str, scope: str = "", keeps_map: bool = False) -> SetupTrier:
    change = change_between(repository_with(monitor.watch, commit), commit, commit)
    options = replace(
        watch_options(monitor.watch), base_scope=scope, head_scope=f"merged:{scope}", keeps_map=keeps_map
    )
    return SetupTrier(change, options, monitor.progress, monitor.ended, monitor.watch.compare_pages)


def _tried(trier: SetupTrier, pasted: str) -> Trial:
    head = trier.change.head
    if pasted:
        return trier.try_config(pasted, "pasted")
    if not (path := config_path(head.files)):
        return trier.try_proposal(Proposal.of(head))
    load_config(trier.change)  # its errors name the file
    return trier.try_config(head.text(path) or "", "repository")


def _repaired(job: TestJob, monitor: Monitor, trial: Trial) -> Trial:
    watch = monitor.watch

    @contextmanager
    def session() -> Iterator[ModelSession]:
        job.refresh_from_db(fields=["cost_usd"])
        with budget_for(watch, TestJob.objects.filter(pk=job.pk), job.cost_usd) as budget:
            yield ModelSession(budget)

    model = InterruptibleModel(open_model(model_choice(watch)), monitor.is_wanted)
    repairer = Repairer(trier_at(monitor, trial.commit), model, session, watch.max_prompt_kb * KB)
    return trial.model_copy(update={"repair": repairer.repair(trial)})


@transaction.atomic
def _store(job: TestJob, monitor: Monitor, trial: Trial) -> None:
    """The watch's page reads the document only when `cause` says that something is wrong."""
    monitor.confirm()
    columns = {"cause": error_line(trial.problem), "status": summary_words(trial), "log": ""}
    end(job.held, TestJob.State.DONE, document=trial.model_dump_json(), **columns)
