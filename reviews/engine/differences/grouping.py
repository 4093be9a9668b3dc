"""Gathers the edits of all responses into differences."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from reviews.engine.differences.causes import Cause
from reviews.engine.differences.edits import NOWHERE, Edit
from reviews.engine.differences.pairs import Pair
from reviews.engine.differences.varying import without_numbers
from reviews.engine.schema import PagePictures

NEAR = 1  # pieces that may lie between two edits of one block


class Sighting(NamedTuple):
    edit: Edit
    place: str
    cause: Cause | None
    pair: Pair | None = None  # none for a page of the started app
    address: str = ""  # of that
    pictures: Sequence[PagePictures] = ()
    is_in_view: bool = False  # known only of a page in the tests' browser

    @property
    def literal(self) -> frozenset[str]:
        return self.cause.words if self.cause else frozenset()

    @property
    def position(self) -> float:
        return inf if self.edit.span is NOWHERE else self.edit.span.start

    @property
    def source(self) -> Hashable:
        return self.pair or self.address


class Group:
    def __init__(self, sightings: list[Sighting]) -> None:
        self.sightings = sightings
        self.rank = min(seen.edit.rank for seen in sightings)

    @property
    def is_markup(self) -> bool:
        return self.telling[0].edit.kind == "markup"

    @cached_property
    def telling(self) -> list[Sighting]:
        """Markup that comes with something to see is part of that."""
        return [seen for seen in self.sightings if seen.edit.kind != "markup"] or self.sightings

    @cached_property
    def places(self) -> list[str]:
        """Where most of it shows comes first."""
        edits = Counter((seen.place, seen.source) for seen in self.telling if seen.edit.rank == self.rank)
        times = Counter(place for place, _ in edits)
        places = {seen.place for seen in self.sightings}
        return sorted(places, key=lambda place: (-times[place], not place.startswith("/"), place))

    @cached_property
    def example(self) -> list[Sighting]:
        """Its edits in one response: one that has a picture, and shows most kinds of them."""
        sources: dict[Hashable, list[Sighting]] = defaultdict(list)
        for seen in self.telling:
            sources[seen.source].append(seen)

        def merit(edits: list[Sighting]) -> tuple[object, ...]:
            first = edits[0]
            return (
                min(seen.edit.rank for seen in edits) == self.rank,
                first.edit.kind != "access" or not first.pair or first.pair.head.visitor == "signed_out",
                any(seen.is_in_view for seen in edits),
                any(seen.pictures for seen in edits),
                first.place == self.places[0],
                len({(seen.edit.spot, seen.edit.action) for seen in edits}),
                first.pair.head.most_repeated if first.pair and first.edit.kind == "queries" else 0,
                -first.pair.position if first.pair else 0,
            )

        best = max(sources.values(), key=merit)
        return sorted(best, key=lambda seen: (seen.edit.rank, not seen.literal, seen.position))


def grouped(sightings: Sequence[Sighting]) -> list[Group]:
    """The most important first."""
    leaders = list(range(len(sightings)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    first_with: dict[Hashable, int] = {}
    in_pair: dict[Hashable, list[int]] = defaultdict(list)
    for at, seen in enumerate(sightings):
        for tie in _ties(seen):
            leaders[leader(at)] = leader(first_with.setdefault((seen.edit.family, tie), at))
        if seen.edit.kind in ("text", "element") and seen.edit.span is not NOWHERE:
            in_pair[seen.pair].append(at)
    for numbers in in_pair.values():
        for one, other in pairwise(sorted(numbers, key=lambda at: sightings[at].edit.span.start)):
            if _are_neighbours(sightings[one], sightings[other]):
                leaders[leader(one)] = leader(other)
    members: dict[int, list[Sighting]] = defaultdict(list)
    for at, seen in enumerate(sightings):
        members[leader(at)].append(seen)
    groups = [Group(each) for each in members.values()]
    return sorted(groups, key=lambda g: (g.rank, not any(s.literal for s in g.telling), -len(g.places)))


def with_markup_as_one(groups: Sequence[Group]) -> list[Group]:
    """Markup that no drawing decided joins a visible edit of its file and page, or else its like."""
    visible = [group for group in groups if not group.is_markup]
    hosts = {
        (seen.pair, seen.cause.line.file): group
        for group in reversed(visible)
        for seen in group.telling
        if seen.cause and seen.edit.spot
    }
    joined: dict[Group | None, list[Sighting]] = {group: list(group.sightings) for group in visible}
    for group in (group for group in groups if group.is_markup):
        found = (hosts.get((seen.pair, seen.cause.line.file)) for seen in group.sightings if seen.cause)
        joined.setdefault(next(filter(None, found), None), []).extend(group.sightings)
    return [Group(sightings) for sightings in joined.values()]


def _ties(seen: Sighting) -> Iterator[Hashable]:
    """Edits that share any of these are one difference."""
    edit, cause = seen.edit, seen.cause
    if edit.kind == "access" and edit.weight == "must":
        yield "who gets in", seen.place
    if not edit.spot:
        if edit.names_its_error or edit.kind == "mail":
            yield edit.identity
        else:
            yield (
                edit.identity,
                cause and (cause.line.file if edit.kind in ("queries", "new") else cause.hunk),
            )
        yield edit.identity[:1] if edit.identity[:1] != ("console",) else edit.identity, seen.place
        return
    if seen.pair and (seen.pair.head.kind == "mail" or edit.kind == "looks"):
        yield seen.pair
    if cause and cause.words:
        yield cause.hunk
        yield cause.words
    else:
        # A short path, as of a field `name`, means another thing in each file's answers.
        yield edit.spot, edit.action, cause and cause.line.file
        if cause and edit.kind == "value" and edit.action not in ("new field", "no field"):
            yield "data", cause.hunk
    if (edit.gone or edit.came) and not edit.form:
        yield edit.kind == "markup", frozenset(map(without_numbers, edit.gone)), edit.came


def _are_neighbours(one: Sighting, other: Sighting) -> bool:
    files = {seen.cause.line.file for seen in (one, other) if seen.cause and seen.literal}
    return other.edit.span.start - one.edit.span.stop <= NEAR and len(files) < 2
