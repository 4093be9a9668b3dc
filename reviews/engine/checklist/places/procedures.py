"""tRPC: a client calls a procedure by the keys that lead to it through the routers, and imports nothing."""

import re
from collections.abc import Callable
from itertools import takewhile

from reviews.engine.checklist.places.members import keys_at
from reviews.engine.checklist.places.source import Source, Span, Spot, is_shipped
from reviews.engine.index.symbols.changed import importers_through_indexes

ROUTER = r"(?:=|default)\s*(?:\w+\.)?(?:router|create\w*Router|mergeRouters)\(|satisfies TRPCRouterRecord"
CLIENTS = ("@trpc/client", "@trpc/react-query", "@trpc/next", "@trpc/tanstack-react-query")
CALL = r"(?:use\w*(?:Query|Mutation)|mutate|query|\w*[qQ]ueryOptions|mutationOptions|fetch)\b"
PROCEDURE = r"[pP]rocedure\b"
MAX_DEPTH = 5
CALLED = "()"  # the word of a spot that sends a request


def procedure_callers(
    source: Source, spot: Spot, span: Span, users: Callable[[str, str], list[Spot]]
) -> list[Spot] | None:
    """None unless the line stands in a router."""
    if not _is_router(source, spot.path, span) or not source.graph.users_of("@trpc/server"):
        return None
    keys = _keys(source, spot, span)
    if not keys:
        return []
    inner, holder = spot, span
    for _ in range(MAX_DEPTH):
        above = ((user, source.span_at(user)) for user in users(inner.path, holder.name))
        parent = next(((user, at) for user, at in above if at and _is_router(source, user.path, at)), None)
        if not parent:
            break
        inner, holder = parent
        keys = _keys(source, inner, holder) + keys
    clients = {path for package in CLIENTS for path in source.graph.users_of(package)}
    among = {user for client in clients for user in importers_through_indexes(source.modules, client)}
    pattern = r"\.\s*" + r"\s*\.\s*".join(map(re.escape, keys)) + rf"\s*(?:\.\s*{CALL}|\()"
    spots = source.search(f".{keys[-1]}", pattern, filter(is_shipped, among), spot.path)
    spots = spots or source.search(f".{keys[-1]}", pattern, source.markup, spot.path)
    is_write = re.compile("[mM]utat").search
    return [each._replace(word=CALLED) if is_write(source.line(each)) else each for each in spots]


def _is_router(source: Source, path: str, span: Span) -> bool:
    ends = source.between(path, span.first, span.first) + source.between(path, span.last, span.last)
    return re.search(ROUTER, ends) is not None


def _keys(source: Source, spot: Spot, span: Span) -> list[str]:
    """Without those of the objects inside the procedure."""
    if span.first == span.last:
        inline = re.search(rf"(\w+): {re.escape(spot.word)}\b", source.line(spot)) if spot.word else None
        return [inline[1]] if inline else [spot.word] * bool(spot.word)
    openers = [number for number in source.outward(spot) if number > span.first][::-1]
    keys = list(takewhile(bool, keys_at(source, spot, span)))
    for depth, number in enumerate(openers):
        if re.search(PROCEDURE, source.between(spot.path, number, number)):
            return keys[: depth + 1]
    return keys
