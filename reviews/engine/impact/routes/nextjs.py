"""Next.js: the app router and the pages router."""

import re
from collections.abc import Iterator

from reviews.engine.impact.records import Route
from reviews.engine.impact.routes.project import NOT_SERVED, TEST_FOLDER, Project, join

ENDINGS = (".tsx", ".jsx", ".ts", ".js", ".mdx")
ENTRIES = tuple(f"/{name}{ending}" for name in ("page", "route") for ending in ENDINGS)
WRAPPERS = ("layout", "template", "loading", "error", "not-found")


def find(project: Project) -> Iterator[Route]:
    yield from _app_router(project)
    yield from _pages_router(project)


def _split(project: Project, path: str, folder: str) -> tuple[str, str] | None:
    """The router's folder and the path below it, when that folder stands where Next.js looks."""
    if re.search(NOT_SERVED, path):
        return None
    for found in re.finditer(rf"(?<![^/]){folder}/", path):
        root = path[: found.start()].removesuffix("src/")
        if re.search(TEST_FOLDER, root):
            return None
        if _is_next_root(project, root, path, folder):
            return path[: found.end()], path[found.end() :]
    return None


def _is_next_root(project: Project, root: str, path: str, folder: str) -> bool:
    if project.existing(root + "next.config"):
        return True
    dependencies = project.dependencies(path)
    if dependencies is None:
        if folder == "app":
            return "app/routes/" not in path  # which is where Remix has its route.tsx
        return bool(re.fullmatch(r"(?:(?:apps|packages)/[^/]+/)?", root))
    if root not in project.manifests or project.manifests[root] is not dependencies:
        return False
    # In a monorepo the root's package.json may hold the dependency for all.
    return "next" in dependencies or "next" in project.manifests.get("", ()) or _names_no_rival(dependencies)


def _names_no_rival(dependencies: list[str]) -> bool:
    rivals = (
        "react-router",
        "@remix-run",
        "vite",
        "react-scripts",
        "@tanstack/react-router",
        "astro",
        "nuxt",
    )
    return not any(name.startswith(rivals) and name != "vitest" for name in dependencies)


def _app_router(project: Project) -> Iterator[Route]:
    wrappers: dict[str, list[str]] = {}
    for path in project.files:
        if not path.endswith(ENTRIES) or not (split := _split(project, path, "app")):
            continue
        *folders, name = split[1].split("/")
        if any(folder.startswith("_") for folder in folders):
            continue
        handlers = [path]
        for depth in range(len(folders), -1, -1) if name.startswith("page") else ():
            folder = split[0] + "".join(f"{part}/" for part in folders[:depth])
            if folder not in wrappers:
                wrappers[folder] = [f for stem in WRAPPERS for f in project.existing(folder + stem, ENDINGS)]
            handlers += wrappers[folder]
        yield Route(_app_path(folders), "", path, 1, tuple(handlers))


def _app_path(folders: list[str]) -> str:
    parts: list[str] = []
    for folder in folders:
        if folder.startswith("(."):  # intercepts the route that it names, relative to here
            parts = [] if folder.startswith("(...)") else parts[: max(0, len(parts) - folder.count("(..)"))]
            parts.append(folder.rpartition(")")[2])
        elif not folder.startswith(("(", "@")):
            parts.append(folder.replace("%5F", "_"))
    return join(*parts)


def _pages_router(project: Project) -> Iterator[Route]:
    for path in project.containing("pages/"):
        if not path.endswith(ENDINGS) or not (split := _split(project, path, "pages")):
            continue
        folder, below = split
        stem = below.rpartition(".")[0]
        is_api = stem.startswith("api/")
        if re.search(r"(?:^|/)_(?:app|document|error|middleware|meta)$", stem):
            continue
        if path.endswith(".ts") and not is_api:
            continue
        shell = [] if is_api else project.existing(folder + "_app") + project.existing(folder + "_document")
        yield Route(join(re.sub(r"(?:^|/)index$", "", stem)), "", path, 1, (path, *shell))
