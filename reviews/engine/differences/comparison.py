"""Compares what the tests saw of the app on the base and on the head, and what the started app showed."""

from collections.abc import Iterator, Mapping, Sequence

from reviews.engine.differences import drawing, extent
from reviews.engine.differences.access import unless_a_row_came
from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Captured, TestName
from reviews.engine.differences.causes import Causes
from reviews.engine.differences.describing import difference_of
from reviews.engine.differences.drawn import Drawn, PagePair
from reviews.engine.differences.grouping import Group, Sighting, grouped, with_markup_as_one
from reviews.engine.differences.in_browser import was_drawn
from reviews.engine.differences.keys import key_of
from reviews.engine.differences.noise import Noise
from reviews.engine.differences.pairs import Pair, Runs
from reviews.engine.differences.pixels import Pixels
from reviews.engine.differences.places import address_of
from reviews.engine.differences.visited import visited_sightings
from reviews.engine.evidence import PagesCompared
from reviews.engine.pages import claims
from reviews.engine.pages.addresses import Destination
from reviews.engine.schema import PageComparison, QaReview
from reviews.engine.scope.records import ChangeScope
from reviews.engine.wording import count

LEAST_REPEATS = 2  # of the tests that show a difference: one may agree by chance
MOST_REPEATS = 5


