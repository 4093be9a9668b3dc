"""An item's or a difference's place, as a link into the site where the change can be tried."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from reviews.render.markdown import Formatter

ADDRESS = re.compile(r"(?:([A-Z]+) )?(/.*)", re.DOTALL)
# A parameter as any router or a difference spells it, a masked secret, or words after the address.
UNFILLED = re.compile(r"[<…{\[(*\s\\]|(?<=/)[:$]")


class PlaceLink(NamedTuple):
    """`before + linked + after` is the place."""

    before: str
    linked: str = ""
    after: str = ""
    url: str = ""


def place_link(where: str, site: str) -> PlaceLink:
    """An address with a parameter links to what stands before it. Only what a browser can open is linked."""
    if not site or not (found := ADDRESS.fullmatch(where)) or found[1] not in (None, "GET"):
        return PlaceLink(where)
    linked = address = found[2]
    if gap := UNFILLED.search(address):
        path, has_query, _ = address[: gap.start()].partition("?")
        linked = path if has_query else path[: path.rfind("/") + 1]
    is_part_of_endpoint = found[1] and gap
    if is_part_of_endpoint or ".." in re.split(r"[/?#]", unquote(linked)):
        return PlaceLink(where)
    url = site + quote(linked, safe="/?=&#%+,:@", errors="replace")
    return PlaceLink(where[: found.start(2)], linked, address[len(linked) :], url)


def place_markdown(where: str, fmt: Formatter) -> str:
    if not ADDRESS.fullmatch(where):
        return fmt.plain(where)
    before, linked, after, url = place_link(where, fmt.site)
    # An address that had to be cut or masked is no longer the one to open.
    if not url or not fmt.keeps(where):
        return fmt.code(where)
    return f"[{fmt.code(before + linked)}]({url}){fmt.code(after)}"
