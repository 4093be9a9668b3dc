"""What a worker does with a draft job. It writes in the `reviews` queue and runs in `tests`, alternately."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from localdost.base.exclusive import exclusive
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.scenarios import all_scenarios
from reviews.engine.limits import MAX_DRAFTS
from reviews.engine.passes.conversation import ModelSession
from reviews.features.drafts.asking import record_refused_draft, save_draft
from reviews.features.drafts.catches import record_catch
from reviews.features.drafts.jobs import end_jobs, fail, why_withheld
from reviews.features.runs.evidence import assessed
from reviews.features.runs.options import review_options
from reviews.features.runs.repositories import change_of
from reviews.features.runs.same_commit import active_jobs, drafts_of
from reviews.features.runs.spending import budget_for
from reviews.features.tests.options import run_options
from reviews.jobs.interruption import InterruptibleModel
from reviews.jobs.lifecycle import hand_over
from reviews.jobs.monitor import Monitor
from reviews.llm.choice import BackendChoice, choose_backend, open_model
from reviews.models import DraftJob, TestJob
from reviews.pipeline.draft.drafting import Drafter, Step
from reviews.pipeline.review import analyse
from reviews.repos.facts_cache import open_facts
from reviews.runner.errors import Cancelled

NOTHING = "Nothing was drafted: the review names no further test that a runner could check."
MORE = f"One request drafts {MAX_DRAFTS} tests. Ask again for the rest."


def write(job: DraftJob, monitor: Monitor) -> None:
    """Writes the drafts, or repairs those that could not run. None of the change's code runs here."""
    watch = job.run.watch
    choice = choose_backend(watch.backend, watch.model)
    with exclusive(f"drafts-{watch.pk}"):  # two jobs would choose the same file name
        with _drafter(job, monitor, choice) as drafter:
            if not job.handovers:
                _write_new(job, monitor, drafter, bool(choice))
            for draft in _due(job, "repair"):
                monitor.commit(_store, job, drafter.repair(draft, _taken(job, draft.scenario)))
            job.failure = drafter.failure or job.failure
        monitor.commit(_move_on, job)


def run(job: DraftJob, monitor: Monitor) -> None:
    """Runs the drafts. No model is asked here, and no lock is taken that one may be holding."""
    with suppress(Cancelled):
        with _drafter(job, monitor) as drafter:
            for draft in _due(job, "run"):
                step = drafter.run(draft, _taken(job, draft.scenario))
                monitor.commit(_store, job, Step(step.draft) if job.only_runs else step)
        monitor.commit(_move_on, job)


@contextmanager
def _drafter(job: DraftJob, monitor: Monitor, choice: BackendChoice | None = None) -> Iterator[Drafter]:
    options, model, session = review_options(job.run), None, ModelSession()
    with ExitStack() as stack:
        analysis = analyse(change_of(job.run), stack.enter_context(open_facts()), options)
        if choice:
            model = InterruptibleModel(open_model(choice), monitor.is_wanted)
            budget = budget_for(job.run.watch, DraftJob.objects.filter(pk=job.pk), job.cost_usd)
            session = ModelSession(stack.enter_context(budget))
        sandbox = replace(run_options(TestJob(run=job.run), ""), artifact_folder=None)
        withheld = why_withheld(job.run)
        tested = review.test_run if (review := assessed(job.run)) else None
        yield stack.enter_context(
            Drafter(analysis, options, sandbox, model, session, monitor.log, monitor.ended, withheld, tested)
        )


def _write_new(job: DraftJob, monitor: Monitor, drafter: Drafter, with_model: bool) -> None:
    in_hand = {key for steps in active_jobs(job.run).values_list("steps", flat=True) for key in steps}
    drafts = {key: stored.draft for key, stored in drafts_of(job.run).items()}
    wanted = [each for each in _wanted(job, drafter, drafts, with_model) if each.key not in in_hand]
    job.cause = MORE if len(wanted) > MAX_DRAFTS else "" if wanted or job.steps else NOTHING
    for scenario in wanted[:MAX_DRAFTS]:
        step, earlier = drafter.write(scenario, _taken(job, scenario)), drafts.get(scenario.key)
        if earlier and earlier.is_offered and not step.draft.is_offered:
            _record_refusal(job, step.draft)
            job.cause = "The earlier draft stays." + ("" if drafter.failure else f" {step.draft.reason}")
        else:
            monitor.commit(_store, job, step)
        if drafter.is_cut_off:
            break


def _wanted(
    job: DraftJob, drafter: Drafter, drafts: dict[str, DraftedTest], with_model: bool
) -> list[Scenario]:
    if job.key in drafts:
        return [drafts[job.key].scenario]
    review = assessed(job.run)
    assert review
    done = {key for key, draft in drafts.items() if draft.code}
    wanted = (
        scenario
        for scenario in all_scenarios(drafter.analysis, review, with_model)
        if job.key in ("", scenario.key) and not scenario.is_for_a_person and scenario.key not in done
    )
    # One that fails each time must not keep the rest from their turn.
    return sorted(wanted, key=lambda scenario: scenario.key in drafts)


def _due(job: DraftJob, step: str) -> list[DraftedTest]:
    return [stored.draft for key, stored in drafts_of(job.run).items() if job.steps.get(key) == step]


def _taken(job: DraftJob, scenario: Scenario) -> list[str]:
    others = (stored.draft for key, stored in drafts_of(job.run).items() if key != scenario.key)
    return [draft.path for draft in others if draft.is_offered]


def _record_refusal(job: DraftJob, draft: DraftedTest) -> None:
    if draft.result == "refused":
        record_refused_draft(job.run, draft.path, job.by, draft.reason)


def _store(job: DraftJob, step: Step) -> None:
    draft = step.draft
    save_draft(job.run, draft, job.by)
    job.steps = {key: due for key, due in (job.steps | {draft.scenario.key: step.next}).items() if due}
    job.held.update(steps=job.steps)
    _record_refusal(job, draft)
    if draft.result == "catches":
        record_catch(job.run, draft, job.by)


def _move_on(job: DraftJob) -> None:
    """What was written before a model failed is still run, and then the job fails."""
    if job.steps:
        to_run = not job.needs_sandbox
        state = {"cause": job.cause, "failure": job.failure, "handovers": job.handovers + 1}
        hand_over(job, "tests" if to_run else "reviews", needs_sandbox=to_run, **state)
    elif job.failure:
        fail(job.held, f"{job.failure} {job.cause}".strip())
    else:
        end_jobs(job.held, DraftJob.State.DONE, job.cause)
