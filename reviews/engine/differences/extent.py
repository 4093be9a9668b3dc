"""Says how much was compared, and what was not. An empty list of differences means little without it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Captured
from reviews.engine.differences.causes import STYLE_ENDINGS, Causes
from reviews.engine.differences.pairing import ROUTE_LIST
from reviews.engine.differences.pairs import Pair, Runs
from reviews.engine.differences.places import address_of
from reviews.engine.differences.varying import GAP, masked, shown
from reviews.engine.index.classes import is_template
from reviews.engine.pages.addresses import SIGNS_OUT
from reviews.engine.schema import Compared
from reviews.engine.scope.records import ChangeScope
from reviews.engine.wording import count, listing

MAX_GAPS = 10


def compared(pairs: Sequence[Pair], drawn: int) -> Compared:
    both = [pair for pair in pairs if pair.has_partner]
    own = [pair for pair in both if pair.head.visitor == "test"]
    kinds = Counter(pair.head.kind for pair in own)
    return Compared(
        tests=len({pair.test for pair in both} - {ROUTE_LIST}),
        responses=kinds["response"],
        routes=len({pair.place.rpartition(" ")[2] for pair in own if pair.head.kind != "mail"}),
        browser_pages=kinds["page"],
        mails=kinds["mail"],
        drawn=drawn,
        access_checks=len(both) - len(own),
    )


def some(places: Iterable[str]) -> str:
    return listing(sorted(set(places)))


def not_compared(runs: Runs, bodies: Bodies, sides: Iterable[Captured]) -> Iterator[str]:
    if tests := runs.unpaired - {ROUTE_LIST}:
        yield (
            f"Some of what {count(len(tests), 'test')} saw has no partner on the other side, as when a test "
            f"stops early on the base: in {some(shown(path, 200) for path, _ in tests)}."
        )
    if ROUTE_LIST in runs.unpaired:
        yield "Some routes that no test visits were tried on one side only."
    own = [pair for pair in runs.pairs if pair.head.visitor == "test"]
    if places := [pair.place for pair in own if pair.has_diverged]:
        yield (
            "After a request that the two sides answered differently, only errors and the change's own words "
            f"were looked for: at {some(places)}."
        )
    if places := [pair.place for pair in own if bodies.are_missing(pair.base, pair.head)]:
        yield f"{count(len(places), 'body was', 'bodies were')} too large to compare: at {some(places)}."
    errors = (capture.error for side in sides for capture in side.captures if capture.kind == "gap")
    gaps = list(dict.fromkeys(" ".join(shown(masked(error), 300).split()) for error in errors))
    yield from (f"{gap.rstrip('.') or 'Something went unseen'}." for gap in gaps[:MAX_GAPS])
    if gaps[MAX_GAPS:]:
        yield f"{count(len(gaps[MAX_GAPS:]), 'more thing')} went unseen."


def untried_doors(pairs: Sequence[Pair], scope: ChangeScope, causes: Causes) -> Iterator[str]:
    """Where a guard could have gone unnoticed."""
    paths = (file.path for file in scope.behavioural_files if file.file_class not in ("test", "docs"))
    if all(is_template(path) or path.endswith(STYLE_ENDINGS) for path in paths):
        return
    tried = {(_door(pair), pair.head.visitor) for pair in pairs if pair.has_partner}
    own = [
        pair
        for pair in pairs
        if pair.has_partner and pair.head.kind == "response" and pair.head.visitor == "test"
        if pair.head.is_signed_in and pair.head.status < 400 and not SIGNS_OUT.search(pair.head.url)
    ]
    if places := [pair.place for pair in own if (_door(pair), "signed_out") not in tried]:
        yield f"Signed-in requests were not repeated as other visitors: at {some(places)}."
    if places := [
        pair.place
        for pair in own
        if GAP in pair.place and (_door(pair), "signed_out") in tried
        if (_door(pair), "other_user") not in tried and causes.ran(pair.base, pair.head).hunks
    ]:
        yield f"Requests for a row were not repeated as another user: at {some(places)}."


def _door(pair: Pair) -> tuple[str, str]:
    """A place is named by its answer too, which differs among visitors."""
    return pair.head.method, pair.head.route or address_of(pair.head.url)


def fewer_queries(pairs: Sequence[Pair]) -> Iterator[str]:
    """Users meet nothing of this, so it is no difference."""
    changes: dict[str, list[int]] = {}
    for pair in pairs:
        base, head = pair.base, pair.head
        is_alike = head.visitor == "test" and base.status == head.status and not pair.has_diverged
        if is_alike and base.queries is not None and head.queries is not None:
            changes.setdefault(pair.place, []).append(head.queries - base.queries)
    if places := [place for place, each in changes.items() if max(each) < 0]:
        yield f"Fewer queries than before: {some(places)}."


def undrawn(scope: ChangeScope, pairs: Sequence[Pair], used: Collection[str]) -> list[str]:
    """`used` are the files that were seen at work in another way than as a capture's template."""
    read = {path for pair in pairs if pair.head.visitor == "test" for path in pair.head.reads}
    return [
        file.path
        for file in scope.behavioural_files
        if file.file_class == "source" and file.new_lines and not file.ignored
        if is_template(file.path) or file.path.endswith(STYLE_ENDINGS)
        if file.path not in read and file.path not in used
    ]
