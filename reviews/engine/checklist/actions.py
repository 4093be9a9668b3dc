"""What people do in any product, and what must then hold."""

import re
from typing import NamedTuple


class Action(NamedTuple):
    verb: str
    forms: str  # the words that name it, on a button or in a title
    outcome: str
    after: str = ""  # how to see the result
    before: str = ""  # what to prepare


ACTIONS = (
    Action(
        "delete",
        r"delet(?:e|es|ing|ion)|remov(?:e|ing)|trash|destroy",
        "It is gone, also after the reload, and the others are still there.",
        "Reload the page.",
    ),
    Action(
        "reset",
        r"reset(?:ting)?(?! (?:\w+ )?password)|revert",
        "The values are back to their defaults, also after the reload.",
        "Reload the page.",
        before="Change a few values, and save.",
    ),
    Action(
        "download",
        r"download(?:s|ing)?|export(?:s|ing)?",
        "A file arrives and opens, and it contains the same data as the page.",
        "Open the file.",
    ),
    Action(
        "upload",
        r"upload(?:s|ing)?|import(?:s|ing)?",
        "What the file holds now shows in the app.",
        "Choose a small file, finish, and reload.",
    ),
    Action(
        "copy",
        r"duplicat(?:e|ing)|clon(?:e|ing)|copy(?:ing)?(?! (?:\w+ )?(?:link|url|to|code|id|key|token))",
        "The copy has the same values as the original.",
        "Open or paste the copy.",
    ),
    Action("copy", r"copy|clipboard", "What you copied is pasted, whole.", "Paste into a text field."),
    Action(
        "edit",
        r"edit(?:s|ing)?|renam(?:e|ing)|pencil",
        "The form opens filled with the current values, and your change is saved.",
        "Change a value, save, and open it again.",
    ),
    Action(
        "sort",
        r"sort(?:s|ed|ing)?|order(?:ing)? by",
        "The order of the list follows your choice.",
        before="Have at least three entries that differ.",
    ),
    Action(
        "search",
        r"search(?:es|ing)?",
        "Only matching entries are listed, and none for the second search.",
        "Search for an entry that exists, then for one that does not.",
    ),
    Action("filter", r"filter(?:s|ed|ing)?", "Only matching entries are listed."),
    Action("clear", r"clear", "What you had set is cleared.", before="Set a few values first."),
    Action("archive", r"archiv(?:e|ing)", "It has left the list, and shows as archived.", "Reload the page."),
    Action(
        "send",
        r"(?:re)?send(?:ing)?|invit(?:e|ing)",
        "One message arrives, and its links work.",
        "Look in that inbox.",
        before="Use an address whose mail you can read.",
    ),
    Action(
        "add",
        r"add(?! to)|create|new|plus",
        "What you added is listed, also after the reload.",
        "Fill in what it asks for, save, and reload.",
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
