"""A must-test for each test whose result neither blames the change nor clears it."""

from collections.abc import Iterable

from reviews.engine.keys import make_key
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.subjects import short_path
from reviews.engine.schema import Doubt, QaReview, TestCase, TestToRun, VerifierNote
from reviews.engine.wording import listing

# What to find out, and what the answer should be.
WORDS: dict[Doubt, tuple[str, str]] = {
    "unsteady": (
        "failed and then passed, which it did not do on the base",
        "The first failure was not this change's doing. Its message is under Tests.",
    ),
    "fails_differently": (
        "now fails with other values than on the base",
        "The difference is meant, and is no second fault. Its message is under Tests.",
    ),
}


def doubt_of(item: TestToRun) -> Doubt | None:
    return next((doubt for doubt in WORDS if item.key.startswith(f"{doubt}-")), None)


def items_for(cases: Iterable[TestCase], review: QaReview) -> list[TestToRun]:
    groups: dict[tuple[Doubt, str], list[str]] = {}
    for case in cases:
        if case.doubt:
            groups.setdefault((case.doubt, case.path), []).append(case.title or short_path(case.path))
    return [
        TestToRun(
            key=f"{doubt}-{make_key(path, *sorted(titles))}",
            basis="ran",
            verifier=VerifierNote(status="confirmed", reason="It was run on the head and on the base."),
            scenario=f"Find out why {listing([*map(quote, titles)], 2)} in {short_path(path)} "
            + WORDS[doubt][0],
            type="manual",
            priority="must",
            area_id=review.area_of(path),
            expected=WORDS[doubt][1],
        )
        for (doubt, path), titles in groups.items()
    ]
