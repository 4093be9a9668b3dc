"""What a template or a component offers a person: buttons, links, choices, fields and texts."""

import re
from functools import cache, cached_property, lru_cache

from reviews.engine.checklist.control import Control, Kind
from reviews.engine.checklist.element_tree import ElementTree
from reviews.engine.checklist.phrases import in_words
from reviews.engine.checklist.screen_words import UNKNOWN, ScreenWords, is_wording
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
TIPS = ("aria-label", "title", "tooltip", "data-tooltip")
# How a label names a field that the form draws itself.
BOUND_FIELD = re.compile(r"(\w+)\.(?:id_for_label|auto_id|id\b)|^id_(\w+)")
DIALOG = re.compile(r"(?:dialog|modal|sheet|drawer)(?:content)?$|confirm")
MENU = re.compile(r"(?:menu|menusub|popover)content$")
INLINE = re.compile(r"a|b|i|em|strong|span|code|small|trans|link|formattedmessage")
MAX_LABEL_CHARS = 60


@lru_cache(maxsize=1024)
def _kind_by_name(name: str) -> Kind | None:
    return next((kind for kind, pattern in KINDS if re.search(f"(?:{pattern})$", name)), None)


class ControlReader(ElementTree):
    def __init__(self, elements: list[Element], words: ScreenWords, is_dialog: bool = False) -> None:
        super().__init__(elements, words)
        self._is_dialog = is_dialog
        self.label = cache(self._read_label)
        self._kinds = [self._kind(at) for at in range(len(self.all))]
        # A text that holds blocks is only their frame.
        for at, kind in enumerate(self._kinds):
            if kind and not INLINE.fullmatch(self.names[at]):
                for outer in self.above(at):
                    self._kinds[outer] = None if self._kinds[outer] == "text" else self._kinds[outer]

    def controls(self) -> list[Control]:
        return [
            control for at, kind in enumerate(self._kinds) if kind and (control := self._control(at, kind))
        ]

    def _kind(self, at: int) -> Kind | None:
        element, name = self.all[at], self.names[at]
        if name == "input" and (given := self.raw(at, "type")) in INPUTS:
            return INPUTS[given]
        if any(self.names[each] in ("title", "pre") for each in (at, *self.above(at))):
            return None
        kind = _kind_by_name(name)
        is_own_text = any(kind == "text" and is_wording(value) for kind, value in element.content)
        if not kind and ("onClick" in element.attributes or "click" in "".join(element.attributes)):
            return "button" if self.text(at) and len(self.text(at)) < MAX_LABEL_CHARS else None
        return kind or ("text" if is_own_text or name in ("trans", "formattedmessage") else None)

    def _control(self, at: int, kind: Kind) -> Control | None:
        element, above = self.all[at], list(self.above(at))
        outer = {self._kinds[each] for each in above if not DIALOG.search(self.names[each])}
        is_inside = outer & {"button", "link", "option"} or (kind == "text" and outer - {None})
        if is_inside and kind in ("button", "link", "text"):
            return None
        label, is_unseen = self.label(at, kind)
        if kind in ("label", "heading", "text") and not label:
            return None
        holder = next((each for each in above if self._is_overlay(each)), None)
        is_trigger = any(self._is_trigger(each) for each in (at, *above[:2]))
        is_link = "href" in element.attributes or any(self._kinds[each] == "link" for each in self.below(at))
        return Control(
            "link" if kind == "button" and is_link and self.raw(at, "href") != "#" else kind,
            label,
            element.line,
            element.last_line,
            self._group(at, kind),
            next((name for each in self.below(at) if (name := self._icon(each))), ""),
            self._field_name(at),
            self._opener(holder) if holder is not None and not is_trigger else "",
            not is_trigger and (self._is_dialog if holder is None else not self._is_menu(holder)),
            kind == "button" and self.submits(at),
            any(re.search(r"^td$|cell$|datacolumn$", self.names[each]) for each in above),
            "confirm"
            in " ".join([*element.attributes, self.raw(at, "onclick"), self.raw(at, "onClick")]).lower()
            or any("confirm" in self.names[each] for each in self.below(at)),
            is_unseen,
            next((self.all[each].line for each in above if self.names[each] == "form"), 0),
        )

    def submits(self, at: int) -> bool:
        is_in_form = self.all[at].name == "button" and "form" in (self.names[each] for each in self.above(at))
        return (self.raw(at, "type") or "submit" * is_in_form) == "submit"

    def _field_name(self, at: int) -> str:
        if bound := BOUND_FIELD.search(self.raw(at, "for")):
            return bound[1] or bound[2]
        return next(filter(None, (self.raw(each, "name") for each in [at, *self.above(at)][:6])), "")

    def _read_label(self, at: int, kind: Kind) -> tuple[str, bool]:
        """And whether the eye misses it."""
        if kind in ("heading", "text", "label"):
            text = self.text(at) or self.attribute(at, "label")
            text = text.strip(f" :*{UNKNOWN}" if kind == "label" else " :*")
            return text if is_wording(text) else "", self.is_unseen(at)
        is_pressed = kind in ("button", "link")
        # The title of a button that holds a dialog is the dialog's.
        holds_dialog = kind == "button" and any(map(self._is_overlay, self.below(at)))
        holders = (at, *(each for each in self.below(at) if self.all[each].slot == "render"))
        seen = (
            "" if holds_dialog or kind in ("list", "field") else self.text(at),
            *(self.attribute(each, name) for each in holders for name in ("label", "text")),
            self.attribute(at, "value") if kind == "button" and self.names[at] == "input" else "",
            "" if is_pressed else self._label_beside(at),
            self.attribute(at, "placeholder"),
        )
        unseen = (
            *(
                self.attribute(e, name)
                for e in holders
                for name in TIPS
                if name != "title" or not holds_dialog
            ),
            *(self.text(each) for each in self.below(at) if self.is_unseen(each)),
            self._tooltip(at) if is_pressed else "",
        )
        label = next(filter(is_wording, (*seen, *unseen)), "").strip(" :*").lstrip(f" {UNKNOWN}")
        label = label.removesuffix(f" {UNKNOWN}")
        label = "" if UNKNOWN in label[:-1] else label  # such as "Delete … of …"
        cut = label if len(label) <= MAX_LABEL_CHARS else " ".join(label[:MAX_LABEL_CHARS].split()[:-1])
        return cut, bool(label) and not any(map(is_wording, seen))

    def _label_beside(self, at: int) -> str:
        """The label around it, the one for its id, or the only one in the nearest element that has any."""
        if (own_id := self.raw(at, "id")) and own_id in self._labels_by_id:
            return self.text(self._labels_by_id[own_id])
        for outer in list(self.above(at))[:4]:
            if self._kinds[outer] == "label":
                strong = (each for each in self.below(outer) if self.names[each] in ("strong", "b"))
                return self.attribute(outer, "label") or self.text(next(strong, outer))
            if labels := [each for each in self.below(outer) if self._kinds[each] == "label"]:
                return self.text(labels[0]) if len(labels) == 1 else ""
        return ""

    @cached_property
    def _labels_by_id(self) -> dict[str, int]:
        labels = (at for at, kind in enumerate(self._kinds) if kind == "label")
        return {self.raw(at, "for") or self.raw(at, "htmlFor"): at for at in labels}

    def _tooltip(self, at: int) -> str:
        outers = [each for each in list(self.above(at))[:2] if self.names[each].startswith("tooltip")]
        tips = (each for outer in outers for each in self.below(outer))
        return next(
            (self.text(each) for each in tips if self.names[each] in ("tooltip", "tooltipcontent")), ""
        )

    def _group(self, at: int, kind: Kind) -> str:
        for outer in self.above(at):
            if kind == "option" and self._kinds[outer] == "list":
                return self.label(outer, "list")[0]
            if self.names[outer] == "td" and kind in ("button", "link"):
                return self._column(outer)
        line = self.all[at].line
        headings = (each for each in range(at - 1, -1, -1) if self._kinds[each] == "heading")
        headings = (each for each in headings if not self.is_unseen(each))
        heading = next((each for each in headings if self.all[each].line > line - 60), None)
        return "" if heading is None or UNKNOWN in (text := self.label(heading, "heading")[0]) else text

    def _column(self, cell: int) -> str:
        table = next((each for each in self.above(cell) if self.names[each] == "table"), cell)
        heads = [each for each in self.below(table) if self.names[each] == "th"]
        place = sum(self.names[each] == "td" for each in range(self.all[cell].parent, cell))
        return self.label(heads[place], "label")[0] if place < len(heads) else ""

    def _is_overlay(self, at: int) -> bool:
        return bool(
            DIALOG.search(self.names[at]) or "modal" in self.raw(at, "class").split()
        ) or self._is_menu(at)

    def _is_menu(self, at: int) -> bool:
        return bool(MENU.search(self.names[at])) or "dropdown-menu" in self.raw(at, "class")

    def _is_trigger(self, at: int) -> bool:
        is_toggle = "dropdown-toggle" in self.raw(at, "class")
        return is_toggle or self.names[at].endswith("trigger") or self.all[at].slot == "trigger"

    def _opener(self, holder: int) -> str:
        around = max(self.all[holder].parent, 0)
        triggers = (each for each in self.below(around) if each < holder and self._is_trigger(each))
        return next((self.label(each, "button")[0] for each in triggers), "")

    def _icon(self, at: int) -> str:
        element = self.all[at]
        is_icon = element.slot == "icon" or (element.parent >= 0 and self.names[element.parent] == "icon")
        if element.name[:1].isupper() and (is_icon or re.search(r".Icon$|^Icon.", element.name)):
            return in_words(element.name.replace("Icon", ""))
        return in_words(
            "".join(re.findall(r"\b(?:fa|bi|ic|icon)-(?!solid|fw)([\w-]+)", self.raw(at, "class"))[:1])
        )
