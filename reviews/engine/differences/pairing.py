"""Finds each capture's partner in another run."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from reviews.engine.differences.alignment import matches
from reviews.engine.differences.captured import Capture, Captured, TestName
from reviews.engine.differences.places import address_of
from reviews.engine.differences.varying import masked, without_numbers

ROUTE_LIST: TestName = ("", ())  # stands for the test of a route that none visits


def by_test(captured: Captured) -> dict[TestName, list[Capture]]:
    tests: dict[TestName, list[Capture]] = {}
    for capture in captured.captures:
        if capture.kind in ("response", "page", "mail"):
            tests.setdefault(ROUTE_LIST if capture.is_unvisited else capture.test_name, []).append(capture)
    if tries := tests.get(ROUTE_LIST):
        # A side may have run in several parts.
        tests[ROUTE_LIST] = list({_by_request(each): each for each in tries}.values())
    return tests


def partners(old: Sequence[Capture], new: Sequence[Capture]) -> dict[int, int]:
    """Of one test: for a position in `old`, the one in `new`.

    What is left after lining them up may have come in another order, as a browser's requests do.
    """
    found = dict(matches([_by_request(each) for each in old], [_by_request(each) for each in new]))
    likenesses: tuple[Callable[[Capture], Hashable], ...] = (_by_request, _by_address, _by_route)
    for likeness in likenesses if len(found) < min(len(old), len(new)) else ():
        taken = set(found.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, capture in enumerate(new):
            if at not in taken:
                free[likeness(capture)].append(at)
        for at, capture in enumerate(old):
            if at not in found and (waiting := free.get(likeness(capture))):
                found[at] = waiting.popleft()
    return found


def _by_request(capture: Capture) -> Hashable:
    if capture.is_unvisited:
        return capture.method, capture.route, capture.url, capture.visitor
    texts = map(masked, (capture.url, capture.action, capture.subject))
    return capture.kind, capture.method, capture.visitor, *texts


def _by_address(capture: Capture) -> Hashable:
    texts = (without_numbers(masked(text)) for text in (capture.action, capture.subject))
    return capture.kind, capture.method, capture.visitor, address_of(capture.url), *texts


def _by_route(capture: Capture) -> Hashable:
    if capture.kind == "response":
        return capture.method, capture.visitor, capture.route or address_of(capture.url)
    return capture.kind, without_numbers(masked(capture.action))
