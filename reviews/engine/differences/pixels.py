"""What the drawings of captured pages add: pictures, faults, and what markup and styles did."""

from collections.abc import Iterator, Mapping, Sequence

from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.causes import Cause, Causes
from reviews.engine.differences.drawing import ChangedAsset, page_body
from reviews.engine.differences.drawn import Drawn
from reviews.engine.differences.grouping import Group, Sighting
from reviews.engine.differences.in_browser import fault_edit, looks_edit, was_drawn
from reviews.engine.differences.pairs import Pair
from reviews.engine.differences.sentences import MAX_EXCERPT
from reviews.engine.differences.varying import masked, shown, tokens
from reviews.engine.pages.claims import observations_of, on_screens
from reviews.engine.schema import Screen


class Pixels:
    def __init__(
        self, drawings: Mapping[Pair, Drawn], assets: Sequence[ChangedAsset], bodies: Bodies, causes: Causes
    ) -> None:
        self._drawings, self._causes = drawings, causes
        self._bodies = {pair: bodies.by_name.get(page_body(pair.head), b"") for pair in drawings}
        self._assets = {
            pair: [a for a in assets if a.is_used_by(body)] for pair, body in self._bodies.items()
        }

    def files_drawn(self) -> set[str]:
        drawn = (pair for pair, found in self._drawings.items() if was_drawn(found))
        return {path for pair in drawn for asset in self._assets[pair] for path in asset.paths}

    def is_unseen(self, group: Group) -> bool:
        """Whether it is only markup, and left the pixels as they were."""
        pictured = [
            self._drawings[seen.pair] for seen in group.sightings if seen.pair and seen.pair in self._drawings
        ]
        screens = [judgement for found in pictured for judgement in found.screens.values()]
        return group.is_markup and bool(screens) and not any(j.looks or j.obstacle for j in screens)

    def sightings(self, groups: Sequence[Group]) -> Iterator[Sighting]:
        on_page: dict[Pair, list[tuple[Sighting, Group]]] = {pair: [] for pair in self._drawings}
        for group in groups:
            for seen in group.sightings:
                if seen.pair in on_page and seen.edit.kind != "queries":
                    on_page[seen.pair].append((seen, group))
                else:
                    yield seen
        for pair, edits in on_page.items():
            pictures = self._drawings[pair].pictures
            yield from (seen._replace(pictures=pictures) for seen in self._of_page(pair, edits))

    def _of_page(self, pair: Pair, edits: list[tuple[Sighting, Group]]) -> Iterator[Sighting]:
        drawn = self._drawings[pair]
        found = [_by_its_words(seen, drawn) if group.is_markup else seen for seen, group in edits]
        cause = next((seen.cause for seen in found if seen.cause), None) or self._asset_cause(pair)
        screens = [screen for screen, judgement in drawn.screens.items() if judgement.looks]
        # Other pixels are the doing of markup or a style sheet only if nothing else on the page differs.
        if screens and found and all(seen.edit.kind == "markup" for seen in found):
            is_sure = len({group for _, group in edits}) == 1 and not self._assets[pair]
            name = f"{found[0].edit.name} " * is_sure
            sentence = on_screens(f"{name}looks different", screens, drawn.screens)
            found = [
                seen._replace(edit=seen.edit._replace(kind="looks", sentence=sentence)) for seen in found
            ]
        elif screens and not found and self._assets[pair]:
            edit = looks_edit(drawn, cause, self._causes)
            found = [
                Sighting(edit if cause else edit._replace(identity=(pair.place,)), pair.place, cause, pair)
            ]
        yield from found

        # No app stands behind a drawn page, so its requests fail, and an error may follow from that.
        faults = observations_of(drawn.screens)
        lacks_app = any(fault.kind == "status" or fault.weight == "must" for fault in faults)
        for fault in faults:
            if fault.kind == "overflow" or (fault.kind == "error" and not lacks_app):
                yield Sighting(fault_edit(fault), pair.place, cause, pair)

    def _asset_cause(self, pair: Pair) -> Cause | None:
        body = self._bodies[pair]
        styled = {a: [name for name in a.selectors if name.encode() in body] for a in self._assets[pair]}
        for asset in sorted(styled, key=lambda asset: -len(styled[asset])):
            if cause := self._causes.of_files(asset.paths, frozenset(tokens(" ".join(styled[asset])))):
                return cause
        return None


def _by_its_words(seen: Sighting, drawn: Drawn) -> Sighting:
    """A markup edit that brought its element into view, or hid it."""
    edit = seen.edit
    for came in (True, False):
        if screens := _screens_with(edit.label, drawn, came):
            sentence = f"{edit.name} {'now' if came else 'no longer'} shows"
            label = shown(edit.label, MAX_EXCERPT)
            edit = edit._replace(
                kind="element",
                sentence=on_screens(sentence, screens, drawn.screens),
                before="" if came else label,
                after=label if came else "",
                details=(
                    f"Markup that went: {edit.before or 'none'}",
                    f"Markup that came: {edit.after or 'none'}",
                ),
            )
            break
    return seen._replace(edit=edit)


def _screens_with(label: str, drawn: Drawn, came: bool) -> list[Screen]:
    """Where these words came into view, or went out of it."""
    wanted = " ".join(tokens(label.casefold()))

    def is_among(lines: Sequence[str]) -> bool:
        found = [" ".join(tokens(masked(line).casefold())) for line in lines]
        return bool(wanted) and (wanted in found or f" {wanted} " in f" {' '.join(found)} ")

    sides = {s: (is_among(j.looks.added), is_among(j.looks.removed)) for s, j in drawn.screens.items()}
    return [screen for screen, found in sides.items() if found == (came, not came)]
