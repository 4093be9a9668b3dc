"""What a tester would call a route, a component or a folder."""

import re
from itertools import pairwise

from reviews.engine.index.classes import is_translation
from reviews.engine.index.routes.match import is_literal, segments

ACRONYMS = {"api", "ui", "url", "sso", "oidc", "pdf", "css", "db", "cli", "rss", "sms", "faq", "ai", "mcp"}
CONTAINERS = ("src", "app", "features", "modules", "packages", "apps")
# Folders that say what kind of code a file is, not what it is for.
TECHNICAL = {
    *CONTAINERS,
    *("lib", "libs", "utils", "util", "helpers", "components", "hooks", "common", "shared", "core"),
    *("server", "client", "server-only", "client-only", "services", "routes", "pages", "views"),
    *("templates", "static", "public", "assets", "js", "main", "frontend", "backend", "controllers"),
    *("models", "general", "types", "constants", "ee", "index", "__init__"),
}
# Nearly every page of such an application stands below this, so it tells none apart.
TENANT = r"/(?:workspaces?|organi[sz]ations?|orgs?|tenants?|environments?)/[\[<{:][^/]*/(?=\w)"
STYLE = r"\.(?:s?css|sass|less)$"
MANIFEST = r"(?:^|/)(?:package\.json|pyproject\.toml|requirements[^/]*\.(?:txt|in)|Gemfile|go\.mod)$"
DELIVERY = r"(?i)^\.(?:github|circleci|gitlab)|docker|(?:^|/)(?:helm[^/]*|charts?|k8s|terraform|deploy)/"


def humanize(name: str) -> str:
    """ "DatePicker", "date-picker" and "date_picker" are all "Date picker"."""
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name))
    text = " ".join(part.upper() if part.lower() in ACRONYMS else part.lower() for part in parts)
    return text[:1].upper() + text[1:] or name


def section(route_path: str) -> str:
    """The first segment that says what a route is about."""
    words = [part for part in segments(re.sub(TENANT, "/", route_path)) if is_literal(part)]
    is_api = words[:1] == ["api"]
    telling = [word for word in words[is_api:] if not re.fullmatch(r".|v\d[\w.-]*|[(^].*", word)]
    if not telling:
        return "API" if is_api else humanize(words[0]) if words and words[0][1:] else _nameless(route_path)
    return humanize(telling[0].partition(".")[0] or telling[0]) + " API" * is_api


def _nameless(route_path: str) -> str:
    names = [word for word in re.findall(r"[A-Za-z_]{2,}", route_path) if word not in ("locale", "lang")]
    names = [name for name in names if name not in ("id", "slug")] or names
    return f"{humanize(names[-1])} page" if names else "Home"


def kind_of_file(path: str, file_class: str) -> str:
    """A name for files that belong together wherever they stand; empty for ordinary code."""
    if file_class == "migration" or path.endswith(".prisma"):
        return "Database"
    if is_translation(path):
        return "Translations"
    if file_class == "config":
        is_manifest, is_delivery = re.search(MANIFEST, path), re.search(DELIVERY, path)
        return "Dependencies" if is_manifest else "Build and deployment" if is_delivery else "Configuration"
    return ""


def folder_area(path: str) -> str:
    """The feature's folder below `src`, `features` and their like; failing that, the package's."""
    folders = [folder.strip("()_+") for folder in path.split("/")[:-1] if not folder.startswith(("[", "."))]
    features = [name for above, name in pairwise(folders) if above in ("features", "modules")]
    packages = [name for above, name in pairwise(folders) if above in ("packages", "apps")]
    last = max((index for index, folder in enumerate(folders) if folder in CONTAINERS), default=len(folders))
    # An application that has a `src` of its own is too large to be one area.
    if folders[:1] == ["apps"] and len(folders) > 2:
        packages, last = packages[1:], max(last, 2)
    return humanize(
        next((name for name in (*features, *folders[last:], *packages) if name not in TECHNICAL), "")
    )


def own_name(path: str) -> str:
    """For code in a folder such as `src/lib`, where only the file's name says what it is for."""
    *folders, file = path.split("/")
    if not set(folders).intersection(CONTAINERS):
        return ""
    names = [file.partition(".")[0], *reversed(folders)]
    return humanize(next((name for name in names if name and name not in TECHNICAL), folders[-1]))


def nearest_folder(path: str) -> str:
    """For layouts with no `src`: a Django app, a folder of templates."""
    if re.search(STYLE, path):
        return "Styles"
    folders = [folder for folder in path.split("/")[:-1] if folder not in TECHNICAL and folder[0].isalpha()]
    return humanize(folders[-1]) if folders else ""


def component_name(path: str, exports: dict[str, str] | None) -> str:
    """The PascalCase component that a file gives. `exports` is None for one that is a component itself."""
    folder, _, file = path.rpartition("/")
    stem = file.partition(".")[0]
    stem = humanize(folder.rpartition("/")[2] if stem == "index" else stem)
    if exports is None or ".stories." in file:
        return stem
    names = [humanize(name) for name in exports.values() if re.fullmatch(r"[A-Z]\w*[a-z]\w*", name)]
    if len(names) == 1:
        return names[0]
    return stem if names or "default" in exports else ""
