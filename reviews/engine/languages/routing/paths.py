"""Which files can serve a route, and how a route's path is put together."""

import re
from functools import lru_cache

from reviews.engine.languages.registry import language_of
from reviews.engine.limits import MAX_ROUTE_CHARS

NEVER_SERVED = {"node_modules", "site-packages", ".next", "__tests__", "__mocks__", "__fixtures__"}
NEVER_RUN = r"[._-](?:stories|d)\.[cm]?[jt]sx?$"
# These can also be the segments of a URL, so they count only above a folder of routes.
TEST_FOLDER = r"tests?(?:[_-]\w+)?|spec|e2e|cypress|playwright|fixtures|mocks|vendor|dist"


def may_be_served(path: str) -> bool:
    *folders, name = path.split("/")
    language = language_of(name)
    is_test = language and language.has_test_name(name)
    return NEVER_SERVED.isdisjoint(folders) and not is_test and not re.search(NEVER_RUN, name)


def is_application_code(path: str) -> bool:
    return may_be_served(path) and not any(map(_is_test_folder, path.split("/")[:-1]))


@lru_cache(maxsize=4096)
def _is_test_folder(name: str) -> bool:
    return re.fullmatch(TEST_FOLDER, name) is not None


def join(*parts: str) -> str:
    """One slash between parts and one in front. A closing slash is the last part's to give."""
    path = "/" + re.sub(r"//+", "/", "/".join(filter(None, parts))).lstrip("/")
    return path[: 2 * MAX_ROUTE_CHARS]  # a route that is this long is left out in the end


def join_without_closing_slash(prefix: str, path: str) -> str:
    return join(prefix, path).rstrip("/")
