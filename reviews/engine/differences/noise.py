"""What differs between two runs of the base, and so says nothing of the change."""

from collections import defaultdict
from collections.abc import Sequence

from reviews.engine.differences import answers
from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Capture, Captured
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.grouping import Sighting
from reviews.engine.differences.pairing import by_test, partners
from reviews.engine.differences.pairs import Pair, Runs

MOSTLY = 0.5
FEW_EDITS = 10


class Noise:
    def __init__(self, runs: Runs, again: Captured, bodies: Bodies) -> None:
        self._bodies = bodies
        self._tests = by_test(again)
        twins = {
            id(runs.base[test][left]): captures[right]
            for test, captures in self._tests.items()
            for left, right in partners(runs.base.get(test, []), captures).items()
        }
        self._runs = runs
        self.again: dict[Pair, Capture] = {p: twins[id(p.base)] for p in runs.pairs if id(p.base) in twins}
        self._edits = {pair: self._between(pair.base, twin) for pair, twin in self.again.items()}
        self._words: dict[tuple[str, ...], set[str]] = defaultdict(set)  # that vary, by shape
        for edits in self._edits.values():
            for edit in edits:
                self._words[edit.shape] |= edit.gone | edit.came

    def was_repeated(self, pair: Pair) -> bool:
        return pair in self.again if pair.has_partner else self._ran_again(pair)

    def _ran_again(self, pair: Pair) -> bool:
        return pair.test in self._tests or (pair.test not in self._runs.base and bool(self._tests))

    def mostly_varying(self) -> list[str]:
        """The places of such pages."""
        return [
            pair.place
            for pair, edits in self._edits.items()
            if len(edits) > FEW_EDITS or any(edit.action == "file" for edit in edits)
            if self._bodies.share_edited(pair.base, edits) > MOSTLY
        ]

    def steady(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        repeated = {id(s): self._varies(s, s.pair) for s in sightings if s.pair and self.was_repeated(s.pair)}
        noisy = {_kind(s) for s in sightings if repeated.get(id(s))}
        vouched = {_kind(s) for s in sightings if repeated.get(id(s)) is False}

        def is_noise(seen: Sighting) -> bool:
            if seen.edit.spot and self._is_at_varying_spot(seen):
                return True
            return repeated.get(id(seen), _kind(seen) in noisy and _kind(seen) not in vouched)

        return [seen for seen in sightings if not is_noise(seen)]

    def _between(self, base: Capture, again: Capture) -> list[Edit]:
        if base.status != again.status or base.visitor != "test":
            return []
        return [*filter(None, [answers.target_edit(base, again)]), *self._bodies.edits(base, again)]

    def _is_at_varying_spot(self, seen: Sighting) -> bool:
        """Words that the change wrote count even there, unless they are among those that vary."""
        words = self._words.get(seen.edit.shape)
        return words is not None and _could_be_among(seen, words)

    def _varies(self, seen: Sighting, pair: Pair) -> bool:
        edit, base, captures = seen.edit, pair.base, self._tests.get(pair.test, [])
        if not pair.has_partner:
            mails = (
                sum(c.kind == "mail" for c in run) for run in (captures, self._runs.base.get(pair.test, []))
            )
            return base.kind == "mail" and len(set(mails)) > 1
        again = self.again[pair]
        if base.visitor != "test":
            # With other tests before it, a route's parameters are filled in otherwise.
            return again.status == pair.head.status != base.status
        if (base.status, answers.has_failed(base)) != (again.status, answers.has_failed(again)):
            return True
        if edit.identity[:1] == ("console",):
            return any(answers.error_shape(line) == edit.identity[1] for c in captures for line in c.console)
        if edit.kind == "queries":
            if edit.weight == "medium":
                return again.most_repeated >= pair.head.most_repeated > base.most_repeated
            return again.queries != base.queries
        # A list in a random order differs in other rows on each run.
        near = [other for other in self._edits[pair] if _overlap(edit, other)]
        return bool(near) and _could_be_among(seen, {word for e in near for word in e.gone | e.came})


def _kind(seen: Sighting) -> tuple[object, ...]:
    return seen.edit.shape, seen.cause.words if seen.cause else None


def _could_be_among(seen: Sighting, words: set[str]) -> bool:
    return all(word[1:] in words for word in seen.cause.words) if seen.cause else True


def _overlap(edit: Edit, noise: Edit) -> bool:
    if not edit.spot or (edit.kind == "markup") != (noise.kind == "markup"):
        return False
    if "reordered" in (edit.action, noise.action) and edit.spot.startswith(noise.spot):
        return edit.action not in ("new field", "no field")
    is_of_attribute = "@" in edit.spot or "@" in noise.spot or edit.kind == "markup"
    shared = range(max(edit.span.start, noise.span.start), min(edit.span.stop, noise.span.stop))
    return bool(shared) and (edit.spot == noise.spot or not is_of_attribute or noise.action == "reordered")
