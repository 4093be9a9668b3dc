"""The edits between two lists of pieces."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reviews.engine.differences import sentences
from reviews.engine.differences.alignment import gaps, matches, unlike
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.pieces import Piece
from reviews.engine.differences.varying import shown, shown_value, tokens, without_numbers
from reviews.engine.schema import DifferenceKind

MAX_AT_ONE_SPOT = 20  # the further rows of a list say nothing new
MAX_WORDS = 5000  # of one edit, to find its cause by
OF_PAGE = ("<script", "script=", "<style", "style=", "<link", "<meta", "<body", "<html")
# Where a piece stood in the base, and the pieces on each side.
Change = tuple[range, Sequence[Piece], Sequence[Piece]]


def content_edits(old: Sequence[Piece], new: Sequence[Piece]) -> list[Edit]:
    matched = matches([piece.content for piece in old], [piece.content for piece in new])
    unmatched = list(gaps(matched, len(old), len(new)))
    gone = [old[at] for left, _ in unmatched for at in left]
    came = [new[at] for _, right in unmatched for at in right]
    if gone and Counter(piece.content for piece in gone) == Counter(piece.content for piece in came):
        return [_reordered(old, new, unmatched, gone[0])]

    changes = [change for left, right in unmatched for change in _changes(old, new, left, right)]
    # The tags before a piece belong as much to one that came or went just before it.
    moved = {left.stop for left, right in unmatched if len(left) != len(right)}
    changes += [
        (range(left, left + 1), [old[left]], [new[right]])
        for left, right in matched
        if old[left].markup != new[right].markup
        and (left not in moved or _is_own_tag_edited(old[left], new[right]))
    ]
    seen: Counter[tuple[str, int, bool]] = Counter()
    edits: list[Edit] = []
    for span, before, after in changes:
        is_markup = bool(before and after) and before[0].content == after[0].content
        kind = (before or after)[0].spot, bool(after) - bool(before), is_markup
        seen[kind] += 1
        # Paragraphs share a spot too, so a page of ordinary length is never cut short.
        if seen[kind] <= MAX_AT_ONE_SPOT or len(changes) <= 10 * MAX_AT_ONE_SPOT:
            edits += _edits(span, before, after)
    # A link's words are also those of the text about it.
    said = {(edit.gone, edit.came) for edit in edits if edit.kind == "text"}
    return [e for e in edits if (e.kind, e.action) != ("element", "reworded") or (e.gone, e.came) not in said]


def changed_words(old: str, new: str) -> tuple[frozenset[str], frozenset[str], str]:
    """Those that went, those that came, and the text's form if they are all numbers or dates."""
    before, after = tokens(old)[:MAX_WORDS], tokens(new)[:MAX_WORDS]
    changes = unlike(before, after)
    gone = frozenset(before[at] for left, _ in changes for at in left)
    came = frozenset(after[at] for _, right in changes for at in right)
    form = without_numbers(old)
    return gone, came, form if form == without_numbers(new) else ""


def _is_own_tag_edited(old: Piece, new: Piece) -> bool:
    ends = [piece.markup[-1] for piece in (old, new) if piece.markup]
    is_control = old.role not in (*sentences.TEXTS, "end")
    return is_control and len({end.partition("\n")[0] for end in ends}) == 1 and len(set(ends)) == 2


def _changes(
    old: Sequence[Piece], new: Sequence[Piece], left: range, right: range, step: int = 0
) -> Iterator[Change]:
    """Pairs what was edited in place: by its words, by what users meet of it, and then by where it stands."""
    before, after = old[left.start : left.stop], new[right.start : right.stop]
    if not (before and after) or step == len(LIKENESS):
        if before:
            yield left, before, []
        if after:
            yield left, [], after
    elif step == 0 and len(before) != len(after) and _read_aloud(before) == _read_aloud(after):
        yield left, before[:1], [before[0]._replace(markup=tuple(t for piece in after for t in piece.markup))]
    else:
        matched = matches([*map(LIKENESS[step], before)], [*map(LIKENESS[step], after)])
        for one, other in matched:
            yield left[one : one + 1], [before[one]], [after[other]]
        for ones, others in gaps(matched, len(before), len(after)):
            start = left.start + ones.start
            within = range(start, start + len(ones))
            yield from _changes(old, new, within, right[others.start : others.stop], step + 1)


def _by_words(piece: Piece) -> object:
    return piece.role, piece.content[1] or piece.attributes.get("name") or piece.content[2]


def _by_start(piece: Piece) -> object:
    return piece.role, piece.content[2] or " ".join(piece.content[1].split(" ", 2)[:2])


