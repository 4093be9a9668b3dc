"""What a person can ask of a commit's drafts. `by` is a user's name or a GitHub login."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction

from reviews.engine.drafts.by_model import as_saved
from reviews.engine.drafts.records import WORTH_MERGING, DraftedTest
from reviews.engine.drafts.safety import objections
from reviews.engine.drafts.scenarios import listed_scenarios
from reviews.engine.errors import InputError
from reviews.engine.passes.prompt_text import inline
from reviews.engine.redact import redact
from reviews.engine.wording import clip, count
from reviews.features.actions import gate
from reviews.features.drafts.jobs import open_job
from reviews.features.drafts.plans import add_to_pages
from reviews.features.publishing.replies import is_pull_request
from reviews.features.runs.evidence import assessed
from reviews.features.runs.repositories import repository_with
from reviews.features.runs.same_commit import active_jobs, drafts_of, of_commit, run_showing
from reviews.jobs.lifecycle import lock
from reviews.models import DraftJob, OutwardAction, Run, StoredDraft
from reviews.pipeline.draft.trees import tree_of
from reviews.render.drafts import results_table
from reviews.render.patch import patch_of
from reviews.runner.masking import Masker

OPEN_PR = OutwardAction.Kind.OPEN_PR
HAS_RUN = ("catches", "covers", "guards", "fails_on_both", "flaky")
BUSY = "Drafts are being written or run. Wait for that to end, or cancel it."
NOT_AS_SHOWN = "A draft has changed since you saw it. Read it, then ask again."
CHANGED_MEANWHILE = "The draft has changed since you read it. Read it again, and carry your edit over."


class Requested(NamedTuple):
    job: DraftJob | None  # for the tests
    actions: list[OutwardAction]  # for the test plan and the charter


@transaction.atomic
def request_drafts(run: Run, by: str, key: str = "", replies: bool = False) -> Requested:
    """With no key: every scenario that has no draft yet."""
    lock(run)
    if not (review := assessed(run)):
        raise InputError("This run has no review yet. Wait for it, or review the change again.")
    scenarios = [scenario for scenario in listed_scenarios(review) if key in ("", scenario.key)]
    stored = drafts_of(run).get(key)
    if key and not (scenarios or stored):
        raise InputError("This review has no such new scenario. Reload the page.")
    if stored and stored.edited_by:
        raise InputError(
            f"{stored.edited_by} has edited this draft, so it is not written anew. Edit it instead."
        )
    manual = [scenario for scenario in scenarios if scenario.is_for_a_person]
    job = None if key and manual else open_job(run, by, key, replies=replies)
    return Requested(job, add_to_pages(run, manual, by))


def edit_draft(stored: StoredDraft, path: str, code: str, by: str, version: str = "") -> DraftJob:
    """Saves the text and runs it, unless the safety review refuses it. `version` is the one that was read."""
    run, path, code = stored.run, path.strip(), as_saved(code)
    found = _objections(run, {path: code})
    others = (other.draft for other in drafts_of(run).values() if other != stored)
    if any(other.path.casefold() == path.casefold() for other in others):
        found.append("Another draft has that path.")
    if found:
        record_refused_draft(run, path, by, " ".join(found))
        raise InputError(f"Refused. {' '.join(found)}")
    reason = "It was edited, and has not run since."
    edited = DraftedTest(
        scenario=stored.draft.scenario, path=path, code=code, result="cannot_run", reason=reason
    )
    with transaction.atomic():
        job = run_again(stored, by)
        if drafts_of(run)[stored.key].version != (version or stored.version):
            raise InputError(CHANGED_MEANWHILE)
        save_draft(run, edited, by, is_edit=True)
    return job


def save_draft(run: Run, draft: DraftedTest, by: str, is_edit: bool = False) -> None:
    """The caller holds the run's lock. Nobody is left to approve a draft that the page no longer shows."""
    key = draft.scenario.key
    stored = drafts_of(run).get(key) or StoredDraft(run=run, key=key)
    if stored.pk and _approved_fields(stored.draft) != _approved_fields(draft):
        requests = of_commit(OutwardAction, run).filter(kind=OPEN_PR)
        outdated = [pk for pk, keys in requests.values_list("pk", "keys") if key in keys]
        cause = f"at {by}'s request" if by else "with the base"
        reason = f"A draft in it has changed since, {cause}. Open the pull request again."
        gate.withdraw(requests.filter(pk__in=outdated), reason, answer=True)
    stored.document, stored.edited_by = draft.model_dump_json(), by if is_edit else stored.edited_by
    stored.save()


