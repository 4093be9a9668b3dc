"""Django's routes: which one a path takes, and which of them the change can bear on."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import functools
import re
import sys
import types
from typing import Any, Iterator

from localdost_capture_doors import BEARING, sample
from localdost_capture_exchanges import Route
from localdost_traces import in_checkout

GROUP = re.compile(r"\(\?P<(\w+)>")
MAX_WRAPPERS = 200


def resolve(path: str) -> tuple[str, dict[str, Any]]:
    from django import urls

    try:
        match = urls.resolve(path.encode("latin-1", "replace").decode(errors="replace"))
    except urls.Resolver404:
        return "", {}
    return readable(match.route), match.kwargs


def _groups(regex: str) -> Iterator[tuple[str, str, str]]:
    """Each outermost named group: its name, its own expression, and all its text."""
    place = 0
    while found := GROUP.search(regex, place):
        depth = 0
        for token in re.compile(r"\\.|\[(?:\\.|[^]])+\]|[()]|$").finditer(regex, found.start()):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                break
        place = token.end()
        yield found[1], regex[found.end() : token.start()], regex[found.start() : place]


@functools.lru_cache(maxsize=None)
def readable(route: str) -> str:
    for name, _, text in [*_groups(route)]:
        route = route.replace(text, f"<{name}>")
    return "/" + re.sub(r"\\(\W)", r"\1", re.sub(r"^\^|(?<=/)\^|(?<=/)\?|\$$|\\Z$", "", route))


def is_replaced() -> bool:
    """Whether the running test has a URLconf of its own."""
    from django.conf import settings

    original = vars(settings)["_wrapped"]
    while hasattr(original, "default_settings"):
        original = original.default_settings
    return bool(getattr(original, "ROOT_URLCONF", settings.ROOT_URLCONF) != settings.ROOT_URLCONF)


def listed(seen: dict[str, Any]) -> list[Route]:
    from django.conf import settings
    from django.urls import get_resolver

    found = [*_walk(get_resolver(), "", "", set())]
    everywhere = {_file(sys.modules.get(name.rpartition(".")[0])) for name in settings.MIDDLEWARE}
    placed = {_file(sys.modules.get(name)) for _, _, modules in found for name in modules} - everywhere
    routes = []
    for route, regex, modules in found:
        # Any other changed file may be in the way of every request.
        is_reached = bool(BEARING - placed) or any(BEARING & _files_of(name) for name in modules)
        routes.append(Route(readable(route), _url(regex, seen) if is_reached else "", is_reached))
    return routes


def _walk(resolver: Any, route: str, regex: str, above: set[Any]) -> Iterator[tuple[str, str, set[Any]]]:
    """Each route with its expression, and the modules of its view, its wrappers and the URLconfs above it."""
    above = above | {getattr(resolver.urlconf_module, "__name__", "")}
    for entry in resolver.url_patterns:
        own = route + str(entry.pattern)[bool(route) and str(entry.pattern).startswith("^") :]
        own_regex = regex + entry.pattern.regex.pattern.lstrip("^")
        if hasattr(entry, "url_patterns"):
            yield from _walk(entry, own, own_regex, above)
        else:
            yield own, own_regex, above | _modules_behind(entry.callback)


def _file(module: Any) -> str | None:
    file = getattr(module, "__file__", None)
    return in_checkout(file) if isinstance(file, str) else None


def _modules_behind(view: Any) -> set[Any]:
    modules, parts = set(), [view]
    for part in parts:
        inner = []
        if isinstance(part, types.FunctionType):
            modules.add(part.__globals__.get("__name__"))
            inner = [
                vars(part).get(name)
                for name in ("__wrapped__", "view_class", "cls", "admin_site", "model_admin")
            ]
            for cell in part.__closure__ or ():
                with contextlib.suppress(ValueError):  # an empty one
                    inner.append(cell.cell_contents)
        elif type(part) is types.MethodType:
            inner = [part.__func__, part.__self__]
        elif type(part) is functools.partial:
            inner = [part.func]
        else:
            modules.update(
                base.__module__ for base in (part if issubclass(type(part), type) else type(part)).__mro__
            )
        parts += [
            each for each in inner if len(parts) < MAX_WRAPPERS and all(each is not old for old in parts)
        ]
    return modules


@functools.lru_cache(maxsize=None)
def _files_of(name: str) -> set[Any]:
    """A module's file, if it is the repository's, and those that it takes names from."""
    module = sys.modules.get(name)
    if not _file(module):
        return set()
    values = [*vars(module).values()]
    sources = [
        sys.modules.get(each.__module__)
        for each in values
        if issubclass(type(each), (type, types.FunctionType))
    ]
    is_urlconf = "urlpatterns" in vars(module)  # it names all its views, which says nothing of each
    used = [] if is_urlconf else [each for each in (*sources, *values) if type(each) is types.ModuleType]
    return {_file(each) for each in (module, *used)}


def _url(regex: str, seen: dict[str, Any]) -> str:
    from django.urls import get_script_prefix
    from django.utils.regex_helper import normalize

    values = {name: sample(name, own, seen) for name, own, _ in _groups(regex)}
    with contextlib.suppress(NotImplementedError, ValueError):  # too intricate to be reversed
        for template, names in normalize(regex):
            filled = {name: values.get(name, "1") for name in names}
            if None not in filled.values() and re.match(regex, template % filled):
                return str(get_script_prefix() + template % filled)
    return ""
