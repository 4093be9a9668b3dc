"""What a file is for, judged by its path. Nothing else decides what is a test, a catalogue or code.

A spec is a file that a test runner runs. Test code is a spec, or a helper, fixture or page object.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from reviews.engine.languages.registry import LANGUAGES, language_of
from reviews.engine.paths import name_of

FileClass = Literal["source", "test", "config", "migration", "docs", "lockfile", "generated", "binary"]

LOCKFILES = {
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb", "go.sum"),
    *("packages.lock.json", "gradle.lockfile", "package.resolved", "pylock.toml"),
}
# `PodSpec.java` and `test_mode.c` are specs only in a folder of tests.
IN_TEST_FOLDER = r"(?:(?<![a-z])tests?|Tests?|(?<![^/])(?:spec|it))/(?:.*/)?"
TEST_CLASS = rf"[a-z\d]Tests?\.\w+$|{IN_TEST_FOLDER}\w*(?:Tests?|Spec|IT)\.\w+$"
C_SPEC = rf"_test\.\w+$|{IN_TEST_FOLDER}(?:test_\w+|\w+Tests?)\.\w+$"
# The languages that have no package, by ending: the name, and the paths of specs. A package overrides a row.
OTHER_LANGUAGES = {
    ".rb": ("Ruby", rf"_(?:test|spec)\.rb$|{IN_TEST_FOLDER}test_(?!helper)\w+\.rb$"),
    ".erb": ("Ruby", ""),
    ".java": ("Java", TEST_CLASS),
    ".kt": ("Kotlin", TEST_CLASS),
    ".scala": ("Scala", TEST_CLASS),
    ".rs": ("Rust", r"_test\.rs$|(?:^|/)tests/[^/]+\.rs$"),
    ".php": ("PHP", TEST_CLASS),
    ".cs": ("C#", TEST_CLASS),
    ".swift": ("Swift", TEST_CLASS),
    ".ex": ("Elixir", ""),
    ".exs": ("Elixir", r"_(?:test|spec)\.exs$"),
    ".c": ("C", C_SPEC),
    ".h": ("C", ""),
    ".cc": ("C++", C_SPEC),
    ".cpp": ("C++", C_SPEC),
    ".dart": ("Dart", r"_test\.dart$"),
}
SPEC_NAMES = {ending: spec_name for ending, (_, spec_name) in OTHER_LANGUAGES.items()} | {
    ending: language.spec_name for language in LANGUAGES for ending in language.endings
}
INVENTORY_ENDINGS = tuple(ending for language in LANGUAGES for ending in language.test_endings)
# A small package keeps all its tests in one file, beside its package.json.
ONLY_TEST_FILE = r"^(?:packages/[^/]+/)?tests?\.[cm]?[jt]s$"
# Runners take every script in these folders, whatever its name.
SPEC_FOLDER = rf"(?:^|/)(?:__tests__|cypress/(?:e2e|integration)|tests?|spec|e2e)/|{ONLY_TEST_FILE}"
TEST_WORDS = ("test", "Test", "spec", "e2e", "cy", "playwright")
GENERATED = (
    r"(?:^|/)(?:node_modules|__generated__|generated|__snapshots__|\.next|\.yarn)/"
    r"|^(?:(?:apps|packages)/[^/]+/)?(?:dist|vendor|coverage)/"
    r"|\.(?:min\.(?:js|css)|(?:js|css)\.map|snap|generated\.\w+|gen\.\w+|pb\.go)$|_pb2(?:_grpc)?\.py$"
)
TEST_FOLDER = (
    r"(?:^|/)(?:(?:\w+[_-])?tests|test|tests?[_-](?:e2e|unit|integration|utils?|helpers?)|spec|e2e|cypress"
    rf"|playwright|__tests__|__mocks__|__fixtures__|testdata)/|{ONLY_TEST_FILE}"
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
TRANSLATIONS = "locales?|i18n|intl|l10n|translations?|langs?"
# The last three also hold code that has nothing to do with translation.
CATALOGUE_FOLDER = rf"(?i)(?:^|/)_?(?:{TRANSLATIONS}|languages|messages|strings)(?:-\w+)?/"
CATALOGUE_FORMATS = (".po", ".pot", ".xliff", ".arb")
DATA_ENDINGS = (".json", ".yml", ".yaml", ".ftl", ".properties")
LOCALE = r"(?:/|[._](?=\w+\.\w+$))([a-z]{2})(?:[-_][A-Za-z]{2,4})?(?=/|\.\w+$)"
ENGLISH_FILE = r"/en(?:[-_][A-Z]{2})?\.(?:json|ya?ml|po|ftl|[jt]s)$"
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
TEMPLATE_ENDINGS = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".njk", ".djhtml")
TEXT_TEMPLATE_ENDINGS = (".txt", ".xml", ".json", ".md", ".svg", ".mjml", ".eml")
# Folders in which frameworks and tests look a file up by its name.
LOOKUP_FOLDERS = r"(?:^|/)(?:\w*templates|jinja2|static|public|assets|fixtures|resources|\w*data)/"


@lru_cache(maxsize=65_536)
def classify(path: str) -> FileClass:
    """Never "binary": only the content shows that."""
    lower = path.lower()
    name = name_of(lower)
    if name in LOCKFILES or name.endswith(".lock"):
        return "lockfile"
    if re.search(GENERATED, lower):
        return "generated"
    if (has_test_name(path) or re.search(TEST_FOLDER, lower)) and not re.search(ROUTE_FILE, lower):
        return "test"
    if not is_code(lower) and _is_documentation(lower):
        return "docs"
    if re.search(MIGRATION, lower):
        return "migration"
    if re.search(CONFIG, lower) and (re.search(PACKAGE_FILE, name) or not is_translation(path)):
        return "config"
    return "source"


def _is_documentation(path: str) -> bool:
    if re.search(DOCS, path) and (re.search(NOTES, path) or not re.search(SHIPPED_TEXT, path)):
        return True
    return re.search(DOCS_FOLDER, path) is not None


def is_code(path: str) -> bool:
    return _ending(path) in SPEC_NAMES or path.endswith((".html", ".htm"))


def is_template(path: str) -> bool:
    return path.endswith(TEMPLATE_ENDINGS) or ("templates/" in path and path.endswith(TEXT_TEMPLATE_ENDINGS))


def runs_in_browser(path: str) -> bool:
    return bool((language := language_of(path)) and language.runs_in_browser)


def is_server_code(path: str) -> bool:
    return bool((language := language_of(path)) and not language.runs_in_browser)


def other_language(path: str) -> str | None:
    """The name of its language, if imports are not followed in that."""
    if language := language_of(path):
        return None if language.resolver() else language.name
    return OTHER_LANGUAGES.get(_ending(path), (None,))[0]


def is_spec(path: str) -> bool:
    """By name alone, in any language. The inventory also goes by content, and by the runners' configs."""
    pattern = SPEC_NAMES.get(_ending(path))
    return bool(pattern and re.search(pattern, path))


