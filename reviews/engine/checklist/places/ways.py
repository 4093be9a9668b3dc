"""The buttons between a page and some code: those that open a dialog, a menu or a tab, or send a form."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.places.labels import MAX_ELEMENT_LINES, Labels, element_at
from reviews.engine.checklist.places.procedures import CALLED
from reviews.engine.checklist.places.source import Source, Spot

MAX_STEPS = 3
PRESSED = r"(?i)^(?:a|input|summary)$|button|link|item$|trigger$"
PANEL = r"(\w*(?:Dialog|Modal|Menu|Popover|Sheet|Drawer|Tabs|Collapsible|Accordion)(?:Sub)?\.?)Content"
OVERLAY = r"(?:Dialog|Modal|Sheet|Drawer)$"
TARGET = r"""(?:(?:target|href)=["']#|(?:popovertarget|commandfor)=["'])"""
SUBMIT = r"""<(?:\w*[bB]utton|input)\b(?=[^<>]*type=["']submit)|<button\b(?![^<>]*type=)"""


def way_along(source: Source, labels: Labels, trail: tuple[Spot, ...]) -> tuple[str, ...]:
    """`trail` goes from the code to the page."""
    reader = _Reader(source, labels)
    found: list[str] = []
    for position, spot in enumerate(trail):
        if spot.line and re.search("</|/>", source.text(spot.path)):
            users = (labels.element(*user[:2]) for user in trail[position + 1 : position + 2] if user.line)
            reader.is_handed_button = any("trigger=" in each[1] or each[2].strip() for each in users)
            found += reader.senders(spot) if spot.word == CALLED else []
            found += reader.openers(spot, trail[position:], is_inside=position > 0)
    return tuple(f'Press "{label}"' for label in dict.fromkeys(filter(None, reversed(found))))[:MAX_STEPS]


class _Reader:
    def __init__(self, source: Source, labels: Labels) -> None:
        self._source, self._labels = source, labels
        self.is_handed_button = False  # then a dialog's default button is not shown

    def senders(self, spot: Spot) -> list[str]:
        """The link or the button that sends the request, then what opens the dialog that it stands in."""
        for number in list(self._source.outward(spot))[:2]:
            tag, attributes, content = self._labels.element(spot.path, number)
            if tag.lower() == "form":
                return self._only(content, SUBMIT)
            if re.search(PRESSED, tag):
                return [self._labels.of(attributes, content)]
            if tag:
                return []
        component = self._component(spot)
        return self._only(component, SUBMIT) + self._only(component, rf"<\w*{OVERLAY[:-1]}Trigger\b")

    def openers(self, spot: Spot, onward: tuple[Spot, ...], is_inside: bool) -> Iterator[str]:
        """From the inside out."""
        source = self._source
        for number in source.outward(spot):
            tag, attributes, content = self._labels.element(spot.path, number)
            if not tag or (number == spot.line and not is_inside):
                continue
            identity = re.search(r"""\bid=["']([\w-]+)""", attributes)
            if panel := re.fullmatch(PANEL, tag):
                value = re.search(r"""\bvalue=("[^"]*")""", attributes)
                wanted = rf"(?=[^<>]*{re.escape(value[1])})" if value else ""
                above = source.between(spot.path, number - MAX_ELEMENT_LINES, number)
                yield from self._each(above, rf"<{re.escape(panel[1])}Trigger\b{wanted}")[-1:]
            elif identity and re.search(
                r"modal|dialog|collapse|tab-pane|popover|offcanvas", tag + attributes
            ):
                name = re.escape(identity[1])
                opener = rf"""<\w+\b(?=[^<>]*{TARGET}{name}["'])"""
                texts = (self._each(source.text(each.path), opener) for each in onward)
                yield from next(filter(None, texts), [])[:1]
            elif re.search(OVERLAY, tag):
                yield self._opener_of(spot, tag, attributes, content if number == spot.line else "")
            elif re.search(r"(?:Dialog|Modal|Menu)Button$", tag):
                yield self._labels.attribute(attributes, "label")

    def _opener_of(self, spot: Spot, tag: str, attributes: str, content: str) -> str:
        """A dialog is handed its button, or is opened by a button that sets its state."""
        if "trigger=" in attributes:
            return "".join(self._only(attributes.partition("trigger=")[2], r"<\w*(?:Button|Item|button)\b"))
        state = re.search(r"(?:[oO]pen|show|visible)=\{(?:!!)?(\w+)|\{\.\.\.(\w+)\.", attributes)
        if not state:
            return "".join(self._only(content, r"<\w*(?:Trigger|Button)\b")[:1])
        name = state[1] or state[2]
        sets = rf"(?:set(?i:{name})\((?!false|null)|{name}\.(?:trigger|open|show|onOpen))"
        handler = rf"on(?:Click|Press|Select)=\{{[^<]{{0,120}}?{sets}"
        return "".join(self._only(self._component(spot), rf"<\w+\b(?=[^<]{{0,400}}?{handler})"))

    def _component(self, spot: Spot) -> str:
        return self._source.body(spot.path, self._source.span_at(spot))

    def _each(self, text: str, opening: str) -> list[str]:
        elements = (element_at(text, match.start()) for match in list(re.finditer(opening, text))[:10])
        return [self._label(attributes, content) for _, attributes, content in elements]

    def _label(self, attributes: str, content: str) -> str:
        """A trigger may hold a default button in an expression, or a button that only has an icon."""
        if self.is_handed_button and re.match(r"\s*\{\s*(?:trigger|children)\b", content):
            return ""
        inner = re.search(r"<\w*[bB]utton\b", content) or re.search(r"<\w*Button\b", attributes)
        button = element_at(inner.string, inner.start())[1:] if inner else ("", "")
        return self._labels.of(*button) or self._labels.of(attributes, content)

    def _only(self, text: str, opening: str) -> list[str]:
        labels = set(self._each(text, opening))
        return list(labels) if len(labels) == 1 else []