@transaction.atomic
def outdate_results(run: Run) -> None:
    """A result compares the commit with a base. The code stays, with any edit."""
    lock(run)
    outdated = {"result": "cannot_run", "reason": "It has not run since the base changed.", "output": ""}
    for stored in drafts_of(run).values():
        if stored.draft.result in HAS_RUN:
            save_draft(run, stored.draft.model_copy(update=outdated), by="")


def _approved_fields(draft: DraftedTest) -> tuple[str, str, str]:
    return draft.path, draft.code, draft.result


@transaction.atomic
def run_again(stored: StoredDraft, by: str) -> DraftJob:
    lock(stored.run)
    if active_jobs(stored.run).filter(key__in=["", stored.key]).exists():
        raise InputError(BUSY)
    last = run_showing(stored)  # its base may be another by now
    return open_job(last if last.state == Run.State.DONE else stored.run, by, stored.key, only_runs=True)


def record_refused_draft(run: Run, path: str, by: str, reason: str) -> None:
    shown = clip(redact(Masker(run.watch.variables.values())(inline(path))), 120)
    gate.record_refusal(run, OPEN_PR, f"Draft {shown}", by, reason)


def patch_for(run: Run, keys: Collection[str] = ()) -> str:
    drafts = [stored.draft for key, stored in drafts_of(run).items() if not keys or key in keys]
    if not (files := {draft.path: draft.code for draft in drafts if draft.is_offered}):
        raise InputError("There is no draft to download. Draft a test first.")
    return patch_of(files)


def request_pull_request(
    run: Run, by: str, keys: Collection[str] = (), replies: bool = False, seen: Collection[str] = ()
) -> OutwardAction:
    """With no keys: every draft that is worth merging. `seen` holds the versions that a page showed."""
    if not is_pull_request(run):
        raise InputError("This run is of no pull request on GitHub. Download the patch instead.")
    drafts = _chosen(run, keys, seen)
    files = {draft.path: draft.code for draft in drafts}
    found = _objections(run, files)  # asks git, so the lock comes after it
    with transaction.atomic():
        lock(run)
        if _chosen(run, keys, seen) != drafts:
            raise InputError(NOT_AS_SHOWN)
        return gate.propose(
            run,
            OPEN_PR,
            f"Open a pull request with {count(len(files), 'test file')}",
            by,
            found,
            files=files,
            keys=[draft.scenario.key for draft in drafts],
            description=results_table(drafts),
            replies=replies,
        )


def _chosen(run: Run, keys: Collection[str], seen: Collection[str]) -> list[DraftedTest]:
    if active_jobs(run).exists():
        raise InputError(BUSY)
    ready = {key: stored for key, stored in drafts_of(run).items() if can_merge(stored.draft)}
    if set(keys) - ready.keys():
        raise InputError("A chosen draft is missing, or has not run well. Edit it, or leave it out.")
    chosen = [stored for key, stored in ready.items() if not keys or key in keys]
    if not chosen:
        raise InputError("No draft of this push is ready for a pull request. Draft a test first.")
    if seen and any(stored.version not in seen for stored in chosen):
        raise InputError(NOT_AS_SHOWN)
    return [stored.draft for stored in chosen]


def can_merge(draft: DraftedTest) -> bool:
    return draft.is_offered and draft.result in WORTH_MERGING


def _objections(run: Run, files: dict[str, str]) -> list[str]:
    commits = run.head_commit, run.base_commit
    tree = tree_of(repository_with(run.watch, *commits), *commits)
    mask = Masker(run.watch.variables.values())
    return [objection for path, code in files.items() for objection in objections(path, code, tree, mask)]
