"""An item of the checklist, before it gets its key and its number."""

from typing import NamedTuple

from reviews.engine.checklist.place import Place
from reviews.engine.schema import CodeRef, Priority, TestType

AUTHOR = "the author"


class ManualCheck(NamedTuple):
    """Something for a tester to try. Files and symbols stand only in `why`."""

    scenario: str
    steps: list[str]
    expected: str
    data: str = ""
    type: TestType = "manual"
    place: Place | None = None
    who: str = ""  # if not the place's own
    why: str = ""


class Suggestion(NamedTuple):
    """A check that no risk carries."""

    identity: tuple[str, ...]  # the same in every push
    check: ManualCheck
    priority: Priority
    lines: list[CodeRef]  # the changed lines that it tries
    topic: str = ""  # its own words, by which it is matched with the title
    signals: tuple[str, ...] = ()
