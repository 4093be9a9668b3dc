"""What Chromium showed, as edits: of the captured pages that it drew, and of the started app's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reviews.engine.differences.answers import error_shape
from reviews.engine.differences.causes import Cause, Causes
from reviews.engine.differences.content import changed_words
from reviews.engine.differences.drawing import ChangedAsset
from reviews.engine.differences.drawn import Drawn
from reviews.engine.differences.edits import RISKS, Edit
from reviews.engine.differences.grouping import Sighting
from reviews.engine.differences.pairs import Pair
from reviews.engine.differences.places import address_of
from reviews.engine.differences.sentences import MAX_EXCERPT, excerpts, quoted, reworded
from reviews.engine.differences.varying import masked, shown, tokens
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.claims import observations_of, on_screens
from reviews.engine.pages.judge import Observation
from reviews.engine.schema import Screen
from reviews.engine.wording import listing


def was_drawn(drawn: Drawn) -> bool:
    return any(not judgement.obstacle for judgement in drawn.screens.values())


def looks_the_same(drawn: Drawn) -> bool:
    return was_drawn(drawn) and not any(j.looks or j.obstacle for j in drawn.screens.values())


def _fault(found: Observation) -> Edit:
    details = tuple(shown(masked(line), 300) for line in found.details[:12])
    what = found.sentence.removeprefix("now ").partition(" by ")[0]
    edit = Edit(found.kind, found.sentence, weight=found.weight, details=details, identity=(what,))
    if [line.partition(" ")[0] for line in details] == ["Before:", "After:"]:
        before, after = (line.partition(" ")[2] for line in details)
        is_error = found.kind == "error"
        return edit._replace(before=before, after=after, identity=(what, "") if is_error else (what,))
    if found.kind == "error" and details:
        return edit._replace(after=details[0], identity=("console", error_shape(details[0])))
    return edit._replace(after="\n".join(details)[:MAX_EXCERPT])


def _looks(drawn: Drawn, cause: Cause | None, causes: Causes) -> Edit:
    screens = [screen for screen, judgement in drawn.screens.items() if judgement.looks]
    before, after = (
        shown("\n".join(dict.fromkeys(lines)), MAX_EXCERPT)
        for lines in (
            [line for screen in screens for line in drawn.screens[screen].looks.removed],
            [line for screen in screens for line in drawn.screens[screen].looks.added],
        )
    )
    sentence = on_screens("looks different", screens, drawn.screens)
    if before or after:
        text = quoted((after or before).partition("\n")[0])
        sentence = on_screens(f"{'now' if after else 'no longer'} shows {text}", screens, drawn.screens)
    # Pixels are no steady ground for a key, so it stands on the lines that made them.
    return Edit(
        "looks", sentence, before, after, identity=(causes.text_of(cause.line.file) if cause else "",)
    )


def _screens_with(label: str, drawn: Drawn, came: bool) -> list[Screen]:
    """Where these words came into view, or went out of it."""
    wanted = " ".join(tokens(label.casefold()))

    def is_among(lines: Sequence[str]) -> bool:
        found = [" ".join(tokens(masked(line).casefold())) for line in lines]
        return bool(wanted) and (wanted in found or f" {wanted} " in f" {' '.join(found)} ")

    sides = {s: (is_among(j.looks.added), is_among(j.looks.removed)) for s, j in drawn.screens.items()}
    return [screen for screen, found in sides.items() if found == (came, not came)]


def as_drawn(seen: Sighting, drawn: Drawn, is_alone: bool) -> Sighting:
    """A markup edit, by what it did to the page. Other pixels are its doing only if nothing else differs."""
    edit = seen.edit
    for came in (True, False):
        if screens := _screens_with(edit.label, drawn, came):
            sentence = on_screens(
                f"{edit.name} {'now' if came else 'no longer'} shows", screens, drawn.screens
            )
            label = shown(edit.label, MAX_EXCERPT)
            before, after = ("", label) if came else (label, "")
            details = (f"Markup before: {edit.before}", f"Markup after: {edit.after}")
            edit = edit._replace(
                kind="element", sentence=sentence, before=before, after=after, details=details
            )
            return seen._replace(edit=edit)
    if is_alone and (screens := [screen for screen, judgement in drawn.screens.items() if judgement.looks]):
        sentence = on_screens(f"{edit.name} looks different", screens, drawn.screens)
        return seen._replace(edit=edit._replace(kind="looks", sentence=sentence))
    return seen


def drawn_faults(pair: Pair, drawn: Drawn, cause: Cause | None) -> Iterator[Sighting]:
    """No app stands behind a drawn page, so its requests fail, and an error may follow from that."""
    seen = observations_of(drawn.screens)
    lacks_app = any(found.kind == "status" or found.weight == "must" for found in seen)
    for found in seen:
        if found.kind == "overflow" or (found.kind == "error" and not lacks_app):
            yield Sighting(_fault(found), pair.place, cause, pair, pictures=drawn.pictures)


def asset_cause(used: Sequence[ChangedAsset], body: bytes, causes: Causes) -> Cause | None:
    styled = {asset: frozenset(name for name in asset.selectors if name.encode() in body) for asset in used}
    for asset in sorted(used, key=lambda asset: -len(styled[asset])):
        if cause := causes.of_file(asset.path, frozenset(tokens(" ".join(styled[asset])))):
            return cause
    return None


def restyled(pair: Pair, drawn: Drawn, cause: Cause | None, causes: Causes) -> Sighting:
    edit = _looks(drawn, cause, causes)
    return Sighting(edit if cause else edit._replace(identity=(pair.place,)), pair.place, cause, pair)


def visited_sightings(
    visited: Sequence[tuple[Destination, Drawn]], places: Mapping[str, str], causes: Causes
) -> Iterator[Sighting]:
    """`places` names the addresses that tests visit too."""
    lines = {page.address: _lines(drawn) for page, drawn in visited}
    pages_with: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for address, own in lines.items():
        for line in own:
            pages_with[line].append(address)
    for page, drawn in visited:
        place = places.get(address_of(page.address), shown(page.address, 200))
        seen = Sighting(Edit("text", ""), place, causes.of_page(page), None, page.address, drawn.pictures)
        found = observations_of(drawn.screens)
        if found and found[0].weight in RISKS:
            details = [f"It also {each.sentence}." for each in found[1:]]
            yield seen._replace(edit=_fault(found[0])._replace(details=(*_fault(found[0]).details, *details)))
            continue
        yield from (seen._replace(edit=_fault(each)) for each in found if each.kind not in ("text", "looks"))
        # The texts that the same pages gain and lose belong together.
        blocks: dict[tuple[str, ...], list[tuple[bool, str]]] = defaultdict(list)
        for line in lines[page.address]:
            blocks[tuple(pages_with[line])].append(line)
        for addresses, block in blocks.items():
            edit = _text_edit(block, lines[page.address], drawn, addresses[0])
            yield seen._replace(edit=edit, cause=causes.of_words(edit) or seen.cause)
        if not blocks and any(each.kind == "looks" for each in found):
            yield seen._replace(edit=_looks(drawn, seen.cause, causes))


def _lines(drawn: Drawn) -> dict[tuple[bool, str], list[Screen]]:
    """By whether it came, and its words: the screens that show it."""
    lines: dict[tuple[bool, str], list[Screen]] = defaultdict(list)
    for screen, judgement in drawn.screens.items():
        for came, side in ((False, judgement.looks.removed), (True, judgement.looks.added)):
            for words in dict.fromkeys(map(masked, side)):
                lines[came, words].append(screen)
    return lines


def _text_edit(
    block: list[tuple[bool, str]], screens: Mapping[tuple[bool, str], list[Screen]], drawn: Drawn, first: str
) -> Edit:
    old, new = ([words for came, words in block if came == side] for side in (False, True))
    before, after = "\n".join(old), "\n".join(new)
    if old and new:
        sentence = reworded(" ".join(old), " ".join(new))
    else:
        sentence = f"{'now' if new else 'no longer'} says {listing([*map(quoted, old or new)], 2)}"
    on = list(dict.fromkeys(screen for line in block for screen in screens[line]))
    gone, came, form = changed_words(before, after)
    return Edit(
        "text",
        on_screens(sentence, on, drawn.screens),
        *excerpts(before, after),
        gone=gone,
        came=came,
        spot=first,
        action="reworded",
        form=form,
    )
