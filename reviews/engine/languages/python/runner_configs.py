"""Which files pytest's config calls tests."""

import re

from reviews.engine.languages.testing.records import UNKNOWN_TESTS, TestPatterns
from reviews.engine.limits import MAX_CONFIG_BYTES

PYTEST_NAMES = ["test_*.py", "*_test.py"]
PYTEST_SECTION = r"(?ms)^\[(?:tool[.:])?pytest(?:\.ini_options)?\](.*?)(?=^\[|\Z)"
# A TOML list, or a line with the indented ones after it.
PYTEST_VALUE = r"""(?m)^{key}[ \t]*[=:][ \t]*(\[(?:"[^"\n]*"|'[^'\n]*'|[^\]])*+\]|.*(?:\n[ \t].*)*)"""


def read_pytest(text: str) -> list[TestPatterns]:
    section = re.search(PYTEST_SECTION, "\n".join(text[:MAX_CONFIG_BYTES].splitlines()))
    if not section:
        return []
    body = re.sub(r"(?<!\S)[#;].*", "", section[1])
    folders, names = (_words(body, key) for key in ("testpaths", "python_files"))
    return (
        [TestPatterns(folders or ["."], [f"**/{name}" for name in names or PYTEST_NAMES], [])]
        if folders or names
        else UNKNOWN_TESTS
    )


def _words(section: str, key: str) -> list[str]:
    value = re.search(PYTEST_VALUE.format(key=key), section)
    if not value:
        return []
    if value[1].startswith("["):
        return [quoted[1:-1] for quoted in re.findall(r"\"[^\"\n]*\"|'[^'\n]*'", value[1])]
    return [word.strip("\"'") for word in value[1].split()]
