"""The addresses that a test file opens or requests. This is on the path of `affected`, so it only scans."""

import re

# Any string that looks like an address counts, since tests hand addresses to wrappers and constants.
ADDRESS = (
    r"""["'`](?:https?://(?:localhost|127\.0\.0\.1|testserver)[^/\s"'`]*|\$?\{[^{}\n]*\}|%s)?"""
    r"""(/(?:\$?\{[^{}\n]*\}|[^\s"'`<>\\{}()^|])*+)["'`]"""
)
RELATIVE = r"""\.(?:goto|visit)\(\s*["'`](?:\./)?(?!https?:|about:|data:)(\w[^\s"'`]*)["'`]"""
# A pattern that starts with one fixed character is quick to find.
NAMED = (
    r"""\((?=\s*+["'v])(?:(?<=reverse.)|(?<=reverse_lazy.)|(?<=url_for.)|(?<=resolve_url.)"""
    r"""|(?<=url_path_for.))\s*+(?:viewname=)?["']([\w:.-]++)["']"""
)
UNKNOWN_PART = r"\$?\{[^{}]*\}|%\(\w+\)[sd]|%[sd]"
# "/" is also a separator, a key and the tail of a longer address.
OPENS_ROOT = r"(?i)(?:goto|visit|get|post|open|request|fetch|navigate\w*|url|path|route|entries)\W{1,6}$"
NOT_OPENED = r"(?:\.route|intercept|\.mock|[wW]ith|includes|split|join|replace|http\.\w+|rest\.\w+)\(\s*$"
LOOK_BACK = 30


def find_visits(text: str) -> list[tuple[str, int]]:
    """Each target with its offset: a path in which "*" is an unknown part, or a route's name."""
    visits = [(match[1], match.start(1)) for match in re.finditer(NAMED, text)]
    visits += [(address_path("/" + match[1]), match.start(1)) for match in re.finditer(RELATIVE, text)]
    for match in re.finditer(ADDRESS, text):
        before = text[max(match.start() - LOOK_BACK, 0) : match.start()]
        path = address_path(match[1])
        if re.search(NOT_OPENED, before) or path.startswith("//"):
            continue
        if path == "/" and not re.search(OPENS_ROOT, before):
            continue
        if path == match[1] and path != "/" and path[-1] == "/" and text.startswith(" +", match.end()):
            path += "*"
        visits.append((path, match.start()))
    return sorted(visits, key=lambda visit: visit[1])


def address_path(address: str) -> str:
    return re.sub(UNKNOWN_PART, "*", address).partition("?")[0].partition("#")[0]
