"""Nuxt: the files below `pages/`, `server/api/` and `server/routes/`."""

import re
from collections.abc import Iterator

from reviews.engine.languages.javascript.nuxt_folders import source_folders
from reviews.engine.languages.javascript.routes.files import SCRIPTS, existing, file_route
from reviews.engine.languages.routing.paths import join, may_be_served
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folders_above

PAGES = (".vue", ".tsx", ".jsx")
ENDPOINT = r"(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.\w+"


def find(project: Project) -> Iterator[Route]:
    for source in source_folders(project.snapshot):
        yield from _pages(project, source)
        yield from _endpoints(project, source + "server/api/", "api")
        yield from _endpoints(project, source + "server/routes/", "")


def _pages(project: Project, source: str) -> Iterator[Route]:
    """`users.vue` wraps the pages in `users/`."""
    folder = source + "pages/"
    paths = [path for path in project.snapshot.under(folder) if path.endswith(PAGES) and may_be_served(path)]
    pages = {path[len(folder) :].rpartition(".")[0]: path for path in paths}
    shell = existing(project, source + "app", PAGES) + existing(project, source + "layouts/default", PAGES)
    for stem, path in pages.items():
        if f"{stem}/index" not in pages:
            parents = [pages[above[:-1]] for above in folders_above(stem)[:-1] if above[:-1] in pages]
            yield file_route([_address(stem)], path, *parents, *shell)


def _endpoints(project: Project, folder: str, prefix: str) -> Iterator[Route]:
    for path in filter(may_be_served, project.snapshot.under(folder)):
        if path.endswith(SCRIPTS) and (name := re.fullmatch(ENDPOINT, path[len(folder) :])):
            yield Route(_address(f"{prefix}/{name[1]}"), (name[2] or "").upper(), path, 1, (path,))


def _address(stem: str) -> str:
    """Nuxt 2 writes a parameter as `_id`, and a catch-all as `_`."""
    parts = [part for part in stem.split("/") if not (part.startswith("(") and part.endswith(")"))]
    parts = ["*" if part == "_" else re.sub("^_", ":", part) for part in parts]
    return join(*(parts[:-1] if parts[-1:] == ["index"] else parts))