def specs_outside_inventory(paths: Iterable[str]) -> list[str]:
    """The specs in languages whose tests are known only by name."""
    endings = tuple(SPEC_NAMES.keys() - INVENTORY_ENDINGS)
    return [path for path in paths if path.endswith(endings) and is_spec(path)]


def has_test_name(path: str) -> bool:
    """Whether it is test code in whatever folder it stands."""
    language = language_of(path)
    return language.has_test_name(path) if language else is_spec(path)


def is_test_code(path: str) -> bool:
    """Whether the inventory reads it."""
    return (
        path.endswith(INVENTORY_ENDINGS)
        and any(map(path.__contains__, TEST_WORDS))
        and ((is_spec(path) and "node_modules/" not in path) or classify(path) == "test")
    )


def in_spec_folder(path: str) -> bool:
    return re.search(SPEC_FOLDER, path) is not None


def is_catalogue(path: str) -> bool:
    """Whether it holds translated messages. A script does only if its path names a locale."""
    if path.endswith(CATALOGUE_FORMATS) or re.search(ENGLISH_FILE, path):
        return True
    if path.endswith((".ts", ".js")):
        return bool(locales_of(path))
    is_data = path.endswith(DATA_ENDINGS) and not re.search(PACKAGE_FILE, name_of(path))
    return is_data and re.search(CATALOGUE_FOLDER, path) is not None


def locales_of(path: str) -> list[str]:
    """The two-letter codes in a catalogue's path: "pt" for locales/pt-BR/cart.json."""
    if re.search(ENGLISH_FILE, path):
        return ["en"]
    folder = re.search(CATALOGUE_FOLDER, path)
    return re.findall(LOCALE, path[folder.end() - 1 :]) if folder else []


def is_translation(path: str) -> bool:
    """A catalogue, or anything else in a folder that is only about translation."""
    return re.search(rf"(?i)(?:^|/)(?:{TRANSLATIONS})/", path) is not None or is_catalogue(path)


def is_fixture(path: str) -> bool:
    return re.search(FIXTURE, path.lower()) is not None


def is_found_by_path(path: str) -> bool:
    """Whether its path means something even when nothing imports it."""
    return classify(path) != "source" or re.search(FOUND_BY_PATH, path.lower()) is not None


def _ending(path: str) -> str:
    return path[path.rfind(".") :]
