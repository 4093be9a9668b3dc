"""SvelteKit: a folder below src/routes is a route when it holds a page or an endpoint."""

import re
from collections.abc import Iterator

from reviews.engine.languages.javascript.routes.files import existing, file_route
from reviews.engine.languages.routing.paths import is_application_code
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of, folders_above, name_of

ROUTES = "src/routes/"
TEST = re.compile(r"\.(?:test|spec)\.")


def find(project: Project) -> Iterator[Route]:
    folders: dict[str, list[str]] = {}
    for path in project.snapshot.files:
        if ROUTES in path and (name := name_of(path)).startswith("+") and not TEST.search(name):
            folders.setdefault(folder_of(path), []).append(path)
    for folder, paths in folders.items():
        root, _, below = folder.partition(ROUTES)
        own = [path for path in paths if path.startswith((folder + "+page", folder + "+server"))]
        if not own or not is_application_code(root):
            continue
        own.sort(key=lambda path: not path.endswith(".svelte"))
        above = folders_above(below) if any("/+page" in path for path in own) else []
        near = (path for each in above for path in folders.get(root + ROUTES + each, ()))
        layouts = [path for path in near if "/+layout" in path]
        segments = [part for part in below.split("/") if not part.startswith("(")]
        yield file_route(segments, *own, *layouts, *existing(project, root + "src/hooks.server"))
