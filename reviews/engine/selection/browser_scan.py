"""What a browser test looks for, and whether it opens pages. `affected` needs this, so it only scans."""

import re
from typing import Literal

from reviews.engine.change import Snapshot
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.ports import FactStore

Entry = Literal["", "api", "dynamic address"]
BrowserScan = tuple[list[str], Entry]

# How the name of a call or an option ends, when it takes something to look for.
FINDERS = (
    *(
        "Text",
        "Label",
        "Id",
        "Placeholder",
        "Title",
        "URL",
        "_text",
        "_label",
        "_id",
        "_placeholder",
        "_title",
    ),
    *("ocator", "click", "contains", r"cy\.get", "ySel", "ySelLike", "ySelector", "name"),
)
# The name is looked back at, since a pattern that starts with a choice of words is slow to search for.
LOOKED_FOR = (
    r"""[(:=](?=\s*+["'`/])(?:""" + "|".join(f"(?<={name}.)" for name in FINDERS) + ")"
    r"""\s*+(?:"([^"\n]++)"|'([^'\n]++)'|`([^`\n]++)`|/\^?([^/\n]+?)\$?/)"""
)
IN_SELECTOR = r"""=["']?([^"'\]=]+)|text\(["']([^"']+)|[#.]([a-z][\w-]+)"""
SHORTEST = 3
LONGEST = 500


def scan_browser_tests(snapshot: Snapshot, store: FactStore, tests: set[str]) -> dict[str, BrowserScan]:
    return snapshot.once(
        "browser scan",
        lambda: facts_per_blob(snapshot, store, "browser scan", sorted(tests), scan_browser_test),
    )


def scan_browser_test(test: str) -> BrowserScan:
    texts = {"".join(groups).lower() for groups in set(re.findall(LOOKED_FOR, test))}
    texts.update(["".join(groups) for whole in texts for groups in re.findall(IN_SELECTOR, whole)])
    return sorted(text for text in texts if SHORTEST <= len(text) <= LONGEST), _entry(test)


def _entry(spec: str) -> Entry:
    """Whether its tests ask only for `request`, or open an address that they get at run time."""
    fixtures = set(re.findall(r"\w+", " ".join(set(re.findall(r"async\s*+\(\s*+\{([^{}]*+)\}", spec)))))
    if fixtures - {"baseURL"} == {"request"} and not re.search(r"\.(?:goto|launch|newPage)\(", spec):
        return "api"
    opened = set(re.findall(r"\.(?:goto|visit)\((\w+)", spec))
    if opened:
        last_words = (before[-100:].rsplit(None, 1)[-1:] for before in spec.split(" = await ")[:-1])
        if any(opened.intersection(word) for word in last_words):
            return "dynamic address"
    return ""
