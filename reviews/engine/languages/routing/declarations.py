"""What one file says of its routers. Names are as that file spells them."""

from typing import Literal, NamedTuple


class Declaration(NamedTuple):
    kind: Literal["router", "route", "mount", "cut"]
    router: str
    path: str | None  # a router's or a mount's prefix; None when it gives none
    name: str  # a route's name; a router's or a mount's namespace
    views: tuple[str, ...] = ()  # a route's view, then its middleware; a mount's layouts
    target: str = ""  # the router that is mounted
    line: int = 0  # of a route
    method: str = ""


def declare(router: str, prefix: str | None = None, name: str = "") -> Declaration:
    return Declaration("router", router, prefix, name)


def mount(
    router: str, target: str, prefix: str | None = None, layouts: tuple[str, ...] = (), name: str = ""
) -> Declaration:
    return Declaration("mount", router, prefix, name, layouts, target)


def serve(
    router: str, path: str, line: int, views: tuple[str, ...] = (), method: str = "", name: str = ""
) -> Declaration:
    return Declaration("route", router, path, name, views, "", line, method)


def cut(cause: str) -> Declaration:
    """A limit stopped the reader. The cause completes "Routes were not all read from FILE: ..."."""
    return Declaration("cut", "", None, cause)


def alias(name: str, router: str, namespace: str = "") -> list[Declaration]:
    """Lets other files mount a router under another name, such as that of the function that makes it."""
    return [declare(name, name=namespace), mount(name, router)]