def _by_spot(piece: Piece) -> object:
    """Two options, links or fields with nothing in common are not one that was edited."""
    is_other = piece.role in ("option", "link") or "name" in piece.attributes
    return id(piece) if is_other else (piece.role, piece.spot.rpartition(" ")[2].partition(".")[0])


LIKENESS = (_by_words, _by_start, _by_spot)


def _read_aloud(pieces: Sequence[Piece]) -> tuple[str, list[object]]:
    words = " ".join(piece.content[1] for piece in pieces if piece.role in sentences.TEXTS)
    return words, [piece.content for piece in pieces if piece.role not in sentences.TEXTS]


def _edits(span: range, before: Sequence[Piece], after: Sequence[Piece]) -> Iterator[Edit]:
    first = (before or after)[0]
    kind: DifferenceKind = "text" if first.role in sentences.TEXTS else "element"
    hints = _words_in(tag for piece in (*before[:20], *after[:20]) for tag in piece.markup)
    if not (before and after):
        words = [_words_in(_texts(side)) for side in (before, after)]
        hints |= _words_in(value for piece in (before or after)[:500] for _, value in piece.content[2])
        yield Edit(
            kind,
            sentences.came_or_went(before or after, bool(after)),
            sentences.plain_text(before),
            sentences.plain_text(after),
            gone=words[0],
            came=words[1],
            hints=hints,
            spot=first.spot,
            action="came" if after else "went",
            span=span,
        )
        return
    old, new = before[0], after[0]
    place = Edit(kind, "", hints=hints, spot=old.spot, span=span)
    is_reworded = old.content[1] != new.content[1] and old.words != new.words
    if is_reworded:
        secret = old.attributes.get("name", "") if old.role == "field" else ""
        texts = shown_value(secret, old.words), shown_value(secret, new.words)
        was, now = sentences.excerpts(*texts)
        gone, came, form = changed_words(old.words, new.words)
        sentence = sentences.reworded(*texts, old)
        yield place._replace(
            sentence=sentence, before=was, after=now, gone=gone, came=came, form=form, action="reworded"
        )
    for key in sorted({key for key, _ in set(old.content[2]) ^ set(new.content[2])}):
        sentence, was, now = sentences.attribute_change(old, new, key)
        gone, came, form = changed_words(*(_attribute(piece, key) for piece in (old, new)))
        spot = f"{old.spot} {without_numbers(old.attributes.get('name', ''))} @{key}"
        yield place._replace(
            sentence=sentence, before=was, after=now, gone=gone, came=came, form=form, spot=spot, action=key
        )
    if old.content[2] == new.content[2] and not is_reworded and old.markup != new.markup:
        yield _markup_edit(old, new, place)


def _attribute(piece: Piece, key: str) -> str:
    return f"{key} {piece.attributes[key]}" if key in piece.attributes else ""


def _markup_edit(old: Piece, new: Piece, place: Edit) -> Edit:
    before, after = (Counter("\n".join(piece.markup).split("\n")) for piece in (old, new))
    gone, came = ([*filter(None, parts)] for parts in (before - after, after - before))
    names = sorted({re.split("[=\n]", part)[0] for part in (*gone, *came)})
    words = [_words_in(side) for side in (gone, came)]
    # These stand before some piece, and are not about it.
    is_of_page = old.role == "title" or any(
        tag.startswith(OF_PAGE) for tag in set(old.markup) ^ set(new.markup)
    )
    name = "the page" if is_of_page else sentences.name_of(old)
    return place._replace(
        kind="markup",
        sentence=f"{name} has other markup",
        before=shown(" ".join(gone), sentences.MAX_EXCERPT),
        after=shown(" ".join(came), sentences.MAX_EXCERPT),
        gone=words[0] - words[1],
        came=words[1] - words[0],
        spot=f"{old.spot} <{' '.join(names)}>",
        action=" ".join(names),
        label="" if is_of_page else old.words,
        name=name,
    )


def _reordered(
    old: Sequence[Piece], new: Sequence[Piece], unmatched: list[tuple[range, range]], first: Piece
) -> Edit:
    (left, right), (last_left, last_right) = unmatched[0], unmatched[-1]
    return Edit(
        "text",
        f"the order changed, around {sentences.name_of(first)}",
        sentences.plain_text(old[left.start : last_left.stop]),
        sentences.plain_text(new[right.start : last_right.stop]),
        spot=old[left.start].spot,
        action="reordered",
        span=range(left.start, last_left.stop),
    )


def _texts(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces[:500]:
        yield piece.words or " ".join(value for _, value in piece.content[2])


def _words_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(tokens(" ".join(texts))[:MAX_WORDS])
