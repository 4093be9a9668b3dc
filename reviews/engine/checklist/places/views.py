"""What kind of thing each route is, by the code that serves it."""

import re
from collections import defaultdict
from typing import Literal

from reviews.engine.checklist.places.source import Source, Spot
from reviews.engine.index.classes import is_template
from reviews.engine.index.routes.match import RouteTable, takes_parameter
from reviews.engine.languages.routing.route import Route

Kind = Literal["page", "endpoint", "redirect"]
VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE")
API = r"^/(?:api|graphql|trpc)\b"
ENDPOINT_FILE = r"(?:^|/)(?:(?:route|\+server)\.[jt]sx?$|server/(?:api|routes)/|pages/api/)"
ONLY_VERB = (
    r"""(?:require_|@\w+\(["'](?=POST["']\)))(POST)"""
    r"""|(?:require_http_methods|api_view)\(\s*[\[(]\s*["'](POST|PUT|PATCH|DELETE)["'],?\s*[\])]"""
)
DATA = (
    r"Json\w*\(|jsonify|(?:File|StreamingHttp|Http)Response\(|send_file|\bResponse\("
    r"|APIView|api_view|\(Feed\)"
)
VERB_BRANCH = r"""(?:method ?[=!]==? ?|case )["'](GET|POST|PUT|PATCH|DELETE)["']"""
DOWNLOAD = r"content-disposition|as_attachment|\.download\(|\.attachment\("
PLAIN_VIEW = r"(?m)^class \w+\((?:.*[ .])?(?:View|Resource|Feed)\)"
RENDERS = r"\b(?:render|render_template|TemplateResponse)\(|template_name"
REDIRECT = (
    r"""(?:[rR]edirect\w*\(|<Navigate\s+to=|pattern_name ?= ?)"""
    r"""\s*(?:reverse\(|url_for\()?["'`]([\w:./-]+)["'`]"""
)
WHOLE_PAGE = r"(?i)\{%-?\s*extends\b|<html\b|<!doctype"
MAX_HELPERS = 5
MAX_ENTRY = 400  # lines of a route whose handler is written in place


class Views:
    def __init__(self, source: Source, routes: list[Route]) -> None:
        self._source = source
        self.table = RouteTable(routes)
        self.declared: dict[str, list[Route]] = defaultdict(list)
        self._kinds: dict[Route, Kind] = {}
        for route in routes:
            self.declared[route.file].append(route)

    def code_of(self, route: Route) -> str:
        """The view, with the functions of its file that it hands the request to."""
        source, path = self._source, route.handlers[0] if route.handlers else route.file
        if span := source.definition(path, route.symbol):
            body = source.body(path, span)
            called = re.findall(r"(?:return |= (?=\w+\(request))(\w+)\(", body)[:MAX_HELPERS] + re.findall(
                r"^class \w+\((?:.*, )?(\w+)\)", body
            )
            return "\n".join([body, *(source.body(path, source.definition(path, name)) for name in called)])
        return source.text(path) if is_whole_file(route) else self.entry_of(route)

    def entry_of(self, route: Route) -> str:
        """The statement that declares it."""
        following = (other.line for other in self.declared[route.file] if other.line > route.line)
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
        if action := re.search(rf"""methods=\[["'](\w+).*\n\s*def {action_of(route)}\(""", code):
            return action[1].upper()
        if "ViewSet" in code:
            return "GET"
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
        if re.search(API, route.path) and not re.search(r"\brender\w*\(|</div>", code):
            return "endpoint"
        if is_whole_file(route) and not route.method:
            is_module = re.search(r"\.[jt]sx?$", handler) and route.file == handler
            if re.search(ENDPOINT_FILE, handler) and "/app/routes/" not in f"/{handler}":
                return "endpoint"
            shows = re.search(r"</|/>", re.sub(r"<Navigate\b[^<>]*>", "", code))
            if not shows and len(re.findall(REDIRECT, code)) == 1 and " action" not in code:
                return "redirect"
            return "endpoint" if is_module and not re.search(r"\bdefault\b|\bcomponent:", code) else "page"
        if re.search(f"{ONLY_VERB}|(?i:{DOWNLOAD})", code):
            return "endpoint"
        if re.search(PLAIN_VIEW, code) and " def post(" in code and " def get(" not in code:
            return "endpoint"
        if templates := [path for path in self.templates_of(route) if not re.search(r"mail|\.txt$", path)]:
            is_page = any(re.search(WHOLE_PAGE, self._source.text(path)) for path in templates)
            return "page" if is_page else "endpoint"
        if re.search(RENDERS, code) or re.search(
            r"\b(?:element|[cC]omponent)[=:]", self.entry_of(route)[:300]
        ):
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
        is_plain = re.search(PLAIN_VIEW, code)
        return "page" if is_class and not is_plain and not re.search(DATA, code) else "endpoint"


def action_of(route: Route) -> str:
    """The method of a view set, by the name that its router gave the route."""
    return re.escape(route.name.rpartition(":")[2].partition("-")[2].replace("-", "_"))


def is_whole_file(route: Route) -> bool:
    """A file that is a route, or a component that a table of routes names."""
    return not route.symbol and (route.line == 1 or route.handlers[:1] != (route.file,))
