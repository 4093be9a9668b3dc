"""Which routes a line serves, and what kind of thing each route is."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from reviews.engine.checklist.places.source import IMPORT, Source, Span, Spot
from reviews.engine.index.classes import is_template
from reviews.engine.index.routes.match import RouteTable, takes_parameter
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import name_of

Kind = Literal["page", "endpoint", "redirect"]
VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE")
# A view set's methods and mixins: the end of the route's name, and the verb.
ACTIONS = {
    "destroy": ("detail", "DELETE"),
    "update": ("detail", "PATCH"),
    "retrieve": ("detail", "GET"),
    "create": ("list", "POST"),
    "list": ("list", "GET"),
}
API = r"^/(?:api|graphql|trpc)\b"
ENDPOINT_FILE = r"(?:^|/)(?:(?:route|\+server)\.[jt]sx?$|server/(?:api|routes)/|pages/api/)"
ONLY_VERB = (
    r"""require_(POST)"""
    r"""|(?:require_http_methods|api_view)\(\s*[\[(]\s*["'](POST|PUT|PATCH|DELETE)["'],?\s*[\])]"""
)
DATA = (
    r"Json\w*\(|jsonify|(?:File|StreamingHttp|Http)Response\(|send_file|\bResponse\("
    r"|APIView|api_view|\(Feed\)"
)
VERB_BRANCH = r"""(?:method ?[=!]==? ?|case )["'](GET|POST|PUT|PATCH|DELETE)["']"""
DOWNLOAD = r"content-disposition|as_attachment|\.download\(|\.attachment\("
RENDERS = r"\b(?:render|render_template|TemplateResponse)\(|template_name"
REDIRECT = (
    r"""(?:[rR]edirect\w*\(|<Navigate\s+to=|pattern_name ?= ?)"""
    r"""\s*(?:reverse\(|url_for\()?["'`]([\w:./-]+)["'`]"""
)
WHOLE_PAGE = r"(?i)\{%-?\s*extends\b|<html\b|<!doctype"
FAILURES = ("error", "not-found", "_error", "+error")  # these wrap a page, and are not seen on it
MAX_HELPERS = 5
MAX_ENTRY = 400  # lines of a route whose handler is written in place


class Served(NamedTuple):
    route: Route
    method: str = ""  # if the line tells which of the route's it serves


class Views:
    def __init__(self, source: Source, routes: list[Route]) -> None:
        self._source = source
        self.table = RouteTable(routes)
        self._handled: dict[str, list[Route]] = defaultdict(list)
        self._wrapped: dict[str, list[Route]] = defaultdict(list)
        self._declared: dict[str, list[Route]] = defaultdict(list)
        self._kinds: dict[Route, Kind] = {}
        for route in routes:
            self._declared[route.file].append(route)
            for position, handler in enumerate(route.handlers):
                (self._wrapped if position else self._handled)[handler].append(route)

    def at(self, spot: Spot) -> list[Served]:
        """One address for each view, however many it has."""
        routes, span = self._handled.get(spot.path, []), self._source.span_at(spot)
        if span and span.kind in (IMPORT, "type"):
            return []
        top = span.owner or span.name if span else ""
        named = [route for route in routes if top and route.symbol in (top, f"{top}.{span and span.name}")]
        if span and named:
            return self._of_view(named, spot, span)
        if entries := self._entries_at(spot, span):
            is_table = spot.path.endswith(language_or_plain(spot.path).route_table or "\0")
            return [] if is_table and spot.word else self._folded(entries)
        whole = [route for route in routes if self._is_whole_file(route)]
        if whole and (not top or self._source.given_as(spot.path, top)):
            return self._folded(whole, top if top in VERBS else "POST" if top == "action" else "")
        return []

    def wrapped_by(self, spot: Spot) -> list[Route]:
        """The pages of a layout."""
        routes = self._wrapped.get(spot.path, [])
        if not routes or name_of(spot.path).rpartition(".")[0] in FAILURES or spot.path.endswith(".py"):
            return []
        span = self._source.span_at(spot)
        is_given = not span or self._source.given_as(spot.path, span.name)
        return [route for route in routes if not route.method] if is_given else []

    def code_of(self, route: Route) -> str:
        """The view, with the functions of its file that it hands the request to."""
        source, path = self._source, route.handlers[0] if route.handlers else route.file
        if span := source.definition(path, route.symbol):
            body = source.body(path, span)
            called = re.findall(r"(?:return |= (?=\w+\(request))(\w+)\(", body)[:MAX_HELPERS] + re.findall(
                r"^class \w+\((?:.*, )?(\w+)\)", body
            )
            return "\n".join([body, *(source.body(path, source.definition(path, name)) for name in called)])
        return source.text(path) if self._is_whole_file(route) else self.entry_of(route)

    def entry_of(self, route: Route) -> str:
        """The statement that declares it."""
        following = (other.line for other in self._declared[route.file] if other.line > route.line)
        last = min(following, default=route.line + MAX_ENTRY) - 1
        return "" if route.line == 1 else self._source.between(route.file, route.line, last)

    def templates_of(self, route: Route) -> list[str]:
        code = self.code_of(route) + self.entry_of(route)
        files = {*route.handlers[:1], route.file}
        templates = [path for file in sorted(files) for path in self._source.graph.imports(file)]
        named = re.findall(r"""["']([\w./-]+\.\w+)["']""", code)
        return [
            path for name in named for path in templates if is_template(path) and path.endswith("/" + name)
        ]

    def kind(self, route: Route) -> Kind:
        if route not in self._kinds:
            self._kinds[route] = self._kind(route)
        return self._kinds[route]

    def method(self, route: Route, spot: Spot | None = None) -> str:
        """Of an endpoint. One that takes several may have a branch for each."""
        if route.method:
            return route.method
        for number in self._source.outward(spot) if spot else ():
            if spot and (branch := re.search(VERB_BRANCH, self._source.between(spot.path, number, number))):
                return branch[1]
        code = self.code_of(route)
        if only := re.search(ONLY_VERB, code):
            return only[1] or only[2]
        if action := re.search(rf"""methods=\[["'](\w+).*\n\s*def {_action_of(route)}\(""", code):
            return action[1].upper()
        defined = re.findall(
            r"(?:def|function|const) (get|post|put|patch|delete|loader|action)\b", code, re.I
        )
        verbs = {{"loader": "GET", "action": "POST"}.get(name, name.upper()) for name in defined}
        verbs.update(re.findall(VERB_BRANCH, code))
        reads_form = re.search(r"request\.(?:POST|form|FILES)\b", code)
        return next((verb for verb in VERBS if verb in verbs), "POST" if reads_form else "GET")

    def destination(self, route: Route) -> Route:
        """The page that it only redirects to, or itself."""
        targets = re.findall(REDIRECT, self.code_of(route)) if self.kind(route) == "redirect" else []
        pages = (page for target in targets[-1:] for page in self.table.visited(target))
        return next((page for page in pages if self.kind(page) == "page"), route)

    def _kind(self, route: Route) -> Kind:
        handler = route.handlers[0] if route.handlers else route.file
        if route.method not in ("", "GET"):
            return "endpoint"
        code = self.code_of(route)
        if re.search(API, route.path) and not re.search(RENDERS + "|</div>", code):
            return "endpoint"
        if self._is_whole_file(route) and not route.method:
            is_module = re.search(r"\.[jt]sx?$", handler) and route.file == handler
            if re.search(ENDPOINT_FILE, handler) and "/app/routes/" not in f"/{handler}":
                return "endpoint"
            shows = re.search(r"</|/>", re.sub(r"<Navigate\b[^<>]*>", "", code))
            if not shows and len(re.findall(REDIRECT, code)) == 1 and " action" not in code:
                return "redirect"
            return "endpoint" if is_module and not re.search(r"\bdefault\b", code) else "page"
        if re.search(f"{ONLY_VERB}|(?i:{DOWNLOAD})", code):
            return "endpoint"
        if templates := [path for path in self.templates_of(route) if not re.search(r"mail|\.txt$", path)]:
            is_page = any(re.search(WHOLE_PAGE, self._source.text(path)) for path in templates)
            return "page" if is_page else "endpoint"
        if re.search(RENDERS, code):
            return "page"
        if re.search(REDIRECT, code) and not takes_parameter(route.path) and code.count("\n") < 12:
            return "endpoint" if re.search(r"POST|\.(?:save|delete)\(|logout", code) else "redirect"
        if re.search(r"return [\w.]+\(request\b", code) and not re.search(
            DATA + r"|request\.POST|redirect", code
        ):
            return "page"  # another view's
        is_class = re.search(
            r"(?m)^class \w+\(|\.as_view\(|site\.urls|admin_view", code + self.entry_of(route)
        )
        is_plain = re.search(r"(?m)^class \w+\((?:.*[ .])?(?:View|Resource|Feed)\)", code)
        return "page" if is_class and not is_plain and not re.search(DATA, code) else "endpoint"

    def _is_whole_file(self, route: Route) -> bool:
        """A file that is a route, or a component that a table of routes names."""
        return not route.symbol and (route.line == 1 or route.handlers[:1] != (route.file,))

    def _of_view(self, routes: list[Route], spot: Spot, span: Span) -> list[Served]:
        own = span.name if span.owner and span.kind == "function" else ""
        if not any(route.name.endswith(("-list", "-detail")) for route in routes) or len(routes) == 1:
            verb = own.upper() if own.upper() in VERBS else ""
            return self._folded([route for route in routes if route.method == verb] or routes, verb)
        if custom := [route for route in routes if own and _action_of(route) == own not in ACTIONS]:
            return self._folded(custom)
        text = (own or self._source.line(spot)).lower()
        ending, verb = next((ACTIONS[word] for word in ACTIONS if word in text), ACTIONS["list"])
        return self._folded([route for route in routes if route.name.endswith(ending)] or routes, verb)

    def _entries_at(self, spot: Spot, span: Span | None) -> list[Route]:
        declared = [route for route in self._declared.get(spot.path, ()) if route.line > 1]
        if not declared or not spot.line:
            return []
        # A path stands on the first line of its statement, or on the next.
        for number in self._source.outward(spot):
            opens = self._source.between(spot.path, number, number).rstrip().endswith(("(", "{", "<Route"))
            lines = (number, number + 1) if opens else (number,)
            if found := [route for route in declared if route.line in lines]:
                return [route for route in found if route.line == found[0].line]
        return []

    def _folded(self, routes: list[Route], method: str = "") -> list[Served]:
        """Of aliases, the latest version of an API and the plainest address. A page comes before its form."""
        best: dict[str, Route] = {}
        for route in sorted(routes, key=_plainness):
            best.setdefault(route.method, route)
        if (page := best.get("GET")) and self.kind(page) == "page":
            return [Served(page)]
        return [Served(route, method) for route in best.values()]


def _action_of(route: Route) -> str:
    return re.escape(route.name.rpartition(":")[2].partition("-")[2].replace("-", "_"))


def _plainness(route: Route) -> tuple[int, bool, int]:
    version = re.search(r"/v(\d{1,3})/", route.path)
    return -int(version[1]) if version else 0, not route.name, len(route.path)
