"""Next.js: the app router and the pages router."""

import re
from collections.abc import Iterator
from functools import cache

from reviews.engine.languages.javascript.routes.files import PAGES, existing, file_route, package_of
from reviews.engine.languages.routing.paths import is_application_code, may_be_served
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folders_above

ENTRIES = tuple(f"/{name}{ending}" for name in ("page", "route") for ending in PAGES)
WRAPPERS = ("layout", "template", "loading", "error", "not-found")
RIVALS = ("react-router", "@remix-run", "vite", "react-scripts", "@tanstack/react-router", "astro", "nuxt")


def find(project: Project) -> Iterator[Route]:
    yield from _app_router(project)
    yield from _pages_router(project)


def _below(project: Project, folder: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    """The router's folder and the path below it, for each file in a folder where Next.js looks."""
    verdicts: dict[str, bool] = {}
    for path in filter(may_be_served, paths):
        for found in re.finditer(rf"{folder}/(?<![^/]{folder}/)", path):
            router, below = path[: found.end()], path[found.end() :]
            if router not in verdicts:
                verdicts[router] = _is_next_root(project, path[: found.start()].removesuffix("src/"), router)
            if verdicts[router]:
                yield router, below
                break


def _is_next_root(project: Project, root: str, router: str) -> bool:
    if not is_application_code(root):
        return False
    if existing(project, root + "next.config"):
        return True
    package, dependencies = package_of(project, router)
    if package is None:
        if router.endswith("app/"):
            return not project.snapshot.under(router + "routes/")  # which is where Remix has its route.tsx
        return bool(re.fullmatch(r"(?:(?:apps|packages)/[^/]+/)?", root))
    has_rival = any(name.startswith(RIVALS) and name != "vitest" for name in dependencies)
    return package == root and ("next" in dependencies or not has_rival)


def _app_router(project: Project) -> Iterator[Route]:
    @cache
    def wrappers(folder: str) -> list[str]:
        return [path for stem in WRAPPERS for path in existing(project, folder + stem, PAGES)]

    entries = [path for path in project.snapshot.files if "app/" in path and path.endswith(ENTRIES)]
    for router, below in _below(project, "app", entries):
        *folders, name = below.split("/")
        if not any(folder.startswith("_") for folder in folders):
            above = folders_above(below) if name.startswith("page") else []
            layouts = [path for folder in above for path in wrappers(router + folder)]
            yield file_route(_app_segments(folders), router + below, *layouts)


def _app_segments(folders: list[str]) -> list[str]:
    parts: list[str] = []
    for folder in folders:
        if folder.startswith("(."):  # intercepts the route that it names, relative to here
            parts = [] if folder.startswith("(...)") else parts[: max(0, len(parts) - folder.count("(..)"))]
            parts.append(folder.rpartition(")")[2])
        elif not folder.startswith(("(", "@")):
            parts.append(folder.replace("%5F", "_"))
    return parts


def _pages_router(project: Project) -> Iterator[Route]:
    modules = [path for path in project.snapshot.files if "pages/" in path and path.endswith(PAGES)]
    for folder, below in _below(project, "pages", modules):
        path, stem = folder + below, below.rpartition(".")[0]
        is_api = stem.startswith("api/")
        if re.search(r"(?:^|/)_(?:app|document|error|middleware|meta)$", stem):
            continue
        shell = [] if is_api else existing(project, folder + "_app") + existing(project, folder + "_document")
        yield file_route([re.sub(r"(?:^|/)index$", "", stem)], path, *shell)
