"""What a template or a component offers a person: buttons, links, choices, fields and texts."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from reviews.engine.checklist.control import Control, Kind
from reviews.engine.checklist.phrases import in_words
from reviews.engine.checklist.screen_words import UNKNOWN, ScreenWords, is_wording, tidy
from reviews.engine.languages.markup.elements import Element

# By the end of an element's name, in lower case and without punctuation. The first match wins.
KINDS: tuple[tuple[Kind, str], ...] = (
    ("option", r"option|(?:select|list|combobox|radio|radiogroup|togglegroup)item|radio"),
    ("toggle", r"checkbox|switch|toggle|checkboxitem"),
    ("list", r"select|combobox|radiogroup|picker"),
    ("field", r"input|textarea|(?:text|password|number|search)field"),
    (
        "button",
        r"button|btn|(?<!select)(?<!tooltip)trigger|(?:menu|dropdown)item|dialog(?:action"
        r"|cancel)|^summary|tab",
    ),
    ("link", r"^a|link"),
    ("heading", r"^h[1-6]|title|heading|^legend"),
    ("label", r"label|^formfield"),
    ("text", r"^p|^li|^th|description|text|alert|message|badge|^small"),
)
INPUTS: dict[str, Kind | None] = {"radio": "option", "checkbox": "toggle", "submit": "button", "hidden": None}
NAMING = ("label", "aria-label", "title", "tooltip", "text", "data-tooltip")
DIALOG = re.compile(r"(?:dialog|modal|sheet|drawer)(?:content)?$|confirm")
MENU = re.compile(r"(?:menu|menusub|popover)content$")
INLINE = re.compile(r"a|b|i|em|strong|span|code|small|trans|link|formattedmessage")
MAX_LABEL_CHARS = 60
MAX_ELEMENTS = 3000


@lru_cache(maxsize=1024)
def _kind_by_name(name: str) -> Kind | None:
    return next((kind for kind, pattern in KINDS if re.search(f"(?:{pattern})$", name)), None)


class ControlReader:
    def __init__(self, elements: list[Element], words: ScreenWords, is_dialog: bool = False) -> None:
        self._is_dialog = is_dialog
        self._text, self._label = cache(self._read_text), cache(self._read_label)
        self._all, self._words = elements[:MAX_ELEMENTS], words
        self._names = [re.sub(r"[^a-z0-9]", "", each.name.lower()) for each in self._all]
        self._kinds = [self._kind(at) for at in range(len(self._all))]
        # A text that holds blocks is only their frame.
        for at, kind in enumerate(self._kinds):
            if kind and not INLINE.fullmatch(self._names[at]):
                for outer in self._above(at):
                    self._kinds[outer] = None if self._kinds[outer] == "text" else self._kinds[outer]

    def controls(self) -> list[Control]:
        return [
            control for at, kind in enumerate(self._kinds) if kind and (control := self._control(at, kind))
        ]

    def _kind(self, at: int) -> Kind | None:
        element, name = self._all[at], self._names[at]
        if name == "input" and (given := self._raw(at, "type")) in INPUTS:
            return INPUTS[given]
        if any(self._names[each] in ("title", "pre") for each in (at, *self._above(at))):
            return None
        kind = _kind_by_name(name)
        is_own_text = any(kind == "text" and value.strip() for kind, value in element.content)
        if not kind and ("onClick" in element.attributes or "click" in "".join(element.attributes)):
            return "button" if self._text(at) and len(self._text(at)) < MAX_LABEL_CHARS else None
        return kind or ("text" if is_own_text or name in ("trans", "formattedmessage") else None)

    def _control(self, at: int, kind: Kind) -> Control | None:
        element, above = self._all[at], list(self._above(at))
        outer = {self._kinds[each] for each in above if not DIALOG.search(self._names[each])}
        is_inside = outer & {"button", "link", "option"} or (kind == "text" and outer - {None})
        if is_inside and kind in ("button", "link", "text"):
            return None
        label = self._label(at, kind)
        if kind in ("label", "heading", "text") and not label:
            return None
        holder = next((each for each in above if self._is_overlay(each)), None)
        is_trigger = any(self._is_trigger(each) for each in (at, *above[:2]))
        is_link = "href" in element.attributes or any(self._kinds[each] == "link" for each in self._below(at))
        return Control(
            "link" if kind == "button" and is_link and self._raw(at, "href") != "#" else kind,
            label,
            element.line,
            element.last_line,
            self._group(at, kind),
            next((name for each in self._below(at) if (name := self._icon(each))), ""),
            self._raw(at, "name") or next(filter(None, (self._raw(each, "name") for each in above[:5])), ""),
            self._opener(holder) if holder is not None and not is_trigger else "",
            not is_trigger and (self._is_dialog if holder is None else not MENU.search(self._names[holder])),
            kind == "button"
            and (self._raw(at, "type") or ("submit" if self._is_in_form(at) else "")) == "submit",
            any(re.search(r"^td$|cell$|datacolumn$", self._names[each]) for each in above),
            "confirm"
            in " ".join([*element.attributes, self._raw(at, "onclick"), self._raw(at, "onClick")]).lower()
            or any("confirm" in self._names[each] for each in self._below(at)),
        )

    def _read_label(self, at: int, kind: Kind) -> str:
        if kind in ("heading", "text", "label"):
            text = self._text(at) or self._attribute(at, "label")
            return text.strip(" :*") if is_wording(text) else ""
        own = "" if kind in ("list", "field") else self._text(at)
        # The title of a button that holds a dialog is the dialog's.
        holds_dialog = kind == "button" and any(map(self._is_overlay, self._below(at)))
        names = [name for name in NAMING if name != "title" or not holds_dialog]
        holders = (at, *(each for each in self._below(at) if self._all[each].slot == "render"))
        candidates = (
            "" if holds_dialog else own,
            *(self._attribute(each, name) for each in holders for name in names),
            self._attribute(at, "value") if kind == "button" and self._names[at] == "input" else "",
            self._label_beside(at) if kind not in ("button", "link") else self._tooltip(at),
            self._attribute(at, "placeholder"),
        )
        label = next((text for text in candidates if is_wording(text)), "").strip(f" :*{UNKNOWN}")
        return label if len(label) <= MAX_LABEL_CHARS else " ".join(label[:MAX_LABEL_CHARS].split()[:-1])

    def _label_beside(self, at: int) -> str:
        """The label around it, the one for its id, or the only one in the nearest element that has any."""
        if (own_id := self._raw(at, "id")) and own_id in self._labels_by_id:
            return self._text(self._labels_by_id[own_id])
        for outer in list(self._above(at))[:4]:
            if self._kinds[outer] == "label":
                strong = (each for each in self._below(outer) if self._names[each] in ("strong", "b"))
                return self._attribute(outer, "label") or self._text(next(strong, outer))
            if labels := [each for each in self._below(outer) if self._kinds[each] == "label"]:
                return self._text(labels[0]) if len(labels) == 1 else ""
        return ""

    @cached_property
    def _labels_by_id(self) -> dict[str, int]:
        labels = (at for at, kind in enumerate(self._kinds) if kind == "label")
        return {self._raw(at, "for") or self._raw(at, "htmlFor"): at for at in labels}

    def _tooltip(self, at: int) -> str:
        outers = [each for each in list(self._above(at))[:2] if self._names[each].startswith("tooltip")]
        tips = (each for outer in outers for each in self._below(outer))
        return next(
            (self._text(each) for each in tips if self._names[each] in ("tooltip", "tooltipcontent")), ""
        )

    def _group(self, at: int, kind: Kind) -> str:
        for outer in self._above(at):
            if kind == "option" and self._kinds[outer] == "list":
                return self._label(outer, "list")
            if self._names[outer] == "td" and kind in ("button", "link"):
                return self._column(outer)
        line = self._all[at].line
        headings = (each for each in range(at - 1, -1, -1) if self._kinds[each] == "heading")
        heading = next((each for each in headings if self._all[each].line > line - 60), None)
        return "" if heading is None or UNKNOWN in (text := self._label(heading, "heading")) else text

    def _column(self, cell: int) -> str:
        table = next((each for each in self._above(cell) if self._names[each] == "table"), cell)
        heads = [each for each in self._below(table) if self._names[each] == "th"]
        place = sum(self._names[each] == "td" for each in range(self._all[cell].parent, cell))
        return self._label(heads[place], "label") if place < len(heads) else ""

    def _is_overlay(self, at: int) -> bool:
        classes = self._raw(at, "class").split()
        return bool(DIALOG.search(self._names[at]) or MENU.search(self._names[at]) or "modal" in classes)

    def _is_trigger(self, at: int) -> bool:
        return self._names[at].endswith("trigger") or self._all[at].slot == "trigger"

    def _opener(self, holder: int) -> str:
        around = max(self._all[holder].parent, 0)
        triggers = (each for each in self._below(around) if each < holder and self._is_trigger(each))
        return next((self._label(each, "button") for each in triggers), "")

    def _is_in_form(self, at: int) -> bool:
        return self._all[at].name == "button" and any(self._names[each] == "form" for each in self._above(at))

    def _icon(self, at: int) -> str:
        element = self._all[at]
        is_icon = element.slot == "icon" or (element.parent >= 0 and self._names[element.parent] == "icon")
        if element.name[:1].isupper() and (is_icon or re.search(r".Icon$|^Icon.", element.name)):
            return in_words(element.name.replace("Icon", ""))
        return in_words(
            "".join(re.findall(r"\b(?:fa|bi|ic|icon)-(?!solid|fw)([\w-]+)", self._raw(at, "class"))[:1])
        )

    def _read_text(self, at: int) -> str:
        element = self._all[at]
        if element.name in ("Trans", "FormattedMessage") and not element.content:
            given = self._attribute(at, "defaults") or self._attribute(at, "defaultMessage")
            return re.sub(r"</?\w+/?>", "", given) or self._words.of_key(
                self._raw(at, "i18nKey") or self._raw(at, "id")
            )
        if re.search("svg|icon$|^select$|^textarea$|content$", self._names[at]):
            return ""
        parts = (
            self._text(int(piece[1])) if piece[0] == "child" else self._words.of_piece(piece)
            for piece in element.content[:40]
            if piece[0] != "child" or int(piece[1]) < len(self._all)
        )
        return tidy("".join(parts))

    def _attribute(self, at: int, name: str) -> str:
        return self._words.of_pieces(self._all[at].attributes.get(name, ()))

    def _raw(self, at: int, name: str) -> str:
        return "".join(value for _, value in self._all[at].attributes.get(name, ()))

    def _above(self, at: int) -> Iterator[int]:
        while (at := self._all[at].parent) >= 0:
            yield at

    def _below(self, at: int) -> Iterator[int]:
        for each in range(at + 1, len(self._all)):
            if self._all[each].parent < at:
                return
            yield each
