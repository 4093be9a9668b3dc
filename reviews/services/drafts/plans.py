"""A run's test plan and charter. Every write goes through the `report_edit` rule."""

from collections.abc import Sequence

from reviews.engine.drafts.by_model import as_saved
from reviews.engine.drafts.records import Scenario
from reviews.engine.drafts.safety import SECRET, holds_secret
from reviews.engine.errors import InputError
from reviews.engine.limits import KB
from reviews.engine.wording import count
from reviews.models import OutwardAction, ReportPage, Run
from reviews.render.escape import for_export
from reviews.render.plans import page_kind, page_section
from reviews.runner.masking import Masker
from reviews.services.actions import gate
from reviews.services.actions.pages import CHANGED_MEANWHILE

REPORT_EDIT = OutwardAction.Kind.REPORT_EDIT
MAX_PAGE_LENGTH = 100 * KB


def planned_keys(run: Run) -> set[str]:
    """Of the scenarios that are on a page, or on their way to one."""
    actions = run.actions.filter(kind=REPORT_EDIT, state__in=[*OutwardAction.OPEN, OutwardAction.State.DONE])
    return {key for keys in actions.values_list("keys", flat=True) for key in keys}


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


def edit_page(page: ReportPage, text: str, version: int, by: str) -> OutwardAction:
    """`version` is the one that the person started from."""
    if version != page.version:
        raise InputError(CHANGED_MEANWHILE)
    if len(text) > MAX_PAGE_LENGTH:
        raise InputError(f"A page holds at most {MAX_PAGE_LENGTH:,} characters. Shorten it.")
    text, summary = as_saved(text), f"Edit the {str(page).lower()}"
    found = _objections(page.run, text)
    return gate.propose(
        page.run, REPORT_EDIT, summary, by, found, files={page.kind: text}, replaces_version=version
    )


def exported(page: ReportPage) -> str:
    return for_export(f"# {page}\n\n{page.text}")


def _objections(run: Run, text: str) -> list[str]:
    return [SECRET] if holds_secret(text, Masker(run.watch.variables.values())) else []
