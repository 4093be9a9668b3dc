"""A commit's test plan and charter. Every write goes through the `report_edit` rule."""

from collections.abc import Sequence

from django.db import transaction

from reviews.engine.drafts.by_model import as_saved
from reviews.engine.drafts.merging import merge_edits
from reviews.engine.drafts.records import Scenario
from reviews.engine.drafts.safety import SECRET, holds_secret
from reviews.engine.errors import InputError
from reviews.engine.limits import KB
from reviews.engine.wording import count
from reviews.features.actions import gate
from reviews.features.actions.pages import text_after
from reviews.features.runs.same_commit import of_commit, pages_of
from reviews.jobs.lifecycle import lock
from reviews.models import OutwardAction, ReportPage, Run
from reviews.render.escape import for_export
from reviews.render.plans import page_kind, page_section
from reviews.runner.masking import Masker

REPORT_EDIT = OutwardAction.Kind.REPORT_EDIT
MAX_PAGE_LENGTH = 100 * KB


class EditConflict(InputError):
    """Somebody else has changed what the person edited."""


def planned_keys(run: Run) -> set[str]:
    """Of the scenarios that are on a page, or on their way to one."""
    coming = of_commit(OutwardAction, run).filter(kind=REPORT_EDIT, state__in=OutwardAction.OPEN)
    there = (page.keys for page in pages_of(run).values())
    return {key for keys in (*there, *coming.values_list("keys", flat=True)) for key in keys}


def add_to_pages(run: Run, scenarios: Sequence[Scenario], by: str) -> list[OutwardAction]:
    planned, actions = planned_keys(run), []
    for kind in ReportPage.Kind:
        if new := [each for each in scenarios if page_kind(each) == kind and each.key not in planned]:
            text = "\n".join(page_section(scenario, run.head_commit) for scenario in new)
            summary = f"Add {count(len(new), 'scenario')} to the {kind.label.lower()}"
            keys = [scenario.key for scenario in new]
            found = _objections(run, text)
            actions.append(
                gate.propose(run, REPORT_EDIT, summary, by, found, files={kind.value: text}, keys=keys)
            )
    return actions


def waiting_edits(page: ReportPage) -> list[OutwardAction]:
    edits = of_commit(OutwardAction, page.run).filter(state__in=OutwardAction.OPEN)
    return [edit for edit in edits.exclude(replaces_version=None).order_by("id") if page.kind in edit.files]


def text_to_edit(page: ReportPage, by: str) -> str:
    """A person goes on from their own edit, though it still waits for approval."""
    own = [edit for edit in waiting_edits(page) if edit.asked_by == by]
    return (text_after(own[-1], page) if own else None) or page.text


@transaction.atomic
def edit_page(page: ReportPage, text: str, version: int, by: str, started_from: str = "") -> OutwardAction:
    """`version` is the one that the person read. With the text that they `started_from`, it may be older."""
    if len(text) > MAX_PAGE_LENGTH:
        raise InputError(f"A page holds at most {MAX_PAGE_LENGTH:,} characters. Shorten it.")
    lock(page.run)
    page.refresh_from_db()
    text = _up_to_date(page, as_saved(text), version, by, started_from)
    waiting = waiting_edits(page)
    for other in waiting:
        theirs = text_after(other, page)
        if other.asked_by != by and theirs and merge_edits(page.text, theirs, text) is None:
            raise InputError(
                f"{other.asked_by} has edited the same lines, and that waits for approval. "
                "Save yours once an admin has decided, or leave those lines as they were."
            )
    action = gate.propose(
        page.run,
        REPORT_EDIT,
        f"Edit the {str(page).lower()}",
        by,
        _objections(page.run, text),
        files={page.kind: text},
        replaces_version=page.version,
        replaces_text=page.text,
    )
    if action.state != OutwardAction.State.REFUSED:
        earlier = [edit.pk for edit in waiting if edit.asked_by == by and edit != action]
        gate.withdraw(OutwardAction.objects.filter(pk__in=earlier), gate.REPLACED)
    return action


def _up_to_date(page: ReportPage, text: str, version: int, by: str, started_from: str) -> str:
    """The edit, with all that was written meanwhile. Against a person's own waiting edit, the later wins."""
    base, now = as_saved(started_from) if started_from else page.text, text_to_edit(page, by)
    if version == page.version:
        return merge_edits(base, now, text) or text
    if started_from and (merged := merge_edits(base, now, text)):
        return merged
    raise EditConflict(f"The page has changed since this edit began: {page.updated_by} has edited it too.")


def exported(page: ReportPage) -> str:
    return for_export(f"# {page}\n\n{page.text}")


def _objections(run: Run, text: str) -> list[str]:
    return [SECRET] if holds_secret(text, Masker(run.watch.variables.values())) else []
