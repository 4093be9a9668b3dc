"""What lists show. Runs are cut into pages by id, so the thousandth page costs what the first does."""

import unicodedata
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_SEARCH_LENGTH
from reviews.models import Run, Subject, TestJob
from watches.models import Branch, Watch

PAGE_SIZE = 30
MAX_BRANCHES_LISTED = 200
RUNS_PER_SEARCH = 3000  # one request reads no more than these; the next page goes on from there

URGENT_FIRST = ("failed", "needs_testing", "incomplete")
MAX_URGENT_PER_VERDICT = 8
URGENT_FOR = timedelta(days=14)  # a merge is never closed, and would otherwise stay for ever


class RunListing(NamedTuple):
    runs: list[Run]
    next_before: int | None  # a search may have one although it found nothing so far

    @property
    def has_active(self) -> bool:
        return any(run.is_active or run.is_testing for run in self.runs)


class Inbox(NamedTuple):
    runs: list[Run]
    cut_short: list[str]  # the verdicts that more open changes have


def latest_runs(
    watch: int | None = None, before: int | None = None, verdict: str = "", open: bool = False, q: str = ""
) -> RunListing:
    """Each subject's latest run, newest first. The arguments are named as in a list's address."""
    subjects = Subject.objects.filter(watch=watch) if watch else Subject.objects.all()
    if verdict:
        subjects = _with_verdict(subjects, verdict)
    if open:
        subjects = subjects.filter(closed_at=None)
    floor = 0
    if words := search_words(q):
        newest = Run.objects.aggregate(newest=Max("id", default=0))["newest"]
        floor = max(0, min(before or newest, newest) - RUNS_PER_SEARCH)
    subjects = subjects.filter(latest_run__gt=floor, **({"latest_run__lt": before} if before else {}))
    ids = (
        list(islice(_search(subjects, words), PAGE_SIZE + 1))
        if words
        else _newest_ids(subjects, PAGE_SIZE + 1)
    )
    next_before = ids[PAGE_SIZE - 1] if len(ids) > PAGE_SIZE else floor + 1 if floor else None
    return RunListing(_runs_for_list(ids[:PAGE_SIZE]), next_before)


def search_words(search: str) -> list[str]:
    if len(search) > MAX_SEARCH_LENGTH:
        raise InputError(f"Search for at most {MAX_SEARCH_LENGTH} characters.")
    return normalized(search).split()


def normalized(text: str) -> str:
    """The same in any letter case, and however an accent was typed."""
    return unicodedata.normalize("NFKC", text).casefold().replace("i\N{COMBINING DOT ABOVE}", "i")


def inbox() -> Inbox:
    """The open changes that wait for a person, most urgent first."""
    still_open = Subject.objects.filter(closed_at=None)
    found = {
        verdict: _newest_ids(_with_verdict(still_open, verdict), MAX_URGENT_PER_VERDICT + 1)
        for verdict in URGENT_FIRST
    }
    # A person's failure waits too where no verdict tells of it: a review was stopped, or a merge had none.
    is_current = Q(closed_at=None) | Q(is_merged=True, merged_into=None)
    by_hand = _newest_ids(Subject.objects.filter(is_current, has_failure=True), MAX_URGENT_PER_VERDICT + 1)
    found["failed"] = sorted({*found["failed"], *by_hand}, reverse=True)
    ids = list(dict.fromkeys(pk for newest in found.values() for pk in newest[:MAX_URGENT_PER_VERDICT]))
    since = timezone.now() - URGENT_FOR
    recent = {run.pk: run for run in _runs_for_list(ids) if run.created_at > since}
    return Inbox(
        [recent[pk] for pk in ids if pk in recent],
        [verdict for verdict, newest in found.items() if not recent.keys() >= set(newest)],
    )


def awaiting_approval() -> list[Run]:
    """Runs of forks whose tests wait for a maintainer."""
    waiting = TestJob.objects.filter(state=TestJob.State.WAITING).order_by("-heartbeat_at")
    return _runs_for_list(waiting.values_list("run", flat=True)[:PAGE_SIZE])


def branches_to_review(watch: Watch) -> list[Branch]:
    return list(watch.branches.filter(is_ahead=True).order_by("-committed_at", "name")[:MAX_BRANCHES_LISTED])


def _with_verdict(subjects: QuerySet[Subject], verdict: str) -> QuerySet[Subject]:
    """While tests run, only a failure is final."""
    subjects = subjects.filter(verdict=verdict)
    return subjects if verdict == "failed" else subjects.filter(latest_run__is_testing=False)


def _search(subjects: QuerySet[Subject], words: list[str]) -> Iterator[int]:
    """The latest runs of those that have every word in some push, newest first.

    Compared here, because SQLite knows the case of ASCII letters alone, and PostgreSQL what its locale does.
    """
    columns = ("runs__head_commit", "label", "runs__title", "runs__author", "runs__head_ref")
    rows = subjects.order_by("-latest_run").values_list("latest_run", *columns)
    for latest, pushes in groupby(rows, itemgetter(0)):
        commits, text = "", ""
        for _, commit, *names in pushes:
            commits += f" {commit}"
            text += " " + " ".join(names)
        text = normalized(text)
        if all(word in text or f" {word}" in commits for word in words):
            yield latest


def _newest_ids(subjects: QuerySet[Subject], most: int) -> list[int]:
    return list(subjects.order_by("-latest_run").values_list("latest_run", flat=True)[:most])


def _runs_for_list(ids: Iterable[int]) -> list[Run]:
    of_subject = Run.objects.filter(subject=OuterRef("subject")).values("subject")
    pushes = of_subject.annotate(pushes=Count("head_commit", distinct=True)).values("pushes")
    runs = Run.objects.filter(pk__in=list(ids)).select_related("watch", "subject").order_by("-id")
    return list(
        runs.annotate(pushes=Subquery(pushes)).defer("body", "watch__credentials", "watch__test_variables")
    )
