"""Names a capture's address for a tester, and tells how its test got there."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from reviews.engine.differences.captured import Capture
from reviews.engine.differences.varying import GAP, masked, shown, undated
from reviews.engine.index.routes.match import PARAMETER_SPELLINGS

MAX_STEPS = 6
MAX_LENGTH = 120


def address_of(url: str) -> str:
    """Without its query and its ids."""
    return re.sub(r"(?<=/)\d+(?=/|$)", GAP, masked(re.split("[?#]", url[:2000])[0])) or "/"


@lru_cache(maxsize=4096)
def _path(route: str, url: str) -> str:
    path = re.sub(PARAMETER_SPELLINGS, GAP, route[:1000].replace("/?", "/").rstrip("$"))
    path = "/" + re.sub(r"[\^\\]", "", path.replace("\\Z", "")).lstrip("/")
    # A route that takes any address names no page.
    return shown(path if re.search(r"\w", path) else address_of(url), MAX_LENGTH)


def is_html(capture: Capture) -> bool:
    return capture.kind == "page" or "html" in capture.content_type.partition(";")[0]


def place_of(capture: Capture) -> str:
    if capture.kind == "mail":
        return f"The mail “{shown(undated(masked(' '.join(capture.subject.split()))), MAX_LENGTH)}”"
    path = _path(capture.route, capture.url)
    is_page = capture.method in ("", "GET") and (is_html(capture) or 300 <= capture.status < 400)
    return path if is_page else f"{shown(capture.method, 10) or 'GET'} {path}"


def steps_to(capture: Capture, earlier: Sequence[Capture]) -> list[str]:
    if capture.visitor != "test":
        who = "Sign out" if capture.visitor == "signed_out" else "Sign in as another user"
        return [who, _step(capture)]
    own = [each for each in earlier if each.visitor == "test" and each.kind in ("response", "page")]
    # What a browser fetched follows from what was done in it.
    if capture.kind == "page" or any(each.kind == "page" for each in own):
        own = [each for each in own if each.kind == "page"]
    taken, is_signed_in = [], False
    for each in [*own, capture]:
        if each.is_signed_in and not is_signed_in:
            taken.append("Sign in")
        is_signed_in = each.is_signed_in
        taken.append(_step(each))
    steps = [step for step, _ in groupby(taken)]
    return steps if len(steps) <= MAX_STEPS else [steps[0], GAP, *steps[2 - MAX_STEPS :]]


def _step(capture: Capture) -> str:
    if capture.kind == "mail":
        return f"Read the mail “{shown(masked(capture.subject), MAX_LENGTH)}”"
    if capture.action:
        return re.sub('"([^"]*)"', r"“\1”", shown(masked(capture.action), MAX_LENGTH))
    url = shown(masked(capture.url), MAX_LENGTH)
    return f"Open {url}" if capture.method in ("", "GET") else f"Send {shown(capture.method, 10)} {url}"
