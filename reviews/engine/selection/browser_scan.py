"""What a browser test looks for, and whether it opens pages. `affected` needs this, so it only scans."""

import re

from reviews.engine.change import Snapshot
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.ports import FactStore

BrowserScan = tuple[list[str], bool]  # the texts that it looks for, and whether it only calls an API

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
    return sorted(text for text in texts if SHORTEST <= len(text) <= LONGEST), _only_calls_api(test)


def _only_calls_api(spec: str) -> bool:
    fixtures = set(re.findall(r"\w+", " ".join(set(re.findall(r"async\s*+\(\s*+\{([^{}]*+)\}", spec)))))
    return fixtures - {"baseURL"} == {"request"} and not re.search(r"\.(?:goto|launch|newPage)\(", spec)
