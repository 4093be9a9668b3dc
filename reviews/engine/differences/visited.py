"""The edits in the pages of the started app."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reviews.engine.differences.causes import Causes
from reviews.engine.differences.content import changed_words
from reviews.engine.differences.drawn import Drawn
from reviews.engine.differences.edits import RISKS, Edit
from reviews.engine.differences.grouping import Sighting
from reviews.engine.differences.in_browser import fault_edit, looks_edit
from reviews.engine.differences.places import address_of
from reviews.engine.differences.sentences import excerpts, quoted, reworded
from reviews.engine.differences.varying import masked, shown
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.claims import observations_of, on_screens
from reviews.engine.schema import Screen
from reviews.engine.wording import listing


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
            yield seen._replace(
                edit=fault_edit(found[0])._replace(details=(*fault_edit(found[0]).details, *details))
            )
            continue
        yield from (
            seen._replace(edit=fault_edit(each)) for each in found if each.kind not in ("text", "looks")
        )
        # The texts that the same pages gain and lose belong together.
        blocks: dict[tuple[str, ...], list[tuple[bool, str]]] = defaultdict(list)
        for line in lines[page.address]:
            blocks[tuple(pages_with[line])].append(line)
        for addresses, block in blocks.items():
            edit = _text_edit(block, lines[page.address], drawn, addresses[0])
            yield seen._replace(edit=edit, cause=causes.of_words(edit) or seen.cause)
        if not blocks and any(each.kind == "looks" for each in found):
            yield seen._replace(edit=looks_edit(drawn, seen.cause, causes))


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
