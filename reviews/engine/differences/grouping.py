"""Gathers the edits of all responses into differences."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from reviews.engine.differences.causes import Cause, Causes
from reviews.engine.differences.edits import NOWHERE, RISKS, Edit
from reviews.engine.differences.pairs import Pair
from reviews.engine.differences.varying import tokens, undated, without_numbers
from reviews.engine.keys import make_key
from reviews.engine.schema import PagePictures

NEAR = 1  # pieces that may lie between two edits of one block


class Sighting(NamedTuple):
    edit: Edit
    place: str
    cause: Cause | None
    pair: Pair | None = None  # none for a page of the started app
    address: str = ""  # of that
    pictures: Sequence[PagePictures] = ()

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
                any(seen.pictures for seen in edits),
                first.place == self.places[0],
                len({(seen.edit.spot, seen.edit.action) for seen in edits}),
                first.pair.head.most_repeated if first.pair and first.edit.kind == "queries" else 0,
                -first.pair.position if first.pair else 0,
            )

        best = max(sources.values(), key=merit)
        return sorted(best, key=lambda seen: (seen.edit.rank, not seen.literal, seen.position))

    def key(self, causes: Causes) -> str:
        """From what the change wrote where it can be, so that no test's data is part of it."""
        edits = [seen.edit for seen in self.telling]
        parts = {word for seen in self.telling for word in seen.literal if seen.edit.spot}
        if parts:
            parts |= {h for s in self.telling if s.cause and s.edit.action == "came" for h in s.cause.hints}
            # A number from another changed line shows in every response.
            common = frozenset.intersection(*(edit.came for edit in edits))
            parts |= {
                f"+{word}"
                for word in common
                if word.isdigit() and len(word) > 1 and causes.is_in_change(word)
            }
            parts |= {_what(seen.edit) for seen in self.telling if seen.pair and not seen.literal}
        else:
            parts = {part for seen in self.telling for part in _key_parts(seen)}
        # The key's own rule would overlook case and punctuation.
        return make_key(_family(edits[0]), "\0".join(sorted(parts)).encode(errors="replace").hex())


def _what(edit: Edit) -> str:
    """Without the tags about it, which differ from page to page."""
    return f"{edit.spot.rpartition(' ')[2].partition('.')[0] or edit.spot} {edit.action}"


def _key_parts(seen: Sighting) -> Iterator[str]:
    edit = seen.edit
    if edit.spot:
        yield _what(edit)
        if edit.action in ("new field", "no field"):
            yield edit.spot
        elif edit.name:
            yield f"{sorted(edit.gone)} {sorted(edit.came)}"
        elif edit.action not in ("came", "went", "reordered", "file"):
            before, after = (tokens(undated(text)) for text in (edit.before, edit.after))
            yield f"{sorted(set(before) - set(after))} {sorted(set(after) - set(before))}"
        else:
            yield edit.spot
        return
    yield "\0".join(edit.identity)
    if edit.kind == "queries" and seen.pair and edit.weight not in RISKS:
        yield f"+{(seen.pair.head.queries or 0) - (seen.pair.base.queries or 0)}"
        yield seen.cause.line.file if seen.cause else seen.place
    elif edit.kind not in ("looks", "mail") and not _names_its_error(edit):
        # Accepting one open door or one failing page must not accept the next.
        yield seen.place


def _names_its_error(edit: Edit) -> bool:
    return edit.kind == "error" and all(edit.identity[1:]) and len(edit.identity) > 1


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
            leaders[leader(at)] = leader(first_with.setdefault((_family(seen.edit), tie), at))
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


def _family(edit: Edit) -> str:
    """Edits of two families are never one difference."""
    if edit.spot.startswith("mail "):
        return "mail"
    is_in_page = edit.spot and edit.kind in ("text", "element", "looks", "markup")
    return "page" if is_in_page else f"{edit.kind} {edit.weight}"


def _ties(seen: Sighting) -> Iterator[Hashable]:
    """Edits that share any of these are one difference."""
    edit, cause = seen.edit, seen.cause
    if not edit.spot:
        if _names_its_error(edit) or edit.kind == "mail":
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
