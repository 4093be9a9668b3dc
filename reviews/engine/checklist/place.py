"""Where a tester meets some code."""

from typing import NamedTuple

CREATES = r"/(?:new|add|create)(?:[_-]\w+)?/?$"  # the address of an empty form


class Place(NamedTuple):
    address: str  # as people type it, a parameter as a word in angle brackets: /checks/<check>/details/
    method: str = ""  # of an endpoint that is called and not opened; empty for a page
    name: str = ""  # in the words on the screen, such as a link's or a heading's: "Tags"
    who: str = ""  # who gets in, if the source says: "a signed-in user", "an admin", "anyone"
    way: tuple[str, ...] = ()  # the steps from the opened page to the code, such as 'Press "New tag"'
