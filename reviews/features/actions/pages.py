"""Carries out `report_edit`."""

from reviews.engine.drafts.merging import merge_edits
from reviews.engine.errors import InputError
from reviews.features.runs.same_commit import pages_of
from reviews.models import OutwardAction, ReportPage

CHANGED_MEANWHILE = "The page has changed since this edit began. Open it again, and carry your text over."


def text_after(action: OutwardAction, page: ReportPage) -> str | None:
    """With what others have written since it was asked for. None if they changed the same lines."""
    text: str = action.files[page.kind]
    if action.replaces_version is None:
        return f"{page.text}\n{text}".lstrip("\n")
    if action.replaces_version == page.version:
        return text
    return None if action.replaces_text is None else merge_edits(action.replaces_text, page.text, text)


def files_to_show(action: OutwardAction) -> dict[str, str]:
    """An edit that waits is shown as its page would read once it is approved."""
    if action.replaces_version is None or action.state not in action.OPEN:
        return dict(action.files)
    pages = pages_of(action.run)
    return {kind: text_after(action, pages[kind]) or text for kind, text in action.files.items()}


def write_page(action: OutwardAction) -> ReportPage:
    """The caller holds the run's lock."""
    [kind] = action.files
    page = pages_of(action.run).get(kind) or ReportPage(run=action.run, kind=kind)
    if (text := text_after(action, page)) is None:
        raise InputError(CHANGED_MEANWHILE)
    page.text, page.keys, page.updated_by = text, [*page.keys, *action.keys], action.asked_by
    page.version += 1
    page.save()
    return page
