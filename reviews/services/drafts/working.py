"""What a worker of the tests queue does with a draft job."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from localdost.locks import locked
from localdost.paths import home
from reviews.engine.analysis import Analysis
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.scenarios import all_scenarios
from reviews.engine.evidence import AddedItems, Proof
from reviews.engine.keys import make_key
from reviews.engine.passes.converse import Session
from reviews.engine.schema import CodeRef, Risk
from reviews.llm.choice import choose_backend, open_model
from reviews.models import DraftJob, Run, TestJob
from reviews.pipeline.draft.drafting import MAX_DRAFTS, Drafter
from reviews.pipeline.review import analyse
from reviews.render.drafts import listings, results_table
from reviews.render.escape import plain
from reviews.repos.facts_cache import open_facts
from reviews.runner.errors import Cancelled
from reviews.services.drafts.asking import can_merge, record_refused_draft
from reviews.services.drafts.jobs import end_jobs
from reviews.services.evidence import add_evidence, assessed
from reviews.services.github.replies import reply
from reviews.services.options import review_options
from reviews.services.progress import Stopped, failures_reported, heartbeat
from reviews.services.repositories import change_of
from reviews.services.spending import budget_for
from reviews.services.testruns.asking import TURNED_OFF
from reviews.services.testruns.jobs import is_cleared, lock
from reviews.services.testruns.options import run_options
from reviews.services.testruns.working import LOOK_SECONDS, Monitor
from reviews.services.walkthroughs.interruption import InterruptibleModel

NOTHING = "There was no test to draft: every scenario has one, or is for a person."
MORE = f"One request drafts {MAX_DRAFTS} tests. Ask again for the rest."


def run_job(job_id: int) -> None:
    """The queue's task. Safe to call twice: only the first caller gets the job."""
    row = DraftJob.objects.filter(pk=job_id).select_related("run__watch", "run__subject")
    if not row.filter(state=DraftJob.State.QUEUED).update(
        state=DraftJob.State.RUNNING, heartbeat_at=timezone.now()
    ):
        return
    job, held = row.get(), row.filter(state=DraftJob.State.RUNNING)
    monitor, fail = Monitor(held), partial(end_jobs, held, DraftJob.State.FAILED)
    with (
        failures_reported(job, fail, "Drafting passed the queue's time limit. Ask for one test at a time."),
        heartbeat(monitor.beat, LOOK_SECONDS),
        locked(home(f"drafts-{job.run.watch_id}.lock")),  # two jobs would choose the same file name
        suppress(Cancelled),
    ):
        note = _work(job, held, monitor)
        end_jobs(held, DraftJob.State.DONE, note)
    if ended := row.filter(replies=True).first():
        reply(job.run, _news(ended))


def _work(job: DraftJob, held: QuerySet[DraftJob], monitor: Monitor) -> str:
    """Returns what a person should know besides the results."""
    run, watch = job.run, job.run.watch
    choice = None if job.only_runs else choose_backend(watch.backend, watch.model)
    model = InterruptibleModel(open_model(choice), held.exists) if choice else None
    options = review_options(run)
    with ExitStack() as stack:
        analysis = analyse(change_of(run), stack.enter_context(open_facts()), options)
        session = Session()
        if model:
            session = Session(stack.enter_context(budget_for(watch, DraftJob.objects.filter(pk=job.pk))))
        sandbox = replace(run_options(TestJob(run=run), ""), artifact_folder=None)
        drafter = Drafter(
            analysis, options, sandbox, model, session, monitor.log, monitor.ended, _withheld(run)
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
            _store(job, held, made)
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


def _withheld(run: Run) -> str:
    if not run.watch.run_tests:
        return TURNED_OFF
    if not is_cleared(run):
        return f"It runs a fork's code, so it waits until a maintainer approves {run.head_commit[:7]}."
    return ""


@transaction.atomic
def _store(job: DraftJob, held: QuerySet[DraftJob], draft: DraftedTest) -> None:
    run, scenario = job.run, draft.scenario
    lock(run)
    if not held.exists():
        raise Stopped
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


def _news(job: DraftJob) -> str:
    drafts = [stored.draft for stored in job.run.drafts.all()]
    page = settings.LOCALDOST_URL + reverse("run-drafts", args=[job.run_id])
    parts = (
        f"**Drafted tests** for {job.run.head_commit}, also in [the dashboard]({page}).",
        plain(job.cause),
        results_table(drafts) if drafts else "",
        listings(drafts),
        "Comment `/localdost open tests` to get them as a pull request."
        if any(map(can_merge, drafts))
        else "",
    )
    return "\n\n".join(filter(None, parts))
