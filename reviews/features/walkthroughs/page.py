"""A finished Tour or Guide as one person reads it."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import Q

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.models import Run, StoredChapter, Walkthrough


class WalkthroughLink(NamedTuple):
    """What a run offers of one kind."""

    kind: str
    done: Walkthrough | None  # perhaps of an earlier push
    job: Walkthrough | None  # a later one of this run that is not done
    is_outdated: bool


def entries(run: Run) -> list[WalkthroughLink]:
    up_to_here = Q(run__lte=run.pk) | Q(run__head_commit=run.head_commit, run__base_ref=run.base_ref)
    found = list(
        Walkthrough.objects.filter(up_to_here, run__subject=run.subject_id)
        .select_related("run")
        .defer("document", "log", "run__body")
        .order_by("-run_id", "-id")
    )

    def entry(kind: str) -> WalkthroughLink:
        jobs = [job for job in found if job.kind == kind]
        done = next((job for job in jobs if job.state == Walkthrough.State.DONE), None)
        pending = jobs[0] if jobs and jobs[0] != done and jobs[0].run_id == run.pk else None
        return WalkthroughLink(kind, done, pending, bool(done and not _same_push(done.run, run)))

    return [entry(kind) for kind in Walkthrough.Kind.values]


class WalkthroughPage:
    def __init__(self, walkthrough: Walkthrough, user: User) -> None:
        self.walkthrough, self.user = walkthrough, user

    @cached_property
    def run(self) -> Run:
        """The last finished review of the same push, so that its checklist is the one on the run's page."""
        own = self.walkthrough.run
        attempts = own.subject.runs.filter(head_commit=own.head_commit, base_ref=own.base_ref)
        return attempts.filter(state=Run.State.DONE).select_related("watch", "subject").latest("id")

    @cached_property
    def newer_run(self) -> Run | None:
        """The latest push, when this was written for an earlier one."""
        latest = self.walkthrough.run.subject.latest_run
        return latest if latest and not _same_push(latest, self.walkthrough.run) else None

    @cached_property
    def chapters(self) -> list[StoredChapter]:
        return list(self.walkthrough.chapters.defer("spans"))

    @cached_property
    def reviewed(self) -> set[int]:
        return set(self.walkthrough.chapters.filter(reviewed_by=self.user).values_list("number", flat=True))

    @property
    def next_unread(self) -> StoredChapter | None:
        return next((chapter for chapter in self.chapters if chapter.number not in self.reviewed), None)


def set_reviewed(walkthrough: Walkthrough, number: int, user: User, reviewed: bool) -> None:
    if not (chapter := walkthrough.chapters.defer("spans").filter(number=number).first()):
        raise InputError(f"This {walkthrough.kind} has no chapter {number}.")
    (chapter.reviewed_by.add if reviewed else chapter.reviewed_by.remove)(user)


def _same_push(one: Run, other: Run) -> bool:
    return (one.head_commit, one.base_ref) == (other.head_commit, other.base_ref)
