"""Decides what became of a page. A difference counts only if every head load has it, and no base load."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.loads import Load
from reviews.engine.pages.looks import VisualDifference, difference
from reviews.engine.schema import DifferenceKind
from reviews.engine.wording import count

SIGN_IN_PATH = re.compile(r"(?:log|sign)[-_]?in\b|/(?:auth|authorize|sso)\b|/sessions?/new", re.I)
# Ids, times and the hashes in built files' names; but not "v2".
VARYING = re.compile(r"\b(?:\d[\w-]*|(?=[\w-]{4})[a-zA-Z_-]{1,40}\d[\w-]*)")
LEAST_OVERFLOW = 4  # pixels
MOSTLY_HIDDEN = 0.5
NO_DIFFERENCE = VisualDifference([], [], [])

# high and medium are the severities of a risk; must and should, the priorities of a checklist item.
Weight = Literal["high", "medium", "must", "should"]


class Observation(NamedTuple):
    weight: Weight
    sentence: str  # follows the address. It holds nothing that the app wrote, so it may be published.
    details: Sequence[str] = ()
    kind: DifferenceKind = "status"


class Judgement(NamedTuple):
    observations: list[Observation]
    looks: VisualDifference = NO_DIFFERENCE
    obstacle: str = ""  # why nothing could be compared


def judge(page: Destination, bases: Sequence[Load], heads: Sequence[Load]) -> Judgement:
    """Each side has one load, or two."""
    answers = [{_answer(page, load) for load in side} for side in (bases, heads)]
    if len(answers[1]) > 1 and len(answers[0]) == 1:
        return Judgement([Observation("must", "answered differently on two loads", _answers(heads))])
    if len(answers[0]) > 1:
        return Judgement([], obstacle="The base answered differently on two loads.")
    base, head = bases[0], heads[0]
    if answers[0] != answers[1]:
        return Judgement([_other_answer(page, base, head)])
    if obstacle := _obstacle(page, head):
        return Judgement([], obstacle=obstacle)

    observations = list(_faults(bases, heads))
    differences = [difference(base, bases[-1], load) for load in heads]
    looks = differences[0] if all(differences) else NO_DIFFERENCE
    if looks:
        if looks.removed or looks.added:
            observations.append(Observation("should", "has different text", kind="text"))
        else:
            observations.append(Observation("should", "looks different", kind="looks"))
    elif not observations and min(found.hidden_share for found in differences) > MOSTLY_HIDDEN:
        return Judgement([], obstacle="Most of it changes from one load to the next.")
    return Judgement(observations, looks)


def shows_bad_setup(page: Destination, base: Load, signs_in: bool) -> bool:
    """Whether the base's answer points at the settings for starting the app, and not at the page."""
    is_down = (base.failure and not base.left_the_app) or base.status >= 500
    return bool(is_down or (signs_in and _lands_on_sign_in(page, base)))


def _answer(page: Destination, load: Load) -> tuple[int, str]:
    if load.left_the_app:
        return 0, VARYING.sub("", load.landed)
    return (0, "") if load.failure else (load.status, VARYING.sub("", load.landed) * _moved(page, load))


def _moved(page: Destination, load: Load) -> bool:
    return unquote(load.landed).rstrip("/") != unquote(re.split("[?#]", page.address)[0]).rstrip("/")


def _lands_on_sign_in(page: Destination, load: Load) -> bool:
    return _moved(page, load) and (load.asks_password or bool(SIGN_IN_PATH.search(load.landed)))


def _obstacle(page: Destination, load: Load) -> str:
    if _lands_on_sign_in(page, load):
        return "It lands on the sign-in page."
    if load.left_the_app:
        return "It redirects to another site."
    if load.failure:
        return "It loads as a page on neither side."
    if load.status == 405:
        return "It does not take GET."
    return "" if load.works else f"It answers {load.status} on the base too."


