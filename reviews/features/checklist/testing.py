"""Going through the checklist one item at a time. Nothing is stored but the marks, so people can share it."""

from typing import NamedTuple

from django.db import transaction

from localdost.accounts.models import User
from reviews.engine.schema import PRIORITIES, QaReview, Result, TestToRun
from reviews.engine.verdict import is_moot, seen_passing
from reviews.features.checklist.service import locked_review, mark_tested
from reviews.models import Run


class Turn(NamedTuple):
    """An item, and where it stands among the others."""

    item: TestToRun
    earlier: TestToRun | None
    number: int
    total: int
    done: int


def in_order(review: QaReview) -> list[TestToRun]:
    items = [item for item in review.manual_items if item.result or not is_moot(item, review)]
    return sorted(items, key=lambda item: PRIORITIES.index(item.priority))


def is_open(item: TestToRun) -> bool:
    return bool(item.retest) or item.result in (None, "not_run")


def open_items(review: QaReview) -> list[TestToRun]:
    return list(filter(is_open, in_order(review)))


def next_item(review: QaReview, after: str = "") -> TestToRun | None:
    """The first open one after the item with this key, going round to the start. Must-tests never wait."""
    items = in_order(review)
    start = next((number for number, item in enumerate(items, 1) if item.key == after), 0)
    # A failure that was skipped stays open, and would come round for ever.
    waiting = filter(is_open, [*items[start:], *(item for item in items[:start] if item.result != "failed")])
    return min(waiting, key=lambda item: (item.key == after, item.priority != "must"), default=None)


def turn_of(review: QaReview, key: str, back: str = "") -> Turn | None:
    """`back` is the key of the item that the person came from."""
    items = in_order(review)
    if (place := next((place for place, item in enumerate(items) if item.key == key), None)) is None:
        return None
    came_from = (item for item in items if item.key == back != key)
    earlier = next(came_from, items[place - 1] if place else None)
    return Turn(items[place], earlier, place + 1, len(items), sum(not is_open(item) for item in items))


@transaction.atomic
def answer(run: Run, key: str, result: Result, user: User, seen: str) -> None:
    """A skip clears no failure, nor a pass that somebody gave while the item was on this person's screen."""
    item = next((item for item in locked_review(run).manual_items if item.key == key), None)
    stands = item and (item.result == "failed" or (seen_passing(item) and seen != "passed"))
    if not (stands and result == "skipped"):
        mark_tested(run, key, result, user, seen=seen)
