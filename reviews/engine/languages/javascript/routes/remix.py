"""Remix and React Router file routes, with the `folder+` convention of remix-flat-routes."""

import re
from collections.abc import Iterator

from reviews.engine.languages.javascript.routes.files import PAGES, existing, file_route, package_of
from reviews.engine.languages.routing.paths import is_application_code, may_be_served
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route

ROUTES = "app/routes/"
BESIDE_ROUTES = r"\.(?:server|client)\.|/\."
FOLDER_ENTRIES = ("route", "index", "_index", "_layout", "_route")


def find(project: Project) -> Iterator[Route]:
    apps: dict[str, dict[tuple[str, ...], str]] = {}
    for path in project.snapshot.files:
        root, _, below = path.partition(ROUTES)
        is_module = below.endswith(PAGES) and may_be_served(path) and not re.search(BESIDE_ROUTES, path)
        if is_module and (parts := _parts(below.rpartition(".")[0])):
            apps.setdefault(root, {})[parts] = path
    for root, modules in apps.items():
        if root[-1:] in ("", "/") and is_application_code(root) and _uses_file_routes(project, root, modules):
            yield from _routes(modules, existing(project, root + "app/root"))


def _uses_file_routes(project: Project, root: str, modules: dict[tuple[str, ...], str]) -> bool:
    configs = project.facts(
        "remix",
        existing(project, root + "app/routes"),
        lambda text: bool(re.search("flatRoutes|autoRoutes", text)),
    )
    if configs:
        return any(configs.values())
    dependencies = package_of(project, root)[1]
    if any(name.startswith(("@remix-run/", "@react-router/")) for name in dependencies):
        return True
    if "react-router-dom" in dependencies:  # the library alone, whose routes are listed in code
        return False
    # Express applications have an app/routes folder too, but no components in it.
    return any(path.endswith("x") for path in modules.values())


def _parts(stem: str) -> tuple[str, ...]:
    """The dot-separated parts of a route's name; none for a file that only lives beside a route."""
    folder, slash, name = stem.replace("+/", ".").rpartition("/")
    if slash and ("/" in folder or name not in FOLDER_ENTRIES):
        return ()
    parts = re.findall(
        r"(?:\[[^\[\]]*\]|[^.])+", f"{folder}._index" if name == "_index" and slash else folder or name
    )
    return tuple(parts[:-1] if parts[1:] and parts[-1] in ("_layout", "route") else parts)


def _routes(modules: dict[tuple[str, ...], str], shell: list[str]) -> Iterator[Route]:
    for parts, path in modules.items():
        is_layout = parts[-1].startswith("_") and parts[-1] != "_index"
        if is_layout or (*parts, "_index") in modules or (*parts, "index") in modules:
            continue
        layouts = [modules[parts[:end]] for end in range(len(parts) - 1, 0, -1) if parts[:end] in modules]
        shown = [part for part in (parts[:-1] if parts[-1] == "index" else parts) if not part.startswith("_")]
        yield file_route(map(_segment, shown), path, *([*layouts, *shell] if path.endswith("x") else []))


def _segment(part: str) -> str:
    part = part.removesuffix("_")
    if part.startswith("(") and part.endswith(")"):
        return _segment(part[1:-1]) + "?"
    if part.startswith("$"):
        part = "*" if part == "$" else ":" + part[1:]
    return re.sub(r"\[([^\[\]]*)\]", r"\1", part)
