"""What a person does to a run's checklist."""

from collections.abc import Sequence

from django.db import transaction

from localdost.accounts.models import User
from reviews.engine.errors import InputError
from reviews.engine.evidence import AddedItems, ItemNote, RemovedItem, Tick
from reviews.engine.keys import make_key
from reviews.engine.limits import MAX_ITEMS, MAX_NOTE_LENGTH
from reviews.engine.schema import Priority, QaReview, Result, TestAtRisk, TestToRun
from reviews.features.runs.evidence import add_evidence, lock_change, required_review
from reviews.features.runs.history import standing_failures
from reviews.models import Run
from reviews.render.text import one_line

MAX_SCENARIO_LENGTH = 300
ADDED = "added-"  # starts the key of an item that a person typed


def locked_review(run: Run) -> QaReview:
    """The review as it stands, which nobody else can add to until the caller's transaction ends."""
    lock_change(run)
    return required_review(run)


@transaction.atomic
def mark_tested(
    run: Run,
    key: str,
    result: Result | None,
    user: User | None,
    note: str = "",
    seen: str | None = None,
    by: str = "",
) -> None:
    """No result takes the earlier mark back. `seen` is the result that the person's page showed.

    An automated test can only be dismissed: skipped, with a reason. `by` names somebody without an account.
    """
    item = _item_to_mark(run, key, note)
    if item.is_automated and result and not (result == "skipped" and note.strip()):
        raise InputError(
            "An automated test gets its result from a run or from CI. Run it, or dismiss it with a reason."
        )
    if result != "failed" and (failure := standing_failures(run.subject).get(key)):
        if failure != item.last_mark:
            raise InputError(f"{failure.by} has marked this as failed on a later run. Open the latest one.")
        if failure.by != (user.username if user else by) and seen != "failed":
            raise InputError(f"{failure.by} has marked this as failed. Read that first, then mark it again.")
    add_evidence(run, Tick(key=key, result=result, note=note, by=by), user)


@transaction.atomic
def note_item(run: Run, key: str, user: User, note: str) -> None:
    """The item's mark stays as it is, and whose it is."""
    _item_to_mark(run, key, note)
    if not note.strip():
        raise InputError("Type the note first.")
    add_evidence(run, ItemNote(key=key, note=note), user)


def _item_to_mark(run: Run, key: str, note: str) -> TestToRun | TestAtRisk:
    review = locked_review(run)
    items: list[TestToRun | TestAtRisk] = [*review.what_to_test, *review.tests_at_risk]
    if not (item := next((item for item in items if item.key == key), None)):
        raise InputError("This run has no such item. Reload the page.")
    if len(note) > MAX_NOTE_LENGTH:
        raise InputError(f"Keep the note under {MAX_NOTE_LENGTH:,} characters.")
    return item


@transaction.atomic
def add_item(
    run: Run,
    scenario: str,
    user: User,
    priority: Priority = "should",
    steps: Sequence[str] = (),
    expected: str = "",
) -> str:
    """Returns the item's key. It stays on the checklist of later pushes."""
    review = locked_review(run)
    scenario = one_line(scenario).strip()
    steps = [step.strip() for step in steps if step.strip()]
    if not scenario or len(scenario) > MAX_SCENARIO_LENGTH:
        raise InputError(f"Say what to test, in at most {MAX_SCENARIO_LENGTH} characters.")
    if max(sum(map(len, steps)), len(expected)) > MAX_NOTE_LENGTH:
        raise InputError(f"Keep the steps and the expected result under {MAX_NOTE_LENGTH:,} characters each.")
    if len(review.what_to_test) >= MAX_ITEMS:
        raise InputError(f"A checklist holds at most {MAX_ITEMS} items. Add a note to one of them.")
    # A key ignores punctuation, and "total > 0" is another item than "total < 0".
    key = ADDED + make_key(scenario.casefold().encode().hex())
    if any(item.key == key and not item.carried for item in review.what_to_test):
        raise InputError("This is on the checklist already.")
    item = TestToRun(
        key=key,
        scenario=scenario,
        type="manual",
        priority=priority,
        area_id="",
        steps=steps or None,
        expected=expected.strip() or None,
    )
    add_evidence(run, AddedItems(what_to_test=[item]), user)
    return key


@transaction.atomic
def remove_item(run: Run, key: str, user: User) -> None:
    """From this push and later ones. The review's own items can only be skipped."""
    item = next((item for item in locked_review(run).what_to_test if item.key == key), None)
    if not item or not key.startswith(ADDED):
        raise InputError("Only an item that a person added can be removed. Reload the page, or skip it.")
    if failure := standing_failures(run.subject).get(key):
        raise InputError(f"{failure.by} has marked this as failed. Undo that mark first.")
    add_evidence(run, RemovedItem(key=key), user)
