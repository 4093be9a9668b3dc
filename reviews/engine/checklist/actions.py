"""What people do in any product, and what must then hold."""

import re
from typing import NamedTuple


class Action(NamedTuple):
    verb: str
    forms: str  # the words that name it, on a button or in a title
    before: str  # what to prepare
    after: str  # how to see the result
    outcome: str


ACTIONS = (
    Action(
        "delete",
        r"delet(?:e|es|ing|ion)|remov(?:e|ing)|trash|destroy",
        "",
        "Reload the page.",
        "It is gone, also after the reload, and the others are still there.",
    ),
    Action(
        "reset",
        r"reset(?:ting)?(?! (?:\w+ )?password)|revert",
        "Change a few values, and save.",
        "Reload the page.",
        "The values are back to their defaults, also after the reload.",
    ),
    Action(
        "download",
        r"download(?:s|ing)?|export(?:s|ing)?",
        "",
        "Open the file.",
        "A file arrives and opens, and it contains the same data as the page.",
    ),
    Action(
        "upload",
        r"upload(?:s|ing)?|import(?:s|ing)?",
        "",
        "Choose a small file, finish, and reload.",
        "What the file holds now shows in the app.",
    ),
    Action(
        "copy",
        r"duplicat(?:e|ing)|clon(?:e|ing)|copy(?:ing)?(?! (?:\w+ )?(?:link|url|to|code|id|key|token))",
        "",
        "Open or paste the copy.",
        "The copy has the same values as the original.",
    ),
    Action("copy", r"copy|clipboard", "", "Paste into a text field.", "What you copied is pasted, whole."),
    Action(
        "edit",
        r"edit(?:s|ing)?|renam(?:e|ing)|pencil",
        "",
        "Change a value, save, and open it again.",
        "The form opens filled with the current values, and your change is saved.",
    ),
    Action(
        "sort",
        r"sort(?:s|ed|ing)?|order(?:ing)? by",
        "Have at least three entries that differ.",
        "",
        "The order of the list follows your choice.",
    ),
    Action(
        "search",
        r"search(?:es|ing)?",
        "",
        "Search for an entry that exists, then for one that does not.",
        "Only matching entries are listed, and none for the second search.",
    ),
    Action("filter", r"filter(?:s|ed|ing)?", "", "", "Only matching entries are listed."),
    Action("clear", r"clear", "Set a few values first.", "", "What you had set is cleared."),
    Action(
        "archive", r"archiv(?:e|ing)", "", "Reload the page.", "It has left the list, and shows as archived."
    ),
    Action(
        "send",
        r"(?:re)?send(?:ing)?|invit(?:e|ing)",
        "Use an address whose mail you can read.",
        "Look in that inbox.",
        "One message arrives, and its links work.",
    ),
    Action(
        "add",
        r"add(?! to)|create|new|plus",
        "",
        "Fill in what it asks for, save, and reload.",
        "What you added is listed, also after the reload.",
    ),
)
DISMISSES = re.compile(r"(?i)(?:cancel|close|no|back|dismiss|not now|never mind|previous|next)$")


def action_of(label: str) -> Action | None:
    """By the word that a label starts with."""
    return next((each for each in ACTIONS if re.match(rf"(?i)(?:{each.forms})\b", label)), None)


def action_in(text: str) -> Action | None:
    """The first that a title names. There, "add" says what the author did."""
    found = (action_of(text[word.start() :]) for word in re.finditer(r"\w+", text))
    return next((each for each in found if each and each.verb != "add"), None)
