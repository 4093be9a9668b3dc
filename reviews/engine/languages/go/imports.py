"""Finds what a Go file imports and embeds, and reads the files that bear on where an import leads."""

import re

from reviews.engine.languages.references import IMPORT, WHOLE, Reference, Scan
from reviews.engine.languages.resolver import Config

# Kinds of reference. The specifier of TEST_HELPERS is the name of the test's package.
EMBED, TEST_HELPERS = "embed", "test helpers"
COMMENT = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
# Imports stand before every other declaration, so the scan ends at the first of those.
HEADER_TOKEN = rf'{COMMENT}|"([^"\n]*)"|`([^`]*)`|\b(func|type|var|const)\b'
PACKAGE_CLAUSE = rf"(?:{COMMENT}|[\s\ufeff])*+package\s+(\w+)"
EMBED_DIRECTIVE = r"//go:embed[ \t](.*)"
EMBED_PATTERN = r'"([^"]+)"|`([^`]+)`|(\S+)'
# Anything but a test may be used by the other tests of the package, or run before them.
SHARED_CODE = r"\n(?:type|var|const|func(?! (?:Test(?!Main\()|Benchmark|Example|Fuzz)))\b"
MODULE = r'(?m)^[ \t]*module[\s("]+([^\s"]+)'
LOCAL_REPLACEMENT = r'(?m)^[ \t]*(?:replace[ \t]+)?"?([^\s"]++)"?(?:[ \t]+v\S++)?[ \t]*=>[ \t]*"?(\.[^\s"]*)'
MAX_PATH_CHARS = 500  # no import path is longer


def scan_source(text: str) -> Scan:
    references: list[Reference] = [(IMPORT, ".", WHOLE)]
    for token in re.finditer(HEADER_TOKEN, text):
        if token[3]:
            break
        if (path := token[1] or token[2]) and len(path) <= MAX_PATH_CHARS:
            references.append((IMPORT, path, WHOLE))
    for directive in re.findall(EMBED_DIRECTIVE, text):
        references += [(EMBED, "".join(quoted), WHOLE) for quoted in re.findall(EMBED_PATTERN, directive)]
    return references, []


def scan_test(text: str) -> Scan:
    """`go test` builds the folder's package into the test, also for `package x_test`."""
    references, marks = scan_source(text)
    if "testdata" in text:
        references.append((EMBED, "testdata", WHOLE))
    return [*references, (TEST_HELPERS, _package(text), WHOLE)], marks


def read_test_helpers(text: str) -> Config:
    """The package to whose other tests this test file gives code, if it does."""
    return {"package": _package(text)} if re.search(SHARED_CODE, text) else {}


def read_manifest(text: str) -> Config:
    """Of go.mod or go.work: its module path, and the local folder of each module that it replaces."""
    text = re.sub(r"//.*", "", text)
    own = re.search(MODULE, text)
    return {"own": own[1] if own else "", "replaced": dict(re.findall(LOCAL_REPLACEMENT, text))}


def _package(text: str) -> str:
    clause = re.match(PACKAGE_CLAUSE, text)
    return clause[1] if clause else "_"
