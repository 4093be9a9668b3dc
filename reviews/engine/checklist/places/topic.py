"""What a change says that it is about, to choose among places that the code leaves equal."""

import re

from reviews.engine.checklist.places.addresses import singular, typed_address, words_of
from reviews.engine.languages.routing.route import Route

IDLE = frozenset(
    "the and for with when from into not fix add feat chore page view app src web use new make show component "
    "template index support allow update remove change that this now are only all lib package html tsx route".split()
)
# Pages that few people see, or that show little.
ODD = r"(?i)admin|log-?(?:in|out)|sign|auth|embed|print|not-?found|40\d|50\d|error|setup|verify|reset|<path>|test"
SIDE_APP = r"(?:^|/)(?:docs?|examples?|preview|storybook|landing|marketing|website|demo)/"


def stems(text: str) -> set[str]:
    return {singular(word) for word in words_of(text) if len(word) > 2} - IDLE


def is_in_side_app(route: Route) -> bool:
    return re.search(SIDE_APP, re.split(r"\b(?:app|routes|pages)/", route.file)[0]) is not None


class Topic:
    def __init__(self, title: str) -> None:
        self._words = stems(title[:300])

    def matches(self, text: str) -> int:
        return len(self._words & stems(text)) if self._words else 0

    def oddness(self, route: Route) -> tuple[bool, int, bool, int, int]:
        """The lowest is the most ordinary page."""
        address = typed_address(route.path)
        is_odd = re.search(ODD, address) is not None or route.method not in ("", "GET")
        return is_in_side_app(route), -self.matches(address), is_odd, address.count("<"), len(address)
