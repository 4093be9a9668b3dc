"""TanStack Router: file routes, which state their own id, and routes that name their parent."""

from collections.abc import Iterator

from reviews.engine.languages.javascript.routes.files import package_of
from reviews.engine.languages.javascript.routes.react_router import views_of
from reviews.engine.languages.nodes import (
    argument,
    code_at,
    dotted,
    enclosing,
    field,
    literal,
    properties,
    string_of,
)
from reviews.engine.languages.routing.declarations import Declaration, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.paths import join, join_without_closing_slash, may_be_served
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import first_line, text_of
from reviews.engine.limits import MAX_ROUTE_CHARS

PACKAGES = ("@tanstack/react-router", "@tanstack/solid-router", "@tanstack/vue-router")


def find(project: Project) -> Iterator[Route]:
    paths = list(filter(may_be_served, project.users_of(*PACKAGES)))
    apps: dict[str, dict[str, list[tuple[str, int]]]] = {}
    for path, found in project.facts("file route", paths, read_file_route).items():
        if found:
            files = apps.setdefault(package_of(project, path)[0] or "", {})
            files.setdefault(found[0], []).append((path, found[1]))
    for files in apps.values():
        yield from _file_routes(files)
    yield from mounted_routes(project, Framework("tanstack", read, join_without_closing_slash), paths)


def read_file_route(text: str) -> tuple[str, int] | None:
    """Its id, which is empty for the root, and its line."""
    for word in code_at("route.tsx", text, r"(create(?:Lazy)?FileRoute|createRootRoute\w*)\s*[(<]"):
        if "Root" in text_of(word):
            return "", first_line(word)
        if identity := literal(argument(word.parent, 0)):
            return identity[: MAX_ROUTE_CHARS + 1], first_line(word)
    return None


def _file_routes(files: dict[str, list[tuple[str, int]]]) -> Iterator[Route]:
    """An id that begins another is its layout. A closing slash makes an index route."""
    for identity, ((file, line), *_) in files.items():
        parts = identity.split("/")
        if identity and not parts[-1].startswith(("_", "(")) and f"{identity}/" not in files:
            above = ["/".join(parts[:end]) for end in range(len(parts), 0, -1)]
            handlers = tuple(path for each in above for path, _ in files.get(each, ()))
            shown = [part.removesuffix("_") for part in parts if not part.startswith(("_", "("))]
            yield Route(join(*shown), "", file, line, handlers)


def read(path: str, text: str) -> Iterator[Declaration]:
    for word in code_at(path, text, r"(createRoute|createRootRoute\w*)\s*[(<]"):
        holder = enclosing(word, ["variable_declarator"])
        if not (name := dotted(field(holder, "name"))):
            continue
        options = properties(argument(field(holder, "value"), 0))
        own, views = f"@{word.start_byte}", views_of(options)
        written = string_of(options.get("path"))
        yield from (declare(name), declare(own), mount(own, name, written, views))
        if parent := dotted(field(options.get("getParentRoute"), "body")):
            yield mount(parent, own)
        if written is not None:
            yield serve(own, written, first_line(word), views)
