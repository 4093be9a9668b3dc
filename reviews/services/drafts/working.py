"""What a worker does with a draft job."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from django.db import transaction

from localdost.exclusive import exclusive
from reviews.engine.analysis import Analysis
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.scenarios import all_scenarios
from reviews.engine.evidence import AddedItems, Proof
from reviews.engine.keys import make_key
from reviews.engine.limits import MAX_DRAFTS
from reviews.engine.passes.converse import Session
from reviews.engine.schema import CodeRef, Risk
from reviews.llm.choice import choose_backend, open_model
from reviews.models import DraftJob, TestJob
from reviews.pipeline.draft.drafting import Drafter
from reviews.pipeline.review import analyse
from reviews.repos.facts_cache import open_facts
from reviews.runner.errors import Cancelled
from reviews.services.drafts.asking import record_refused_draft
from reviews.services.drafts.jobs import end_jobs
from reviews.services.evidence import add_evidence, assessed
from reviews.services.jobs.lifecycle import lock
from reviews.services.jobs.monitor import Monitor
from reviews.services.jobs.outages import patiently
from reviews.services.options import review_options
from reviews.services.repositories import change_of
from reviews.services.spending import budget_for
from reviews.services.testruns.asking import TURNED_OFF
from reviews.services.testruns.jobs import is_cleared
from reviews.services.testruns.options import run_options
from reviews.services.walkthroughs.interruption import InterruptibleModel

NOTHING = "There was no test to draft: every scenario has one, or is for a person."
MORE = f"One request drafts {MAX_DRAFTS} tests. Ask again for the rest."


def draft(job: DraftJob, monitor: Monitor) -> None:
    # Two jobs would choose the same file name.
    with exclusive(f"drafts-{job.run.watch_id}"), suppress(Cancelled):
        note = _work(job, monitor)
        patiently(monitor.confirm)
        patiently(lambda: end_jobs(job.held, DraftJob.State.DONE, note))


def _work(job: DraftJob, monitor: Monitor) -> str:
    """Returns what a person should know besides the results."""
    run, watch = job.run, job.run.watch
    choice = None if job.only_runs else choose_backend(watch.backend, watch.model)
    model = InterruptibleModel(open_model(choice), monitor.is_wanted) if choice else None
    options = review_options(run)
    with ExitStack() as stack:
        analysis = analyse(change_of(run), stack.enter_context(open_facts()), options)
        session = Session()
        if model:
            budget = budget_for(watch, DraftJob.objects.filter(pk=job.pk), job.cost_usd)
            session = Session(stack.enter_context(budget))
        sandbox = replace(run_options(TestJob(run=run), ""), artifact_folder=None)
        drafter = Drafter(
            analysis, options, sandbox, model, session, monitor.log, monitor.ended, _withheld(job)
        )
        stack.enter_context(drafter)
        drafts = {stored.key: stored.draft for stored in run.drafts.all()}
        scenarios = _wanted(job, analysis, drafts, bool(model))
        for scenario in scenarios[:MAX_DRAFTS]:
            taken = [draft.path for key, draft in drafts.items() if key != scenario.key and draft.is_offered]
            earlier = drafts.get(scenario.key)
            if job.only_runs and earlier:
                made = drafter.prove(scenario, earlier.path, earlier.code, taken)
            else:
                made = drafter.draft(scenario, taken)
            if made.result == "refused":
                record_refused_draft(run, made.path, job.by, made.reason)
            if earlier and earlier.is_offered and not made.is_offered and not job.only_runs:
                return f"The earlier draft stays. {made.reason}"
            drafts[scenario.key] = made
            patiently(partial(_store, job, monitor, made))
    return MORE if len(scenarios) > MAX_DRAFTS else "" if scenarios else NOTHING


def _wanted(
    job: DraftJob, analysis: Analysis, drafts: dict[str, DraftedTest], with_model: bool
) -> list[Scenario]:
    if job.key in drafts:
        return [drafts[job.key].scenario]
    review = assessed(job.run)
    assert review
    done = {key for key, draft in drafts.items() if draft.code}
    return [
        scenario
        for scenario in all_scenarios(analysis, review, with_model)
        if job.key in ("", scenario.key) and not scenario.is_for_a_person and scenario.key not in done
    ]


def _withheld(job: DraftJob) -> str:
    run = job.run
    if not job.needs_sandbox:
        return "It was written by a worker that runs no tests. Run it again."
    if not run.watch.run_tests:
        return TURNED_OFF
    if not is_cleared(run):
        return f"It runs a fork's code, so it waits until a maintainer approves {run.head_commit[:7]}."
    return ""


@transaction.atomic
def _store(job: DraftJob, monitor: Monitor, draft: DraftedTest) -> None:
    run, scenario = job.run, draft.scenario
    lock(run)
    monitor.confirm()
    run.drafts.update_or_create(key=scenario.key, defaults={"document": draft.model_dump_json()})
    if draft.result != "catches":
        return
    reason = f"The drafted test `{draft.path}` passes on the base and fails on the head."
    for key in scenario.risk_keys:
        add_evidence(run, Proof(key=key, reason=reason, by=job.by))
    if not scenario.risk_keys:
        add_evidence(run, AddedItems(risks=[_risk_of(draft, reason)], by=job.by))


def _risk_of(draft: DraftedTest, reason: str) -> Risk:
    """For a change in behaviour that the review had not foreseen."""
    scenario = draft.scenario
    return Risk(
        key=make_key("caught", scenario.key),
        basis="ran",
        title=f"A drafted test fails since this change: {scenario.title}",
        kind="other",
        severity="high",  # so that the verdict waits until a person has judged it
        likelihood="likely",
        why=f"{reason} If the change was meant, mark this as not a risk.",
        user_impact="What worked one way before now works another way.",
        evidence=[scenario.at or CodeRef(file=next(iter(scenario.files), draft.path), line=0)],
        confidence=1,
    )
