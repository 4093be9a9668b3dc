"""One thing that a screen offers or says."""

from typing import Literal, NamedTuple

Kind = Literal["button", "link", "option", "toggle", "list", "field", "heading", "label", "text"]


class Control(NamedTuple):
    kind: Kind
    label: str  # empty if it has no words
    line: int
    last_line: int
    group: str = ""  # the label of its list, the heading above it, or the column that it stands in
    icon: str = ""
    name: str = ""  # of its field in the form
    opener: str = ""  # the label of the button that opens its menu or dialog
    in_dialog: bool = False
    submits: bool = False
    in_row: bool = False
    confirms: bool = False  # it asks before it acts
    is_unseen: bool = False  # its label is only a tooltip, or for screen readers
    form: int = 0  # the line on which its form starts
