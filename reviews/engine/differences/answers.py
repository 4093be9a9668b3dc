"""What differs between two captures apart from their bodies: status, redirect, type, errors and queries."""

import re
from collections.abc import Iterable, Sequence

from reviews.engine.differences.access import answer_of, goes_to_sign_in, is_turned_away
from reviews.engine.differences.captured import Capture
from reviews.engine.differences.content import changed_words
from reviews.engine.differences.edits import Edit, Weight
from reviews.engine.differences.places import address_of
from reviews.engine.differences.sentences import excerpts, quoted
from reviews.engine.differences.varying import masked, shown, tokens, without_numbers
from reviews.engine.pages.judge import VARYING
from reviews.engine.schema import DifferenceKind
from reviews.engine.wording import count

SEVERAL = 3  # runs of one query
MORE_ROWS = 1.5  # a body that is this much longer than another of its route has more rows
ORIGIN = re.compile(r"^https?://(?:testserver|localhost|127\.0\.0\.1)(?::\d+)?(?=/)")


def has_failed(capture: Capture) -> bool:
    return capture.status >= 500 or (not capture.status and bool(capture.error))


def error_edit(old: Capture | None, new: Capture) -> Edit:
    now = "now " if old and old.status != 404 else ""
    sentence = f"{now}answers {new.status or 500}"
    error = shown(masked(new.error), 300)
    return Edit(
        "error",
        sentence,
        answer_of(old) if old else "",
        answer_of(new),
        "high",
        details=(error,) * bool(error),
        came=frozenset(tokens(error.partition(":")[2])),
        identity=(f"answers {new.status or 500}", VARYING.sub("", error)),
    )


def status_edit(old: Capture, new: Capture, is_new: bool) -> Edit | None:
    """For the test's own request."""

    def edit(kind: DifferenceKind, sentence: str, weight: Weight = "should") -> Edit:
        return Edit(kind, sentence, answer_of(old), answer_of(new), weight, identity=(sentence,))

    if has_failed(new):
        return None if has_failed(old) else error_edit(old, new)
    if old.status == new.status and goes_to_sign_in(old) == goes_to_sign_in(new):
        return None
    if is_new:
        return edit("new", "is new")
    if has_failed(old):
        return edit("status", f"now answers {new.status}, and failed before")
    if is_turned_away(new) and not is_turned_away(old):
        how = "leads to the sign-in page" if goes_to_sign_in(new) else f"answers {new.status}"
        return edit("access", f"now turns the request away: it {how}", "must")
    if is_turned_away(old) and new.status < 400 and not is_turned_away(new):
        return edit("access", "now lets in a request that it turned away before", "must")
    return edit("status", f"now answers {new.status} in place of {old.status}")


def target_edit(old: Capture, new: Capture) -> Edit | None:
    """Where a redirect, or an action in a browser, leads."""
    before, after = (masked(ORIGIN.sub("", c.url if c.kind == "page" else c.location)) for c in (old, new))
    if before == after or (new.kind == "page" and not new.action):
        return None
    was, now = excerpts(before, after, 60)
    gone, came, form = changed_words(before, after)
    action = f"{quoted(new.action)} " if new.kind == "page" else ""
    return Edit(
        "status",
        f"{action}now leads to {now} in place of {was}",
        *excerpts(before, after),
        gone=gone,
        came=came,
        spot=f"redirect {address_of(before)}",
        action="reworded",
        form=form,
    )


def type_edit(old: Capture, new: Capture) -> Edit | None:
    before, after = (shown(c.content_type.partition(";")[0].strip().lower(), 60) for c in (old, new))
    if before == after or not (before and after) or 300 <= new.status < 400:
        return None
    sentence = f"is now {after} in place of {before}"
    return Edit("status", sentence, before, after, identity=(sentence,))


def console_edits(known: Iterable[str], new: Capture) -> list[Edit]:
    """`known` are all of the test's errors on the base: which action one follows is a matter of timing."""
    old = {error_shape(line) for line in known}
    fresh = {
        shape: shown(masked(line), 300) for line in new.console if (shape := error_shape(line)) not in old
    }
    return [
        Edit(
            "error",
            "has a new error in the console",
            after=line,
            weight="high",
            details=(line,),
            came=frozenset(tokens(line.partition(":")[2] or line)),
            identity=("console", shape),
        )
        for shape, line in fresh.items()
    ]


def error_shape(line: str) -> str:
    return VARYING.sub("", without_numbers(masked(line[:1000].partition("\n")[0])))


def queries_edit(old: Capture, new: Capture) -> Edit | None:
    if old.queries is None or new.queries is None:
        return None
    if new.queries <= old.queries:
        return None
    before, after = (count(number, "query", "queries") for number in (old.queries, new.queries))
    return Edit("queries", f"{before}, now {new.queries:,}", before, after, identity=("more",))


def grows_with_rows(seen: Sequence[tuple[Capture, Capture, int]]) -> bool:
    """Takes the pairs of one route, each with the length of its body."""
    old, new, _ = max(seen, key=lambda pair: pair[1].most_repeated - pair[0].most_repeated)
    rise = new.most_repeated - old.most_repeated
    was_constant = old.most_repeated < SEVERAL or len({pair[0].most_repeated for pair in seen}) == 1 < len(
        seen
    )
    if new.most_repeated < SEVERAL or rise < SEVERAL - 1 or not was_constant:
        return False
    if len({pair[1].most_repeated - pair[0].most_repeated for pair in seen}) > 1:
        return True
    # The same rise for few rows and for many is a fixed cost.
    lengths = [length for *_, length in seen]
    return max(lengths) <= MORE_ROWS * min(lengths)


def growth_edit(edit: Edit, old: Capture, new: Capture) -> Edit:
    return edit._replace(
        sentence=f"its queries now grow with the rows: {edit.sentence}",
        weight="medium",
        details=(
            f"One query runs {new.most_repeated:,} times. Before, none ran more than {old.most_repeated:,}.",
        ),
        identity=("grow",),
    )
