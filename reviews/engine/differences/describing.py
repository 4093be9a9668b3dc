"""A group of edits as the `Difference` that a tester reads."""

from collections.abc import Iterable

from reviews.engine.differences.grouping import Group, Sighting
from reviews.engine.differences.places import steps_to
from reviews.engine.differences.varying import shown
from reviews.engine.schema import TITLE_JOIN, Difference, Severity
from reviews.engine.wording import clip, count

MAX_SUMMARY = 200
MAX_TEXT = 800
MAX_DETAILS = 12
MAX_PLACES = 200
MAX_TESTS = 3


def difference_of(group: Group, key: str) -> Difference:
    example = group.example
    first = example[0]
    told = _distinct(example)
    # What other responses show of it, and this one does not.
    others = _distinct([*told, *group.telling])[len(told) :]
    sentences = list(dict.fromkeys(seen.edit.sentence for seen in (*told, *others)))
    details = [*(sentences if sentences[1:] else ()), *(line for seen in told for line in seen.edit.details)]
    in_order = sorted(example, key=lambda seen: seen.position)
    tests = (seen.pair.test for seen in (first, *group.sightings) if seen.pair and seen.pair.test[0])
    pair = first.pair or next((seen.pair for seen in group.sightings if seen.pair), None)
    return Difference(
        key=key,
        kind=first.edit.kind,
        where=first.place,
        summary=_summary(sentences),
        severity=_severity(first),
        places=list(dict.fromkeys([first.place, *group.places]))[:MAX_PLACES],
        times_seen=len({seen.source for seen in group.sightings}),
        cause=next((seen.cause.line for seen in (*example, *group.sightings) if seen.cause), None),
        tests=[
            shown(TITLE_JOIN.join([path, *names]), 300) for path, names in [*dict.fromkeys(tests)][:MAX_TESTS]
        ],
        steps=steps_to(pair.head, pair.earlier[: pair.position]) if pair else [f"Open {first.address}"],
        before=_joined(seen.edit.before for seen in in_order),
        after=_joined(seen.edit.after for seen in in_order),
        details=list(dict.fromkeys(details))[:MAX_DETAILS],
        pictures=list(next((seen.pictures for seen in (*example, *group.sightings) if seen.pictures), [])),
    )


def _distinct(sightings: Iterable[Sighting]) -> list[Sighting]:
    """One for all the rows of a list."""
    found: dict[object, Sighting] = {}
    for seen in sightings:
        edit = seen.edit
        found.setdefault((edit.action, seen.literal or edit.spot) if edit.spot else edit.kind, seen)
    return list(found.values())


def _summary(sentences: list[str]) -> str:
    room = 2 if len("; ".join(sentences[:2])) <= MAX_SUMMARY - 40 else 1
    rest = f", and {count(len(sentences) - room, 'more edit')}" if sentences[room:] else ""
    return clip(" ".join("; ".join(sentences[:room]).split()), MAX_SUMMARY - len(rest)) + rest


def _severity(seen: Sighting) -> Severity | None:
    weight = seen.edit.weight
    if weight == "must" or weight == "should":
        return None
    # A name that the change removed is surely a field. Another may be a key that is data.
    return "high" if seen.edit.kind == "field" and seen.literal else weight


def _joined(texts: Iterable[str]) -> str:
    """Each gets its share, so that a long one does not crowd out the rest."""
    kept = [*filter(None, dict.fromkeys(texts))][:8]
    share = MAX_TEXT if sum(map(len, kept)) <= MAX_TEXT else MAX_TEXT // len(kept)
    return "\n".join(clip(text, share) for text in kept)