class Comparison:
    """Call `tests_to_repeat`, `drop_noise`, `pages_to_draw` and `result`, in that order."""

    def __init__(self, base: Captured, head: Captured, scope: ChangeScope) -> None:
        self._sides, self._scope = (base, head), scope
        self._bodies = Bodies({**base.bodies, **head.bodies})
        self._causes = Causes(scope)
        self._runs = Runs(base, head, self._bodies)
        self._noise = Noise(self._runs, Captured(), self._bodies)
        self._assets = drawing.changed_assets(base, head, scope)
        self._served = {c.url for c in base.captures if c.visitor == "test" and 200 <= c.status < 300}
        self._sightings = [seen for pair in self._runs.pairs for seen in self._sightings_in(pair)]

    def tests_to_repeat(self) -> list[TestName]:
        """To run on the base again. One with no path stands for the routes that no test visits."""
        chosen: dict[TestName, None] = {}
        for group in grouped(self._sightings):
            shapes: dict[TestName, set[tuple[str, ...]]] = {}
            for seen in group.sightings:
                if seen.pair:
                    shapes.setdefault(seen.pair.test, set()).add(seen.edit.shape)
            covered: set[tuple[str, ...]] = set()
            for number in range(min(MOST_REPEATS, len(shapes))):
                test = max(shapes, key=lambda test: (len(shapes[test] - covered), test in chosen))
                if number >= LEAST_REPEATS and shapes[test] <= covered:
                    break
                covered |= shapes.pop(test)
                chosen[test] = None
        return list(chosen)

    def drop_noise(self, base_again: Captured) -> None:
        self._bodies.by_name.update(base_again.bodies)
        self._noise = Noise(self._runs, base_again, self._bodies)
        self._sightings = self._noise.steady(self._sightings)

    def pages_to_draw(self) -> list[PagePair]:
        chosen = drawing.pages_to_draw(grouped(self._sightings), self._runs.pairs, self._assets, self._bodies)
        return [self._page_pair(pair) for pair in chosen]

    def result(
        self,
        review: QaReview,
        drawn: Mapping[PagePair, Drawn],
        visited: Sequence[tuple[Destination, Drawn]] = (),
    ) -> PagesCompared:
        pairs = self._runs.pairs
        drawings = {p: found for p in pairs if drawn and (found := drawn.get(self._page_pair(p))) is not None}
        pixels, recorded = (
            Pixels(drawings, self._assets, self._bodies, self._causes),
            grouped(self._sightings),
        )
        left = [group for group in recorded if not pixels.is_unseen(group)]
        unseen = len(recorded) - len(left)
        places = {address_of(p.head.url): p.place for p in pairs if p.place.startswith("/")}
        sightings = [*pixels.sightings(left), *visited_sightings(visited, places, self._causes)]
        groups = self._by_key(with_markup_as_one(grouped(sightings)))
        differences = [difference_of(group, key) for key, group in groups.items()]
        keys = {seen.address: key for key, group in reversed(groups.items()) for seen in group.sightings}
        musts = {key for key, group in groups.items() if group.example[0].edit.weight == "must"}

        used = {seen.cause.line.file for seen in sightings if seen.cause and seen.literal}
        used |= {page.cause for page, found in visited if was_drawn(found)}
        used |= pixels.files_drawn()
        notes = [f"{count(unseen, 'edit')} to the markup left the pixels as they were."] if unseen else []
        comparison = PageComparison(
            differences=differences,
            compared=extent.compared(pairs, sum(map(was_drawn, drawn.values()))),
            places=sorted({pair.place for pair in pairs if pair.has_partner}),
            not_compared=[
                *extent.not_compared(self._runs, self._bodies, self._sides),
                *extent.untried_doors(pairs, self._scope, self._causes),
                *self._doubts(list(groups.values()), drawings, pixels.files_drawn()),
            ],
            undrawn=extent.undrawn(self._scope, pairs, used),
            pages=[
                claims.page_record(page, found.screens, keys.get(page.address), found.pictures)
                for page, found in visited
            ],
            notes=[*notes, *extent.fewer_queries(pairs)],
        )
        return PagesCompared(
            comparison=comparison,
            risks=[claims.risk_of(found, self._scope, review) for found in differences if found.severity],
            what_to_test=claims.items_of(
                [found for found in differences if not found.severity], musts, review
            ),
        )

    def _sightings_in(self, pair: Pair) -> Iterator[Sighting]:
        if not pair.edits:
            return
        ran = self._causes.ran(pair.base, pair.head)
        for edit in pair.edits:
            if not ran.hunks:
                edit = unless_a_row_came(edit, pair.base, self._served)
            cause = self._causes.of_edit(edit, ran, pair.place)
            is_in_view = self._bodies.is_in_view(edit, pair.base, pair.head)
            seen = Sighting(edit, pair.place, cause, pair, is_in_view=is_in_view)
            if not (pair.has_diverged and (edit.spot or edit.kind == "mail")) or seen.literal:
                yield seen

    def _page_pair(self, pair: Pair) -> PagePair:
        base, head = (drawing.page_body(side) for side in (pair.base, pair.head))
        again = drawing.page_body(self._noise.again.get(pair, pair.base))
        again = again if again != base and again in self._bodies.by_name else ""
        return PagePair(pair.base.url or "/", base, pair.head.url or "/", head, again)

    def _by_key(self, groups: Sequence[Group]) -> dict[str, Group]:
        found: dict[str, Group] = {}
        for group in groups:
            key = key_of(group, self._causes)
            found[key] = Group(found[key].sightings + group.sightings) if key in found else group
        return found

    def _doubts(
        self, groups: Sequence[Group], drawings: Mapping[Pair, Drawn], assets: set[str]
    ) -> Iterator[str]:
        hidden = [pair.place for pair, found in drawings.items() if not was_drawn(found)]
        if hidden:
            yield f"The pixels could not be compared: at {extent.some(hidden)}."
        causes = {seen.cause.line.file for group in groups for seen in group.sightings if seen.cause}
        if silent := assets - causes:
            yield (
                f"The change to {extent.some(silent)} was not seen in the pictures. "
                "Hovering, focusing and pressing were not tried."
            )
        if places := self._noise.mostly_varying():
            yield f"Most of the content changes from one run to the next: at {extent.some(places)}."
        recorded = {id(seen.edit) for seen in self._sightings}
        unvouched = [
            group.places[0]
            for group in groups
            if all(seen.pair and not self._noise.was_repeated(seen.pair) for seen in group.sightings)
            if any(id(seen.edit) in recorded for seen in group.sightings)
        ]
        if unvouched:
            yield (
                f"{count(len(unvouched), 'difference')} may be chance, as a second run of the base did not "
                f"get there: at {extent.some(unvouched)}."
            )
