"""What a scanner reports about one file, and how an import's names are read.

A reference is (kind, specifier, clause). The clause says which names are taken, in JavaScript's spelling for
every language. It stays raw text until a walk needs it, since most edges are never walked.
"""

from functools import lru_cache
from typing import NamedTuple

Reference = tuple[str, str, str]
# References and marks. A mark is a fact to look files up by, such as "message:cart.empty".
Scan = tuple[list[Reference], list[str]]

# Kinds of reference. A language may add its own, and resolves all but FILE.
IMPORT = "import"
FILE = "file"  # the last segments of a path, as of a template or a fixture

# Clauses that stand in no source
WHOLE = "*"
NAMED = "(named)"  # a string names the file; nothing imports it
MOCKED = "type (mocked)"

# Marks, and their prefixes
PACKAGE, MESSAGE, ROUTE, UNRESOLVED = "package:", "message:", "route:", "unresolved:"
SETTINGS = "django:settings"
LOADER = "loads files"  # by paths or module names that it puts together
INDEXED = (PACKAGE, ROUTE, SETTINGS, LOADER)  # files are often looked up by these


class Use(NamedTuple):
    """What one file takes from another at run time. "*" stands for every name."""

    bound: tuple[tuple[str, str], ...]  # each name, with what it is called here
    passed_on: tuple[tuple[str, str], ...]  # re-exports, likewise


@lru_cache(maxsize=20_000)
def read_clauses(clauses: str) -> Use:
    """Several statements about one file are joined by ";"."""
    bound: list[tuple[str, str]] = []
    passed_on: list[tuple[str, str]] = []
    for clause in clauses.split(";"):
        pairs = _pairs(clause.removeprefix("export "))
        if clause.startswith("export "):
            passed_on += pairs
        else:
            bound += pairs
    return Use(tuple(bound), tuple(passed_on))


def _pairs(clause: str) -> list[tuple[str, str]]:
    if clause.startswith(("type ", "type{", "typeof ")):
        return []
    outside, _, inside = clause.partition("{")
    pairs = [
        ("*", words[-1]) if words[0].startswith(("*", "(")) else ("default", words[0])
        for words in map(str.split, outside.split(","))
        if words
    ]
    listed = [words for words in map(str.split, inside.rstrip("} \t\r\n").split(",")) if words]
    if not pairs and not listed:
        return [("*", "*")]
    return pairs + [(words[0], words[-1]) for words in listed if words[0] != "type" or len(words) % 2]
