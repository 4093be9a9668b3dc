"""What a change says that it is about, to choose among places that the code leaves equal."""

import re
from collections.abc import Callable
from functools import cache

from reviews.engine.checklist.places.addresses import singular, typed_address, words_of
from reviews.engine.languages.routing.route import Route

IDLE = {
    *("the", "and", "for", "with", "when", "from", "into", "not", "that", "this", "now", "are", "only"),
    *("fix", "add", "feat", "chore", "use", "new", "make", "show", "support", "allow", "update", "remove"),
    *("change", "all", "page", "view", "app", "src", "web", "component", "template", "index", "lib"),
    *("package", "html", "tsx", "route"),
}
# Pages that few people see, or that show little.
ODD = (
    r"(?i)admin|log-?(?:in|out)|sign|auth|embed|print|not-?found|40\d|50\d"
    r"|error|setup|verify|reset|<path>|test"
)
SIDE_APP = r"(?:^|/)(?:[\w-]*docs?|examples?|preview|storybook|landing|marketing|website|demo)/"


def stems(text: str) -> set[str]:
    return {singular(word) for word in words_of(text) if len(word) > 2} - IDLE


def is_in_side_app(route: Route) -> bool:
    return re.search(SIDE_APP, re.split(r"\b(?:app|routes|pages)/", route.file)[0]) is not None


class Topic:
    def __init__(self, title: str, linked: Callable[[], set[Route]]) -> None:
        """`linked` gives the routes whose addresses the changed lines hold."""
        self._linked = cache(linked)
        self._words = stems(title[:300])

    def matches(self, text: str) -> int:
        return len(self._words & stems(text)) if self._words else 0

    def oddness(self, route: Route) -> tuple[int, ...]:
        """The lowest is the most ordinary page."""
        address = typed_address(route.path)
        is_odd = re.search(ODD, address) is not None or route.method not in ("", "GET")
        fit = self.matches(address) + (route in self._linked())
        return is_in_side_app(route), -fit, is_odd, address.count("<"), len(address)
