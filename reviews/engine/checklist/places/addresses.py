"""A route's path, as people type it."""

import re

from reviews.engine.index.routes.match import (
    CATCH_ALL,
    LOCALE_PARAMETER,
    OPTIONAL,
    OPTIONAL_GROUP,
    PARAMETER_SPELLINGS,
    segments,
)

NAME = r"<(?:\w+:)?(\w+)>|^[\[{:*.$-]+(\w+)"
CHOICE = r"\((?:\?:|\?P<\w+>)?([\w.-]+)(?:\|[\w.|-]*)?\)"
FORMAT_SUFFIX = r"\.?(?:<(?:\w+:)?format>|\(\?P<format>[^()]*\))/?$"
IDENTIFIERS = {"id", "pk", "uuid", "uid", "code", "slug", "url", "cuid"}  # these do not say of what
IRREGULAR = {"children": "child", "people": "person", "series": "series", "news": "news"}
VERBS = {"edit", "view", "new", "add", "delete", "remove", "update", "details", "api", "show"}


def typed_address(path: str) -> str:
    """Such as /checks/<check>/details/ for /checks/<uuid:code>/details/."""
    path = re.sub(FORMAT_SUFFIX, "", re.sub(OPTIONAL_GROUP + r"\??", "", path))
    parts: list[str] = []
    for part in segments(path):
        if re.fullmatch(LOCALE_PARAMETER, part) or (re.fullmatch(OPTIONAL, part) and _may_be_absent(part)):
            continue
        before = parts[-1] if parts else ""
        if re.fullmatch(CATCH_ALL, part):
            parts.append("<path>")
        elif typed := _typed(part, before):
            parts.append(typed)
    return "/" + "/".join(parts) + ("/" if parts and path.endswith("/") else "")


def words_of(text: str) -> list[str]:
    """Of a name in any spelling, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]


def singular(word: str) -> str:
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def _may_be_absent(part: str) -> bool:
    """A regular expression may end in "*" or "?" and still have fixed text."""
    return part.startswith(("[[", ":", "*", "$", "{", "(.*")) or re.fullmatch(r"[\w-]+\?", part) is not None


def _typed(part: str, before: str) -> str:
    def parameter(match: re.Match[str]) -> str:
        if match[0].endswith(")?") and match[0].startswith("("):
            return ""
        if choice := re.fullmatch(CHOICE, match[0]):
            return choice[1]
        named = re.search(NAME, match[0])
        return f"<{_noun((named[1] or named[2]) if named else '', before)}>"

    return re.sub(r"[\\^$?*+]", "", re.sub(PARAMETER_SPELLINGS, parameter, part))


def _noun(name: str, before: str) -> str:
    words = words_of(name)
    if own := [word for word in words if word not in IDENTIFIERS]:
        return "-".join(own)
    is_noun = re.fullmatch(r"[A-Za-z_-]{3,}", before) and VERBS.isdisjoint(words_of(before))
    if is_noun and (singular(before) != before or "code" not in words):
        return singular("-".join(words_of(before)))
    return words[-1].replace("pk", "id") if words else "id"
