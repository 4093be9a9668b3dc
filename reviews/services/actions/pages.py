"""Carries out `report_edit`."""

from reviews.engine.errors import InputError
from reviews.models import OutwardAction, ReportPage

CHANGED_MEANWHILE = "The page has changed since this edit began. Open it again, and carry your text over."


def write_page(action: OutwardAction) -> ReportPage:
    """The caller holds the run's lock."""
    [(kind, text)] = action.files.items()
    page, _ = action.run.report_pages.get_or_create(kind=kind)
    if action.replaces_version is None:
        text = f"{page.text}\n{text}".lstrip("\n")
    elif action.replaces_version != page.version:
        raise InputError(CHANGED_MEANWHILE)
    page.text, page.keys, page.updated_by = text, [*page.keys, *action.keys], action.asked_by
    page.version += 1
    page.save()
    return page
