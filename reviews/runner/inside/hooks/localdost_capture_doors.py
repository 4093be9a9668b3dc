"""Sends a test's requests as other visitors, and asks for the routes that no test may visit."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import collections
import re
from time import monotonic
from typing import Any, Iterable, Mapping
from urllib.parse import quote

from localdost_capture_assets import capture_assets
from localdost_capture_exchanges import Answer, Exchange, Request, note_error
from localdost_capture_undo import undo
from localdost_captures import FOLDER, SETTINGS, gap
from localdost_traces import CHANGED, append, recorder

# The tests of a class or file mostly repeat one request. However a run is split among processes, the first
# of them in the run are also among the first in their process, so they pair up across the sides.
MAX_TESTS_FOR_A_ROUTE = 2
MAX_ROUTES, MAX_SECONDS = 600, 30
LOG_OUT = re.compile(r"(?i)(log|sign)[-_]?(out|off)")
# Changes to these open no door.
INERT = re.compile(
    r"(^|/)(tests?|tests_\w+|docs?|migrations|\.github)/|(^|/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$"
    r"|\.(md|rst|po|mo|s?css|less|[cm]?[jt]sx?|map|svg|png|jpe?g|gif|ico|webp|woff2?|ttf)$"
)
BEARING = {path for path in CHANGED if not INERT.search(path)}
SAMPLES = ("1", "a", "00000000-0000-4000-8000-000000000001", "2020", "01", "json", "2020-01-01", "a-a")
tried: collections.defaultdict[Any, set[Any]] = collections.defaultdict(set)
may_try_routes = [bool(SETTINGS.get("tries_routes") and BEARING)]


async def try_doors(request: Request) -> None:
    if not (request.is_signed_in and request.can_undo(request.method)):
        return
    file, names = owner = recorder.set_up_owner or recorder.owner
    tests = tried[file, names[:-1], request.method, request.route or request.url.partition("?")[0]]
    if owner not in tests and len(tests) < MAX_TESTS_FOR_A_ROUTE:
        tests.add(owner)
        for visitor in ("signed_out", "other_user"):
            with undo.everything(request, f"{owner} {visitor}", request.method):
                credentials = request.credentials(visitor)
                if credentials is not None:
                    fields = {"method": request.method, "route": request.route, "is_signed_in": True}
                    await _send(request, credentials, "", **fields, visitor=visitor)


async def try_routes(request: Request) -> None:
    routes = request.routes() if may_try_routes[0] and request.can_undo("GET") else None
    if routes is None:
        return
    may_try_routes[0] = False
    if not append(f"{FOLDER}/routes-tried", b"", is_new=True):  # another process has
        return
    routes = [route for route in dict(routes[::-1]).items() if not LOG_OUT.search(route[0])][::-1]
    if unfilled := [pattern for pattern, url in routes if not url]:
        gap(f"No address was found for {len(unfilled)} of the routes, such as {unfilled[0]}.")
    routes, deadline = [route for route in routes if route[1]], monotonic() + MAX_SECONDS
    for visitor, who in (("signed_out", "signed_out"), ("other_user", "new_user")):
        with undo.everything(request, who):
            credentials = request.credentials(who)
            for number, (pattern, url) in enumerate(routes if credentials is not None else ()):
                if number == MAX_ROUTES or monotonic() > deadline:
                    gap(f"Only {number} of {len(routes)} routes were tried.")
                    break
                with undo.everything(request, pattern):
                    fields = {"test": "", "names": (), "method": "GET", "route": pattern}
                    answer = await _send(
                        request, credentials, url, **fields, visitor=visitor, is_unvisited=True
                    )
                    await capture_assets(request, url, answer)


async def _send(request: Request, credentials: Any, url: str, **fields: Any) -> Answer:
    exchange = Exchange(url=url or request.url, **fields)
    try:
        answer = await request.send(credentials, url)
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # noqa: BLE001 - a view may exit, or a test's stand-in may call `fail`
        note_error(error)
        answer = Answer(500)
    finally:
        exchange.stop()
    if undo.was_cut_short:
        gap(f"{fields['method']} {fields['route']} was stopped before a write that could not be undone.")
    else:
        exchange.write(answer)
    return answer


def sample(name: str, regex: str, seen: Mapping[str, Any], more: Iterable[str] = ()) -> str | None:
    """A value for a route's parameter: that of the test's own request, or else a plain one."""
    values = [*([str(seen[name])] if name in seen else ()), *more, *SAMPLES, *re.findall(r"\w+", regex)]
    return next((quote(value) for value in values if re.fullmatch(regex, value)), None)
