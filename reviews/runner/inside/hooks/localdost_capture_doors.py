"""Sends a test's requests as other visitors, and asks for the routes that no test may visit."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import collections
import re
from time import monotonic
from typing import Any, Mapping
from urllib.parse import quote

from localdost_capture_assets import capture_assets
from localdost_capture_exchanges import Answer, Exchange, Request, note_error
from localdost_capture_undo import undo
from localdost_captures import FOLDER, SETTINGS, gap, keep_body, write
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
reached: dict[str, str] = {}  # by pattern, an address of each route that the change can bear on
stems: set[str] = set()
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
    """Once in a run, before the first request that is fit for it."""
    routes = request.routes() if may_try_routes[0] and request.can_undo("GET") else None
    if routes is None:
        return
    may_try_routes[0] = False
    for route in routes:
        if route.is_reached and not LOG_OUT.search(route.pattern):
            reached.setdefault(route.pattern, route.url)
    if _is_first_to_try(""):
        for route in routes:
            write("route", test="", names=(), route=route.pattern)
        if unfilled := [pattern for pattern, url in reached.items() if not url]:
            gap(f"No address was found for {len(unfilled)} of the routes, such as {unfilled[0]}.")
        await _try(request, {pattern: url for pattern, url in reached.items() if url})


async def try_neighbours(request: Request, answer: Answer) -> None:
    """A sample mostly names nothing. A test's real /notes/<id>/ also serves for /notes/<id>/edit/."""
    stem, tail = _split(request.route)
    path = request.url.partition("?")[0]
    is_real = 200 <= answer.status < 300 and request.method != "DELETE" and path.endswith(tail)
    if not (reached and stem and is_real) or stem in stems or not request.can_undo("GET"):
        return
    stems.add(stem)
    start = path[: len(path) - len(tail)]
    ends = {pattern: _split(pattern)[1] for pattern in reached if _split(pattern)[0] == stem}
    urls = {pattern: start + end for pattern, end in ends.items() if reached[pattern].endswith(end)}
    if urls and _is_first_to_try(stem):
        await _try(request, {pattern: url for pattern, url in urls.items() if url != reached[pattern]})


def _split(pattern: str) -> tuple[str, str]:
    """After its last parameter."""
    end = max(pattern.rfind(">"), pattern.rfind("}")) + 1
    return pattern[:end], pattern[end:]


def _is_first_to_try(stem: str) -> bool:
    """Of all the run's processes."""
    return bool(append(f"{FOLDER}/tried-{keep_body(stem.encode())}", b"", is_new=True))


async def _try(request: Request, urls: dict[str, str]) -> None:
    deadline = monotonic() + MAX_SECONDS
    for visitor, who in (("signed_out", "signed_out"), ("other_user", "new_user")) if urls else ():
        with undo.everything(request, who):
            credentials = request.credentials(who)
            for number, (pattern, url) in enumerate(urls.items() if credentials is not None else ()):
                if number == MAX_ROUTES or monotonic() > deadline:
                    gap(f"Only {number} of {len(urls)} routes were tried.")
                    break
                fields = {"test": "", "names": (), "method": "GET", "route": pattern, "is_unvisited": True}
                with undo.everything(request, pattern):
                    answer = await _send(request, credentials, url, **fields, visitor=visitor)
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


def sample(name: str, regex: str, seen: Mapping[str, Any]) -> str | None:
    """A value for a route's parameter: that of the test's own request, or else a plain one."""
    length = sum(map(int, re.findall(r"{(\d{1,3})", regex)))  # as of a hash or a key
    values = [*([str(seen[name])] if name in seen else ()), *SAMPLES, *re.findall(r"\w+", regex)]
    values += [letter * length for letter in "1aA"]
    return next((quote(value) for value in values if re.fullmatch(regex, value)), None)