def _other_answer(page: Destination, base: Load, head: Load) -> Observation:
    details = _answers([base, head], ("Before: ", "After: "))
    if not (head.works or head.left_the_app):
        fails = "does not load" if head.failure else f"answers {head.status}"
        if page.is_removed and head.status in (404, 410):
            return Observation("should", "is gone, with its route", details)
        if base.works and not _lands_on_sign_in(page, base):
            return Observation("high", f"now {fails}", details, "error")
        if head.status >= 500 and 0 < base.status < 500:
            return Observation("high", fails, details, "error")
        return Observation("should", f"{fails}, and failed in another way before", details)
    if _lands_on_sign_in(page, head):
        return Observation(
            "should" if base.status == 404 else "must", "now lands on the sign-in page", details, "access"
        )
    if _lands_on_sign_in(page, base) or base.status in (401, 403):
        return Observation("must", "now opens for a visitor who was turned away before", details, "access")
    if not (base.works or base.left_the_app):
        if base.status == 404:
            return Observation("should", "is new", details, "new")
        return Observation("should", "works now, and did not before", details)
    if _answer(page, base)[1] != _answer(page, head)[1]:
        return Observation("must", "now leads to another address", details)
    return Observation("should", f"answers {head.status} in place of {base.status}", details)


def _answers(loads: Sequence[Load], labels: Sequence[str] = ("First: ", "Then: ")) -> list[str]:
    return [
        label
        + (
            f"redirected to {load.landed}"
            if load.left_the_app
            else load.failure or f"{load.status} at {load.landed}" + f" ({load.title})" * bool(load.title)
        )
        for label, load in zip(labels, loads, strict=True)
    ]


def _faults(bases: Sequence[Load], heads: Sequence[Load]) -> Iterator[Observation]:
    def new(read: Callable[[Load], Iterable[str]]) -> list[str]:
        old = {VARYING.sub("", line) for load in bases for line in read(load)}
        again = {VARYING.sub("", line) for line in read(heads[-1])} - old
        return [line for line in dict.fromkeys(read(heads[0])) if VARYING.sub("", line) in again]

    refused = [f"Not sent: {line}" for line in new(lambda load: load.refused_requests)]
    if errors := new(lambda load: load.errors):
        thrown = f"throws {count(len(errors), 'new uncaught error')}"
        if refused:
            yield Observation(
                "must", f"{thrown}, perhaps because a request was not sent", errors + refused, "error"
            )
        else:
            yield Observation("high", thrown, errors, "error")
    elif refused:
        yield Observation(
            "should", f"makes {count(len(refused), 'new request')} that localdost did not send", refused
        )
    if failed := new(lambda load: load.failed_requests):
        yield Observation("medium", f"has {count(len(failed), 'new failed request')}", failed)

    before, after = max(load.overflow for load in bases), min(load.overflow for load in heads)
    if after >= before + LEAST_OVERFLOW:
        weight: Weight = "medium" if before < LEAST_OVERFLOW else "should"
        sentence = f"scrolls sideways by {after:,} px" if weight == "medium" else "scrolls further sideways"
        details = [f"Sticks out: {heads[0].widest}"] if heads[0].widest else []
        yield Observation(weight, sentence, details, "overflow")
    if violations := list(_new_violations(bases, heads)):
        yield Observation(
            "should", f"has {count(len(violations), 'new accessibility violation')}", violations, "element"
        )


def _new_violations(bases: Sequence[Load], heads: Sequence[Load]) -> Iterator[str]:
    """By their number for each rule, since an element's selector changes when its neighbours do."""
    old, new = ([load.violations for load in side if load.violations is not None] for side in (bases, heads))
    for rule, elements in new[0].items() if old and new else ():
        more = min(len(found.get(rule, ())) for found in new) - max(len(found.get(rule, ())) for found in old)
        known = set(old[0].get(rule, ()))
        for element in sorted(elements, key=known.__contains__)[: max(more, 0)]:
            yield f"{rule}: {element}"
