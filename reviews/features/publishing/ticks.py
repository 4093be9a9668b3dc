"""Turns what people did to the comment's boxes into evidence."""

from typing import Any

from django.db import transaction

from reviews.engine.evidence import Tick
from reviews.engine.schema import TestToRun
from reviews.features.publishing.requests import request_publication
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.runs.history import standing_failures
from reviews.models import Run, StickyComment
from reviews.pipeline.posting import UNKNOWN_EDITOR
from reviews.render.comment import FAILED, Posted, box_id, read_comment
from watches.forges.github.events import CommentChanged
from watches.forges.github.records import Comment, Edit
from watches.forges.github.repository import Repository
from watches.models import GitHubLink

REVISIONS_REMEMBERED = 10


def on_comment(link: GitHubLink, repository: Repository, event: CommentChanged) -> None:
    sticky = StickyComment.objects.filter(subject__watch=link.pk, comment_id=event.comment.id).first()
    if not sticky:
        return
    now = read_comment(event.comment.body)
    if event.body_before is None:
        take_ticks(sticky, event.comment)
        return
    before = read_comment(event.body_before)
    edited = [box for box, ticked in now.ticked.items() if before.ticked.get(box, ticked) != ticked]
    if edited and before.revision == now.revision:  # each of our own edits makes a new revision
        take_ticks(
            sticky, event.comment, edited, event.editor if repository.can_write(event.editor) else None
        )


def take_overwritten_ticks(sticky: StickyComment, repository: Repository, written: Comment) -> None:
    """GitHub cannot refuse a write that would replace an edit, but its history keeps what was replaced."""
    edits = reversed(repository.edits(written, REVISIONS_REMEMBERED))
    last_edits = {read_comment(edit.body).revision: edit for edit in edits}
    last_edits.pop(read_comment(written.body).revision, None)
    for edit in last_edits.values():
        take_ticks(sticky, edit)


@transaction.atomic
def take_ticks(
    sticky: StickyComment,
    comment: Comment | Edit,
    edited: list[str] | None = None,
    by: str | None = UNKNOWN_EDITOR,
) -> None:
    """Safe to repeat, in any order. `edited` names one edit's boxes; with no `by`, they do not count."""
    posted = read_comment(comment.body)
    at = comment.updated_at.timestamp()
    others = [seen for seen in sticky.edits_seen if seen["revision"] != posted.revision]
    seen: dict[str, Any] = next(
        (seen for seen in sticky.edits_seen if seen["revision"] == posted.revision),
        {"revision": posted.revision, "at": 0, "ticked": posted.ticked_as_written},
    )
    boxes = {box: posted.ticked[box] for box in (posted.ticked if edited is None else edited)}
    changes = {
        box: ticked for box, ticked in boxes.items() if at >= seen["at"] and seen["ticked"].get(box) != ticked
    }
    if changes:
        seen = seen | {"at": at, "ticked": seen["ticked"] | changes}
        sticky.edits_seen = [*others, seen][-REVISIONS_REMEMBERED:]
        sticky.save(update_fields=["edits_seen"])
    if changes or edited:
        _record(sticky, posted, changes, [box for box in edited or () if boxes[box]], by)


def _record(
    sticky: StickyComment, posted: Posted, changes: dict[str, bool], ticked: list[str], by: str | None
) -> None:
    """The evidence goes to the run that the person was looking at, which a later push may have outdated."""
    run = sticky.subject.runs.filter(head_commit=posted.head, state=Run.State.DONE).order_by("pk").last()
    review = assessed(run) if run else None
    if not run or not review:
        return
    is_refused, failures = not by, standing_failures(run.subject)
    for item in review.what_to_test:
        box = box_id(item.key)
        if by and box in changes:
            # A box clears only a failure that its line showed.
            has_seen = changes[box] and posted.written.get(box) == FAILED
            hides = (failure := failures.get(item.key)) and not (has_seen and failure == item.last_mark)
            # A comment from before an upgrade has boxes for automated tests.
            if hides or (item.is_automated and changes[box]):
                is_refused = True
            else:
                add_evidence(run, Tick(key=item.key, result="passed" if changes[box] else None, by=by))
        elif box in ticked and item.result_by == UNKNOWN_EDITOR:
            # A read of the comment saw this tick before its webhook said whose it is.
            add_evidence(run, Tick(key=item.key, result="passed", by=by) if by else _before_the_tick(item))
    if is_refused and sticky.subject.latest_run:
        request_publication(sticky.subject.latest_run)  # puts the boxes back


def _before_the_tick(item: TestToRun) -> Tick:
    """Puts back the failure that it replaced, or else no mark."""
    replaced = [mark for mark in item.marks or [] if mark.result != "note"][-2:-1]
    for mark in replaced:
        if mark.result == "failed":
            said = mark.model_dump(exclude={"result"})
            return Tick(key=item.key, result="failed", **said)
    return Tick(key=item.key, result=None)
