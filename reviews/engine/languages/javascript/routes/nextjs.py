"""Next.js: the app router and the pages router."""

import re
from collections.abc import Iterator

from reviews.engine.languages.routing.project import Project, is_application_code, join, may_be_served
from reviews.engine.languages.routing.route import Route

ENDINGS = (".tsx", ".jsx", ".ts", ".js", ".mdx")
ENTRIES = tuple(f"/{name}{ending}" for name in ("page", "route") for ending in ENDINGS)
WRAPPERS = ("layout", "template", "loading", "error", "not-found")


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
    if project.existing(root + "next.config"):
        return True
    dependencies = project.dependencies(router)
    if dependencies is None:
        if router.endswith("app/"):
            return not project.snapshot.under(router + "routes/")  # which is where Remix has its route.tsx
        return bool(re.fullmatch(r"(?:(?:apps|packages)/[^/]+/)?", root))
    if project.manifests.get(root) is not dependencies:
        return False
    return "next" in dependencies or _names_no_rival(dependencies)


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
    entries = [path for path in project.containing("app/") if path.endswith(ENTRIES)]
    for router, below in _below(project, "app", entries):
        path = router + below
        *folders, name = below.split("/")
        if any(folder.startswith("_") for folder in folders):
            continue
        handlers = [path]
        for depth in range(len(folders), -1, -1) if name.startswith("page") else ():
            folder = router + "".join(f"{part}/" for part in folders[:depth])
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
    modules = [path for path in project.containing("pages/") if path.endswith(ENDINGS)]
    for folder, below in _below(project, "pages", modules):
        path, stem = folder + below, below.rpartition(".")[0]
        is_api = stem.startswith("api/")
        if re.search(r"(?:^|/)_(?:app|document|error|middleware|meta)$", stem):
            continue
        shell = [] if is_api else project.existing(folder + "_app") + project.existing(folder + "_document")
        yield Route(join(re.sub(r"(?:^|/)index$", "", stem)), "", path, 1, (path, *shell))
