"""Notes on lines of a run's diff."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.evidence import AddedItems
from reviews.engine.keys import make_key
from reviews.engine.limits import MAX_NOTE_LENGTH, MAX_NOTES
from reviews.engine.redact import redact
from reviews.engine.schema import QaReview, TestToRun
from reviews.engine.wording import clip
from reviews.features.runs.evidence import add_evidence, assessed, lock_change
from reviews.features.runs.file_lines import FileLines
from reviews.models import Note, Run
from reviews.render.excerpts import Line, near_changes
from reviews.render.notes import Remark, notes_markdown
from reviews.render.text import one_line, printable

MAX_NOTE_LINES = 200
MAX_SCENARIO_LENGTH = 200


def add_note(run: Run, user: User, path: str, side: str, line: int, line_end: int, text: str) -> Note:
    text = _cleaned(text)
    file = run.files.filter(path=path).first()
    if not file:
        raise InputError("This run shows no such file.")
    if not 0 <= line_end - line < MAX_NOTE_LINES:
        raise InputError(f"A note covers 1 to {MAX_NOTE_LINES} lines, from the first to the last.")
    if run.subject.notes.count() >= MAX_NOTES:
        raise InputError(f"This change has {MAX_NOTES} notes already. Delete some first.")
    source, numbers = FileLines(run, file), range(line, line_end + 1)
    lines: Sequence[Line] = source.stored
    if len(_numbered(lines, side, numbers)) < len(numbers):
        lines = source.whole
    noted = _numbered(lines, side, numbers)
    if len(noted) < len(numbers) or position(noted[-1]) != (side, line_end):
        raise InputError("The diff has no such lines. On the old side, a note ends on a removed line.")
    return Note.objects.create(
        subject=run.subject,
        run=run,
        user=user,
        path=path,
        side=side,
        line=line,
        line_end=line_end,
        code="\n".join(each.text for each in noted),
        in_diff=set(noted) <= set(near_changes(lines)),
        text=text,
    )


@transaction.atomic
def edit_note(note: Note, user: User, text: str, shown: str = "") -> None:
    """`shown` is the text that the person started from."""
    if note.user_id != user.pk:
        raise PermissionDenied
    lock_change(note.run)
    note.refresh_from_db(fields=["text", "item_key"])
    if (text := _cleaned(text)) == note.text:
        return
    if shown and _cleaned(shown) != note.text:
        raise InputError("You have edited this note on another page since. Copy your text, and reload.")
    note.text = text
    note.save(update_fields=["text"])
    review = assessed(note.run) if note.item_key else None
    if review and any(item.key == note.item_key for item in review.what_to_test):
        _write_item(note, review, user)


def delete_note(note: Note, user: User) -> None:
    if note.user_id != user.pk and not user.is_admin:
        raise PermissionDenied
    note.delete()


@transaction.atomic
def add_to_checklist(note: Note, user: User) -> None:
    """As evidence on the note's own run, from which it carries to every later push."""
    lock_change(note.run)
    note.refresh_from_db(fields=["text", "item_key"])
    if not note.item_key and (review := assessed(note.run)):
        note.item_key = make_key("note", str(note.pk))
        note.save(update_fields=["item_key"])
        _write_item(note, review, user)


def _write_item(note: Note, review: QaReview, user: User) -> None:
    """An item that is added again under its key replaces the earlier one, and keeps its marks."""
    scenario = clip(one_line(note.text), MAX_SCENARIO_LENGTH)
    item = TestToRun(
        key=note.item_key,
        scenario=scenario,
        type="manual",
        priority="should",
        area_id=next((area.id for area in review.impact_areas if note.path in area.files), ""),
        steps=None if scenario == note.text else [note.text],
        data=f"From a note by {note.author} on {note}",
        files=[note.path],
    )
    add_evidence(note.run, AddedItems(what_to_test=[item]), user)


def notes_on_change(run: Run) -> QuerySet[Note]:
    """Those of every push, and of the merge that they went into."""
    return Note.objects.filter(subject__in=run.subject.of_same_change()).select_related("user")


def notes_of(run: Run) -> list[Note]:
    """They are read once for a page, however many diffs it shows."""
    notes: list[Note] | None = vars(run).get("notes_of_change")
    if notes is None:
        notes = vars(run)["notes_of_change"] = list(notes_on_change(run))
    return notes


def is_on(note: Note, line: Line) -> bool:
    """A note from another push shows only where its last line still stands."""
    return position(line) == (note.side, note.line_end) and note.code.rpartition("\n")[2] == line.text


def position(line: Line) -> tuple[str, int]:
    return ("old", line.old) if line.sign == "-" else ("new", line.new)


def in_reading_order(run: Run) -> list[Note]:
    notes = notes_on_change(run).select_related("run").defer("run__body")
    return list(notes.order_by("path", "line", "id"))


def remark_of(note: Note) -> Remark:
    return Remark(
        note.path, note.lines, note.side == "old", note.run.head_commit, note.code, note.text, note.author
    )


def export_notes(run: Run) -> str:
    return notes_markdown(run.title, run.head_commit, [remark_of(note) for note in in_reading_order(run)])


def _numbered(lines: Sequence[Line], side: str, numbers: range) -> list[Line]:
    if side == "old":
        return [line for line in lines if line.sign != "+" and line.old in numbers]
    return [line for line in lines if line.sign != "-" and line.new in numbers]


def _cleaned(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= MAX_NOTE_LENGTH:
        raise InputError(f"A note needs some text, and at most {MAX_NOTE_LENGTH:,} characters.")
    return printable(redact(text))
