"""What the tests that a change adds or edits request and expect."""

import re
from functools import partial
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.phrases import in_words
from reviews.engine.checklist.screen_words import is_wording, tidy
from reviews.engine.deadline import UndecidedError
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.per_text import AnswerCache
from reviews.engine.languages.expectations.reader import TestReader
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.scope.records import FileScope

MAX_FILES, MAX_TESTS, MAX_CHARS = 6, 20, 200_000
METHOD = (
    r"""(?<!objects)(?<!cy)\.(get|post|put|patch|delete)\(\s*(?:f?["'`][/$]|[\w.]*(?i:url|path)|reverse)"""
)
STATUS = r"(?:(?i:status)(?:(?!not|!=)[^\n]){0,40}?|\.expect\(|HTTP_)(?<!\d)([2-5]\d\d)(?!\d)"
REFUSAL = (
    r"(?i)\b(?:can ?not|can.t|anonymous|unauth\w+|forbid\w*|denie[sd]|rejects?|refuses?"
    r"|requires?|other user|non \w+)\b"
)


class AddedTest(NamedTuple):
    is_refusal: bool
    method: str
    target: str  # the address or the route's name that it requests
    status: str
    texts: list[str]  # those that it expects, on changed lines


def added_tests(analysis: Analysis, cache: AnswerCache) -> list[AddedTest]:
    files = [
        file
        for file in analysis.scope.behavioural_files
        if file.file_class == "test" and file.changed and len(file.new_text) < MAX_CHARS
    ]
    return [
        AddedTest._make(row)
        for file in files[:MAX_FILES]
        for row in cache.get(
            file.path, file.new_text, f"requests on {sorted(file.changed)}", partial(_rows, file)
        )
    ]


def _rows(file: FileScope) -> list[tuple[bool, str, str, str, list[str]]]:
    code = read_test_code(file.path, file.new_text)
    tests = [
        t for t in code.tests if t.name and not file.changed.isdisjoint(t.lines) and not code.skips(t.span[0])
    ]
    texts = _expected_texts(file) if tests else []
    shared = next((target for target, _ in find_visits(file.new_text)), "")
    rows = []
    for test in tests[:MAX_TESTS]:
        status = "".join(re.findall(STATUS, test.body)[:1])
        is_refusal = status in ("401", "403") or bool(re.search(REFUSAL, in_words(test.name)))
        method = "".join(re.findall(METHOD, test.body)[-1:]).upper()
        target = next((target for target, _ in find_visits(test.body)), shared)
        rows.append(
            (is_refusal, method, target, status, [text for line, text in texts if line in test.lines])
        )
    return rows


def _expected_texts(file: FileScope) -> list[tuple[int, str]]:
    """Words as a screen would show them, not keys or data."""
    added = "\n".join(line for hunk in file.hunks for line in hunk.added).encode(errors="replace")
    try:
        found = TestReader(file.path, file.new_text, {}).expected(lambda literal: literal in added, ())
    except UndecidedError:
        return []
    return [
        (each.line, tidy(each.wanted.value))
        for each in found
        if each.line in file.changed
        and each.wanted.kind in ("text", "value")
        and each.wanted.rule != "pattern"
        if is_wording(each.wanted.value)
        and re.fullmatch(r"[A-Z][a-z][^/@]*|[^/@]+ [^/@]+", each.wanted.value[:200])
    ]
