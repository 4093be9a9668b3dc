"""Nuxt: the files below `pages/`, `server/api/` and `server/routes/`."""

import re
from collections.abc import Iterator

from reviews.engine.change import Snapshot
from reviews.engine.languages.routing.project import (
    SCRIPTS,
    Project,
    is_application_code,
    join,
    may_be_served,
)
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of

PAGES = (".vue", ".tsx", ".jsx")
AUTO_IMPORTED = ("components", "composables", "utils", "stores", "store", "layouts", "middleware", "plugins")
ENDPOINT = r"(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.\w+"


def find(project: Project) -> Iterator[Route]:
    for source in _source_folders(project.snapshot):
        yield from _pages(project, source)
        yield from _endpoints(project, source + "server/api/", "api")
        yield from _endpoints(project, source + "server/routes/", "")


def auto_imported_folders(snapshot: Snapshot) -> Iterator[str]:
    """Any page or endpoint may use a file in these, and no import says so."""
    for source in _source_folders(snapshot):
        yield from (f"{source}{side}{name}/" for side in ("", "server/") for name in AUTO_IMPORTED)


def _source_folders(snapshot: Snapshot) -> list[str]:
    roots = sorted({folder_of(path) for path in snapshot.files if "nuxt.config." in path})
    return [root + inner for root in filter(is_application_code, roots) for inner in ("", "app/", "src/")]


def _pages(project: Project, source: str) -> Iterator[Route]:
    """`users.vue` wraps the pages in `users/`."""
    folder = source + "pages/"
    paths = [path for path in project.snapshot.under(folder) if path.endswith(PAGES) and may_be_served(path)]
    pages = {path[len(folder) :].rpartition(".")[0]: path for path in paths}
    shell = project.existing(source + "app", PAGES) + project.existing(source + "layouts/default", PAGES)
    for stem, path in pages.items():
        if f"{stem}/index" not in pages:
            above = [stem[: slash.start()] for slash in re.finditer("/", stem)]
            parents = [pages[parent] for parent in reversed(above) if parent in pages]
            yield Route(_address(stem), "", path, 1, (path, *parents, *shell))


def _endpoints(project: Project, folder: str, prefix: str) -> Iterator[Route]:
    for path in filter(may_be_served, project.snapshot.under(folder)):
        if path.endswith(SCRIPTS) and (name := re.fullmatch(ENDPOINT, path[len(folder) :])):
            yield Route(_address(f"{prefix}/{name[1]}"), (name[2] or "").upper(), path, 1, (path,))


def _address(stem: str) -> str:
    """Nuxt 2 writes a parameter as `_id`, and a catch-all as `_`."""
    parts = [part for part in stem.split("/") if not (part.startswith("(") and part.endswith(")"))]
    parts = ["*" if part == "_" else re.sub("^_", ":", part) for part in parts]
    return join(*(parts[:-1] if parts[-1:] == ["index"] else parts))
