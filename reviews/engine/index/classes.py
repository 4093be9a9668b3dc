"""What a file is for, judged by its path."""

import re
from functools import lru_cache
from typing import Literal

FileClass = Literal["source", "test", "config", "migration", "docs", "lockfile", "generated", "binary"]

LOCKFILES = {
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "go.sum"),
    *("packages.lock.json", "gradle.lockfile", "package.resolved", "pylock.toml"),
}
CODE = r"\.(?:[cm]?[jt]sx?|py|vue|svelte|html?|rb|go|java|kt|rs|php|cs)$"
GENERATED = (
    r"(?:^|/)(?:node_modules|__generated__|generated|__snapshots__|\.next|\.yarn)/"
    r"|^(?:(?:apps|packages)/[^/]+/)?(?:dist|vendor|coverage)/"
    r"|\.(?:min\.(?:js|css)|(?:js|css)\.map|snap|generated\.\w+|gen\.\w+|pb\.go)$|_pb2(?:_grpc)?\.py$"
)
TEST = (
    r"(?:^|/)(?:(?:\w+[_-])?tests|test|tests?[_-](?:e2e|unit|integration|utils?|helpers?)|spec|e2e|cypress"
    r"|playwright|__tests__|__mocks__|__fixtures__|testdata)/"
    r"|[._-](?:test|spec|cy|e2e)\.[cm]?[jt]sx?$|_(?:test|spec)\.(?:py|go|rb|exs)$"
    r"|(?:^|/)(?:(?:e2e_)?test_[^/]*|tests?|conftest)\.py$|(?:^|/)setuptests\.[jt]sx?$"
)
# A folder named "test" or "spec" can also be a URL segment.
ROUTE_FILE = r"(?:^|/)(?:app|routes)/(?:.*/)?\+?(?:page|route|layout|server)\.(?:[jt]sx?|svelte)$"
MIGRATION = (
    r"(?:^|/)(?:migrations?|migrate|alembic/versions)/"
    r"|(?:^|/)(?:db|drizzle)/.*\.sql$|(?:^|/)v\d[\d._]*__[^/]+\.sql$"
)
DOCS = (
    r"\.(?:mdx?|markdown|rst|adoc)$|(?:^|/)\.github/issue_template/"
    r"|(?:^|/)(?:licen[cs]e|copying|notice|authors|contributors|changelog|changes|readme)(?:[-.]\w+)?$"
)
DOCS_FOLDER = r"^(?:(?:apps|packages)/)?(?:[\w-]+-)?(?:docs?|documentation|licenses)/"
# Markdown that the product itself shows, sends or obeys.
SHIPPED_TEXT = (
    r"(?:^|/)(?:templates|app|pages|routes|content|_?posts|public|static|emails?|prompts?|\.localdost)/"
)
NOTES = r"(?:^|/)(?:readme|changelog|contributing|licen[cs]e|agents|claude)[^/]*$"
CATALOGUE = r"(?:^|/)(?:locales?|i18n|translations?|langs?|messages)/"
PACKAGE_FILE = r"^package\.json$|config\."  # also a package named i18n has these
CONFIG = (
    r"(?:^|/)(?:\.[^/]+|[^/]*\.env|dockerfile[^/]*|[^/]*\.dockerfile|makefile|procfile|codeowners|gemfile"
    r"|go\.mod|setup\.py|requirements[^/]*\.(?:txt|in)|\w*settings\.py|[^/]+\.config\.[^/]+"
    r"|(?:package|composer|turbo|vercel|biome|nx|renovate|[tj]sconfig[^/]*)\.jsonc?)$"
    r"|\.(?:ya?ml|toml|ini|cfg|conf|properties|tf)$|^(?:config|requirements|\.[\w-]+)/|/settings/\w+\.py$"
    r"|/\.storybook/"
)
FIXTURE = (
    r"(?:^|/)(?:fixtures?|__fixtures__|mocks?|__mocks__|__snapshots__|snapshots|test[_-]?data|cassettes)/"
    r"|\.(?:snap|(?:fixtures?|mocks?|stories)\.\w+)$"
)
# Modules that a framework loads because of their name or folder.
FOUND_BY_PATH = (
    r"(?:^|/)(?:pages|routes|api|management/commands|templatetags|public|static|bin|scripts"
    r"|plugins|functions)/"
    r"|(?:^|/)(?:\+[^/]+|page|route|layout|template|loading|error|global-error|not-found|default"
    r"|middleware|proxy"
    r"|instrumentation|sitemap|robots|manifest|(?:opengraph|twitter)-image|icon|root|entry\.\w+"
    r"|hooks\.\w+|main"
    r"|server|sw|models|admin|apps|tasks|urls|signals|[aw]sgi|manage|__main__)\.\w+$|/models/[^/]+\.py$"
)


@lru_cache(maxsize=65_536)
def classify(path: str) -> FileClass:
    """Never "binary": only the content shows that."""
    path = path.lower()
    name = path.rpartition("/")[2]
    if name in LOCKFILES or name.endswith(".lock"):
        return "lockfile"
    if re.search(GENERATED, path):
        return "generated"
    if re.search(TEST, path) and not re.search(ROUTE_FILE, path):
        return "test"
    is_code = re.search(CODE, name)
    if (
        not is_code
        and re.search(DOCS, path)
        and (re.search(NOTES, path) or not re.search(SHIPPED_TEXT, path))
    ):
        return "docs"
    if not is_code and re.search(DOCS_FOLDER, path):
        return "docs"
    if re.search(MIGRATION, path):
        return "migration"
    if re.search(CONFIG, path) and (re.search(PACKAGE_FILE, name) or not re.search(CATALOGUE, path)):
        return "config"
    return "source"


def is_fixture(path: str) -> bool:
    return re.search(FIXTURE, path.lower()) is not None


def is_found_by_path(path: str) -> bool:
    """Whether its path means something even when nothing imports it."""
    return classify(path) != "source" or re.search(FOUND_BY_PATH, path.lower()) is not None
