"""SvelteKit: a folder below src/routes is a route when it holds a page or an endpoint."""

from collections.abc import Iterator

from reviews.engine.languages.routing.project import Project, is_application_code, join
from reviews.engine.languages.routing.route import Route

ROUTES = "src/routes/"


def find(project: Project) -> Iterator[Route]:
    folders: dict[str, list[str]] = {}
    for path in project.containing("/+"):
        folder, _, name = path.rpartition("/")
        if ROUTES in path and name.startswith("+") and ".test." not in name and ".spec." not in name:
            folders.setdefault(folder + "/", []).append(path)
    for folder, paths in folders.items():
        root, _, below = folder.partition(ROUTES)
        own = [path for path in paths if path.startswith((folder + "+page", folder + "+server"))]
        if not own or not is_application_code(root):
            continue
        own.sort(key=lambda path: not path.endswith(".svelte"))
        parts = below.split("/")[:-1]
        is_page = any("/+page" in path for path in own)
        above = [root + ROUTES + "".join(f"{p}/" for p in parts[:end]) for end in range(len(parts), -1, -1)]
        layouts = [path for each in above for path in folders.get(each, ()) if is_page and "/+layout" in path]
        path = join(*(part for part in parts if not part.startswith("(")))
        yield Route(path, "", own[0], 1, (*own, *layouts, *project.existing(root + "src/hooks.server")))
