"""Posts one person's notes as one review of the pull request."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.wording import count
from reviews.features.diff.notes import remark_of
from reviews.features.publishing.replies import pull_number
from reviews.jobs.lifecycle import lock
from reviews.models import Note, Run
from reviews.render.escape import plain
from reviews.render.notes import comment_text, place
from watches.connections import repository_of
from watches.forges.github.errors import GitHubError, Rejected
from watches.forges.github.pull_reviews import LineComment, add_review, reviews_of
from watches.forges.github.repository import Repository
from watches.models import GitHubLink

LEASE = timedelta(minutes=2)
MAX_REVIEW_LENGTH = 65_000  # GitHub's limit is 65,536 characters


def link_for_posting(run: Run) -> GitHubLink | None:
    if run.subject.kind != "pr":
        return None
    return GitHubLink.objects.filter(pk=run.watch_id, publish=True).select_related("connection").first()


def unposted(run: Run, user: User) -> QuerySet[Note]:
    return run.subject.notes.filter(user=user, review_url="")


def post_notes(run: Run, user: User) -> str:
    """The review's address. Asking again after a failure never posts a note twice."""
    link = link_for_posting(run)
    if not link:
        raise InputError("Notes go only to a pull request of a repository that localdost may post to.")
    claimed = Note.objects.filter(pk__in=_claim(run, user))
    try:
        repository = repository_of(link)
        url = _find_earlier_tries(repository, run, claimed)
        waiting = list(claimed.filter(review_url="").select_related("run", "user").order_by("path", "line"))
        return _post(repository, run, user, waiting) if waiting else url
    except GitHubError as error:
        raise InputError(str(error)) from None
    finally:
        claimed.update(posting_since=None)


@transaction.atomic
def _claim(run: Run, user: User) -> list[int]:
    lock(run)
    notes = unposted(run, user)
    if notes.filter(posting_since__gt=timezone.now() - LEASE).exists():
        raise InputError("Your notes are being posted. Reload the page in a moment.")
    if not notes.update(posting_since=timezone.now()):
        raise InputError("You have no notes that are not posted yet.")
    return list(notes.values_list("pk", flat=True))


def _find_earlier_tries(repository: Repository, run: Run, notes: QuerySet[Note]) -> str:
    url, tries = "", set(notes.exclude(posting="").values_list("posting", flat=True))
    for review in reviews_of(repository, pull_number(run)) if tries else ():
        for token in tries:
            if _marker(token) in review.body:
                url = review.html_url
                notes.filter(posting=token).update(review_url=url)
    return url


def _post(repository: Repository, run: Run, user: User, notes: Sequence[Note]) -> str:
    token = secrets.token_hex(16)
    rows = Note.objects.filter(pk__in=[note.pk for note in notes])
    rows.update(posting=token)

    def send(on_lines: Sequence[Note]) -> str:
        lead = f"{count(len(notes), 'note')} from {plain(user.username)}, written in localdost."
        others = [
            f"{place(remark_of(note), run.head_commit)}\n\n{comment_text(note.text)}"
            for note in notes
            if note not in on_lines
        ]
        body = "\n\n---\n\n".join([lead, *others]) + f"\n\n{_marker(token)}"
        if len(body) > MAX_REVIEW_LENGTH:
            raise InputError("These notes are too long for one review. Export them as Markdown instead.")
        comments = [
            LineComment(note.path, note.side == "old", note.line, note.line_end, comment_text(note.text))
            for note in on_lines
        ]
        return add_review(repository, pull_number(run), run.head_commit, body, comments).html_url

    on_lines = [note for note in notes if note.in_diff and note.run.head_commit == run.head_commit]
    try:
        url = send(on_lines)
    except Rejected:
        if not on_lines:
            raise
        url = send([])  # GitHub's diff can differ from git's, and it leaves out large files
    rows.update(review_url=url)
    return url


def _marker(token: str) -> str:
    return f"<!-- localdost-notes:{token} -->"
