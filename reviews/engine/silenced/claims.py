"""Turns what became of silenced tests into risks and checklist items: one of a kind for each file."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviews.engine.keys import make_key
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.subjects import short_path
from reviews.engine.rules.weakened_tests import HIDES
from reviews.engine.schema import CodeRef, QaReview, Risk, TestToRun, VerifierNote
from reviews.engine.scope.records import ChangeScope, Hunk
from reviews.engine.wording import count, listing

How = Literal["removed", "skipped", "weakened"]
# What the base's version did against the head. "unproved": it did not run there either.
BaseResult = Literal["fails", "left", "unproved"]
VERBS: dict[How, str] = {"removed": "removes or deselects", "skipped": "skips", "weakened": "weakens"}
RAN = VerifierNote(status="confirmed", reason="The base's version of the test was run on both sides.")


class Silenced(NamedTuple):
    path: str
    title: str
    how: How
    outcome: BaseResult | None = None
    causes: tuple[str, ...] = ()  # the changed files that may have done it, likeliest first
    lines: range = range(0)  # of its source on the base


def claims_about(
    tests: Sequence[Silenced], scope: ChangeScope, review: QaReview
) -> tuple[list[Risk], list[TestToRun]]:
    groups: dict[tuple[str, BaseResult | None], list[Silenced]] = {}
    for test in tests:
        groups.setdefault((test.path, test.outcome), []).append(test)
    return (
        [_risk(group, scope, review) for (_, outcome), group in groups.items() if outcome == "fails"],
        [_item(group, review) for (_, outcome), group in groups.items() if outcome != "fails"],
    )


def _risk(tests: list[Silenced], scope: ChangeScope, review: QaReview) -> Risk:
    path, is_one = tests[0].path, len(tests) == 1
    place = _place(tests[0], scope)
    verbs = listing([VERBS[how] for how in dict.fromkeys(test.how for test in tests)])
    # A rule may have suspected as much from the source. The run's word takes its place.
    suspected = (r.key for r in review.risks if r.user_impact == HIDES and r.evidence[0].file == path)
    return Risk(
        key=next(suspected, make_key("silenced", path, *sorted(test.title for test in tests))),
        basis="ran",
        verifier=RAN,
        title=f"The change silences {count(len(tests), 'test')} that it breaks, in {short_path(path)}",
        kind="other",
        severity="high",
        likelihood="likely",
        why=f"{_names(tests)} {'passes' if is_one else 'pass'} on the base, and the change {verbs} "
        f"{'it' if is_one else 'them'}. As the base has {'it, it fails' if is_one else 'them, they fail'} "
        "against the change.",
        user_impact="What the test protected works differently now, and no test says so any more.",
        evidence=[place],
        area_id=review.area_of(place.file) or None,
        confidence=1,
    )


def _item(tests: list[Silenced], review: QaReview) -> TestToRun:
    path, has_left = tests[0].path, tests[0].outcome == "left"
    what = f"{count(len(tests), 'test')} of {short_path(path)}"
    return TestToRun(
        key=make_key("silenced", str(tests[0].outcome), path),
        basis="ran",
        verifier=RAN,
        scenario=f"Check that the removal is meant: {what} left with the feature ({_names(tests)})"
        if has_left
        else f"Find out why {what} can no longer run ({_names(tests)})",
        type="manual",
        priority="could" if has_left else "must",
        area_id=review.area_of(path),
        expected=None if has_left else "It passes on the base. It runs again, or is meant to be off.",
        files=[path, *tests[0].causes[:1]],
    )


def _names(tests: list[Silenced]) -> str:
    return listing([quote(test.title or short_path(test.path)) for test in tests], 2)


def _place(test: Silenced, scope: ChangeScope) -> CodeRef:
    paths = (test.path, *test.causes)
    file = next((scope.by_path[path] for path in paths if path in scope.by_path), scope.files[0])
    lines = test.lines if file.path == test.path else range(0)
    own = [hunk for hunk in file.hunks if _touches(hunk, lines)]
    hunks = own or [hunk for hunk in file.hunks if hunk.removed] or file.hunks
    return CodeRef(file=file.path, line=hunks[0].anchors[0] if hunks else 0)


def _touches(hunk: Hunk, lines: range) -> bool:
    if hunk.removed:
        return any(number in lines for number, _ in hunk.removed_lines())
    return hunk.old_start + 1 in lines
