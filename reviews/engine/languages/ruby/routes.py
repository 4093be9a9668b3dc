"""Rails: config/routes.rb, read one statement at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.languages.routing.paths import is_application_code, join
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route, not_all_read
from reviews.engine.limits import MAX_RAILS_STATEMENT_CHARS, MAX_ROUTES

VERBS = ("get", "post", "put", "patch", "delete", "match")
# Action, method, whether it is of one record, and the end of its path.
ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "new"),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "edit"),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)
WORD = r"""(?::(\w+)|["']([^"']*)["'])"""
Declared = tuple[str, str, int, str, str]  # method, path, line, controller, action


class RouteScope(NamedTuple):
    path: str = ""
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""


def find(project: Project) -> Iterator[Route]:
    paths = [path for path in project.snapshot.files if "config/routes" in path and path.endswith(".rb")]
    apps: dict[str, dict[str, list[str]]] = {}  # each one's views, by controller and action
    for file, (declared, is_cut) in project.facts("rails", filter(is_application_code, paths), read).items():
        if is_cut:
            cause = f"a statement is over {MAX_RAILS_STATEMENT_CHARS:,} characters"
            project.note_cut(not_all_read(file, cause))
        app = file.partition("config/routes")[0] + "app/"
        if app not in apps:
            apps[app] = {}
            for view in project.snapshot.under(app + "views/"):
                apps[app].setdefault(view.removeprefix(app + "views/").partition(".")[0], []).append(view)
        views = apps[app]
        for method, path, line, controller, action in declared:
            source = f"{app}controllers/{controller}_controller.rb"
            handlers = (
                source if source in project.snapshot.files else file,
                *views.get(f"{controller}/{action}", ()),
            )
            yield Route(path, method, file, line, handlers, symbol=action)


def read(text: str) -> tuple[list[Declared], bool]:
    """The routes, and whether a statement was too long to read whole."""
    found: list[Declared] = []
    scopes, is_cut = [RouteScope()], False
    for line, whole in _statements(text):
        statement = whole[:MAX_RAILS_STATEMENT_CHARS]
        is_cut |= statement != whole
        word, rest = re.findall(r"(?s)(\w*)[ (]*(.*)", statement)[0]
        scope = inner = scopes[-1]
        if word == "end":
            del scopes[max(len(scopes) - 1, 1) :]
            continue
        names = [
            symbol or string
            for symbol, string in re.findall(WORD, re.split(r"\b\w++:\s|:\w++\s*+=>|=>|\bdo\b", rest)[0])
        ]
        if len(found) > MAX_ROUTES:
            break
        if (word in VERBS and names) or word == "root":
            found += _verb(word, names, rest, scope, line)
        elif word in ("resources", "resource"):
            for name in names:
                inner = _resource_scope(name, word == "resources", rest, scope)
                found += _resource(word == "resources", rest, inner, line)
        elif word in ("namespace", "scope", "controller"):
            inner = _nested(word, names[0] if names else "", rest, scope)
        elif word in ("member", "collection"):
            inner = scope._replace(path=getattr(scope, word))
        if word in ("if", "unless", "case", "begin", "def", "class", "module") or re.search(
            r"\bdo(?:\s*+\|[^|]*+\|)?$", statement
        ):
            scopes.append(inner)
        elif word in ("member", "collection") and (inline := re.fullmatch(r"\{\s*(\w+) (.*)\}", rest)):
            found += _verb(
                inline[1], ["".join(name) for name in re.findall(WORD, inline[2])], inline[2], inner, line
            )
    return found, is_cut


def _statements(text: str) -> Iterator[tuple[int, str]]:
    start, parts = 0, list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        code = re.sub(r"""("[^"]*"|'[^']*')|#.*""", r"\1", line).strip()
        start = start if parts else number
        parts += [code] if code else []
        if code and not code.endswith((",", "(", "[", "\\")):
            yield start, " ".join(parts)
            parts = []


def _option(name: str, text: str) -> list[str] | None:
    found = re.search(
        rf"""(?:\b{name}:|:{name}\s*=>)\s*(?:%[iw])?(\[[^\]]*\]|\([^)]*\)|:\w+|"[^"]*"|'[^']*')""", text
    )
    if not found:
        return None
    return [found[1][1:-1]] if found[1][0] in "'\"" else re.findall(r"\w+", found[1])


def _one(name: str, text: str, default: str = "") -> str:
    return (_option(name, text) or [default])[0]


def _nested(word: str, name: str, rest: str, scope: RouteScope) -> RouteScope:
    if word == "controller":
        return scope._replace(controller=join(scope.module, name)[1:])
    module = _one("module", rest, name if word == "namespace" else "")
    return scope._replace(path=join(scope.path, _one("path", rest, name)), module=join(scope.module, module))


def _resource_scope(name: str, is_plural: bool, rest: str, scope: RouteScope) -> RouteScope:
    collection, key = join(scope.path, _one("path", rest, name)), _one("param", rest, "id")
    plural = name if is_plural or name.endswith("s") else re.sub(r"(?<![aeiou])y$", "ie", name) + "s"
    controller = join(scope.module, _one("module", rest), _one("controller", rest, plural))[1:]
    if not is_plural:
        return RouteScope(collection, scope.module, controller, collection, collection)
    singular = re.sub(r"(?:(?<=ss|ch|sh|us)e|(?<=x)e)?s$", "", re.sub(r"ies$", "y", name))
    return RouteScope(
        f"{collection}/:{singular}_{key}", scope.module, controller, collection, f"{collection}/:{key}"
    )


def _resource(is_plural: bool, rest: str, scope: RouteScope, line: int) -> Iterator[Declared]:
    only, left_out = _option("only", rest), [*(_option("except", rest) or ()), "" if is_plural else "index"]
    for action, method, of_one, ending in ACTIONS:
        if action not in left_out and (only is None or action in only):
            yield (
                method,
                join(scope.member if of_one else scope.collection, ending),
                line,
                scope.controller,
                action,
            )


def _verb(word: str, names: list[str], rest: str, scope: RouteScope, line: int) -> Iterator[Declared]:
    path = "" if word == "root" else next(iter(names), "")
    base = {"member": scope.member, "collection": scope.collection}.get(_one("on", rest), scope.path)
    if target := re.search(r"""["']([\w/]+)#(\w+)["']""", rest):
        controller, action = join(scope.module, target[1])[1:], target[2]
    else:
        folder, _, action = path.strip("/").rpartition("/")
        controller = scope.controller or join(scope.module, _one("controller", rest, folder))[1:]
        action = _one("action", rest, action)
    methods = _option("via", rest) or [{"root": "get", "match": "all"}.get(word, word)]
    for method in methods if "#{" not in path else ():
        yield "" if method == "all" else method.upper(), join(base, path), line, controller, action
