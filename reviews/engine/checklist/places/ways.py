"""The buttons between a page and some code: those that open a dialog, a menu or a tab, or send a form."""

import re
from collections.abc import Iterable, Iterator

from reviews.engine.checklist.control import Control
from reviews.engine.checklist.controls import ControlReader
from reviews.engine.checklist.markup import Markup
from reviews.engine.checklist.phrases import named
from reviews.engine.checklist.places.procedures import CALLED
from reviews.engine.checklist.places.source import Source, Spot

MAX_STEPS = 3
PRESSED = r"^(?:a|input|summary)$|button|link|item$|trigger$"
PANEL = r"(\w*(?:dialog|modal|menu|popover|sheet|drawer|tabs|collapsible|accordion)(?:sub)?)content"
OVERLAY = r"(?:Dialog|Modal|Sheet|Drawer)"
TARGETS = ("href", "data-target", "data-bs-target", "popovertarget", "commandfor")


def way_along(source: Source, markup: Markup, trail: tuple[Spot, ...]) -> tuple[str, ...]:
    """`trail` goes from the code to the page."""
    found: list[str] = []
    for position, spot in enumerate(trail):
        if spot.line and markup.of(spot.path).all:
            reader = _Reader(source, markup, trail[position:])
            found += reader.senders() if spot.word == CALLED else []
            found += reader.openers(is_inside=position > 0)
    return tuple(f"Press {name}" for name in dict.fromkeys(filter(None, reversed(found))))[:MAX_STEPS]


class _Reader:
    def __init__(self, source: Source, markup: Markup, onward: tuple[Spot, ...]) -> None:
        self._spot, self._tree = onward[0], markup.of(onward[0].path)
        self._source = source
        self._trees = [markup.of(each.path) for each in onward]
        span = source.span_at(self._spot)
        self._component = [
            at for at, each in enumerate(self._tree.all) if span and span.first <= each.line <= span.last
        ]
        users = (
            tree.all[at]
            for user, tree in zip(onward[1:2], self._trees[1:], strict=False)
            for at in tree.opening_on(user.line)[:1]
        )
        # Then a dialog's default button is not shown.
        self._is_handed_button = any("trigger" in each.attributes or each.content for each in users)

    def senders(self) -> list[str]:
        """The link or the button that sends the request, then what opens the dialog that it stands in."""
        tree = self._tree
        opening = tree.opening_on(self._spot.line)
        if form := [at for at in opening if tree.names[at] == "form"]:
            return [self._only(filter(tree.submits, tree.below(form[0])))]
        if opening:
            return [self._only(at for at in opening if re.search(PRESSED, tree.names[at]))]
        triggers = (at for at in self._component if re.search(f"{OVERLAY}Trigger$", tree.all[at].name))
        return [self._only(filter(tree.submits, self._component)), self._only(triggers)]

    def openers(self, is_inside: bool) -> Iterator[str]:
        """From the inside out."""
        tree = self._tree
        for at in tree.around(self._spot.line):
            element, own_id = tree.all[at], tree.raw(at, "id")
            if element.line == self._spot.line and not is_inside:
                continue
            if panel := re.fullmatch(PANEL, tree.names[at]):
                triggers = [each for each in range(at) if tree.names[each] == f"{panel[1]}trigger"]
                value = tree.raw(at, "value")
                yield self._only([each for each in triggers if tree.raw(each, "value") == value][-1:])
            elif own_id and re.search(
                r"modal|dialog|collapse|tab-pane|popover|offcanvas",
                " ".join([element.name, *element.attributes, tree.raw(at, "class")]),
            ):
                yield next(filter(None, self._pointing_at(own_id)), "")
            elif re.search(f"{OVERLAY}$", element.name):
                yield self._opener_of(at)
            elif re.search(r"(?:Dialog|Modal|Menu)Button$", element.name):
                yield self._only([at])

    def _pointing_at(self, own_id: str) -> Iterator[str]:
        for tree in self._trees:
            for at in range(len(tree.all)):
                if any(tree.raw(at, name).lstrip("#") == own_id for name in TARGETS):
                    yield _name(tree, at)

    def _opener_of(self, at: int) -> str:
        """A dialog is handed its button, or is opened by a button that sets its state."""
        tree = self._tree
        if "trigger" in tree.all[at].attributes:
            return self._only(each for each in tree.below(at) if tree.all[each].slot == "trigger")
        shown = "".join(tree.raw(at, name) for name in ("open", "isOpen", "show", "visible"))
        if not (state := re.match(r"\{(?:!!)?(\w+)", shown)):
            held = tree.below(at) if tree.all[at].line == self._spot.line else ()
            return self._only(each for each in held if re.search("(?:trigger|button)$", tree.names[each]))
        sets = rf"set(?i:{state[1]})\((?!false|null)|{state[1]}\.(?:trigger|open|show|onOpen)"
        return self._only(
            each
            for each in self._component
            if any(re.search(sets, tree.raw(each, name)) for name in ("onClick", "onPress", "onSelect"))
        )

    def _only(self, found: Iterable[int]) -> str:
        """With several, the source does not say which."""
        tree = self._tree
        names = {
            _name(tree, at)
            for at in found
            if not (self._is_handed_button and tree.names[at].endswith("trigger") and self._is_default(at))
        } - {""}
        return names.pop() if len(names) == 1 else ""

    def _is_default(self, at: int) -> bool:
        """Such as the button in `{trigger ?? <Button />}`."""
        element = self._tree.all[at]
        code = self._source.between(self._spot.path, element.line, element.last_line)
        return bool(re.search(r"\{\s*(?:trigger|children)\b", code))


def _name(tree: ControlReader, at: int) -> str:
    """A trigger may hold a button that only has an icon."""
    inner = (each for each in tree.below(at) if tree.names[each].endswith("button"))
    for each in (*(inner if tree.names[at].endswith("trigger") else ()), at):
        label, is_unseen = tree.label(each, "button")
        if label:
            return named(Control("button", label, 0, 0, is_unseen=is_unseen))
    return ""
