"""What the JavaScript frameworks ask about a project's files."""

import re
from collections.abc import Iterable

from reviews.engine.languages.routing.paths import is_application_code, join
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of, folders_above, name_of

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
PAGES = (".tsx", ".jsx", ".ts", ".js", ".mdx")
ROUTING_NAME = r"(?:^|/)(?:route(?:s|rs?)/|(?:server|[aA]pp)\.\w+$)|(?:[rR]oute[sr]|[.-]route)\.\w+$"


def file_route(segments: Iterable[str], file: str, *layouts: str) -> Route:
    return Route(join(*segments), "", file, 1, (file, *layouts))


def existing(project: Project, stem: str, endings: Iterable[str] = SCRIPTS) -> list[str]:
    return [stem + ending for ending in endings if stem + ending in project.snapshot.files]


def named_for_routing(project: Project) -> list[str]:
    """Scripts that may be handed a router, and so need not import the framework."""
    paths = [path for path in project.snapshot.files if "oute" in path or "server." in path or "pp." in path]
    paths = [path for path in paths if "/route." not in path]
    return [path for path in paths if path.endswith(SCRIPTS) and re.search(ROUTING_NAME, path)]


def package_of(project: Project, path: str) -> tuple[str | None, list[str]]:
    """The folder of the nearest package.json, and the names that it depends on."""
    manifests = project.snapshot.once("route manifests", lambda: _manifests(project))
    return next(((each, manifests[each]) for each in folders_above(path) if each in manifests), (None, []))


def _manifests(project: Project) -> dict[str, list[str]]:
    named = [path for path in project.snapshot.files if path.endswith("package.json")]
    paths = [path for path in named if name_of(path) == "package.json" and is_application_code(path)]
    found = project.facts("manifest", paths, lambda text: re.findall(r'"([^"\n]++)"\s*+:\s*+"', text))
    return {folder_of(path): names for path, names in found.items()}
