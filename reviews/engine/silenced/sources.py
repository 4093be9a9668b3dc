"""Finds a test's source by the title that its runner reports, and tells whether it was rewritten."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from reviews.engine.languages.registry import support_for
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.languages.testing.records import TestDefinition
from reviews.engine.schema import TITLE_JOIN
from reviews.engine.weakening import checks_less, tokens

SIMILAR = 0.8  # of the tokens in two tests' bodies: the same calls, with another expected value
SIMILAR_NAMESAKE = 0.6  # a test that moves with its feature keeps its name, and is adapted more


class TestSource(NamedTuple):
    title: str
    test: TestDefinition
    hides: int = 0  # earlier functions of its name, which never run


def read_tests(path: str, code: str) -> dict[str, TestSource]:
    """By the title that a runner gives, without parameters."""
    tests: dict[str, TestSource] = {}
    for test in read_test_code(path, code).tests:
        if test.name:
            title = re.sub(r"\\(.)", r"\1", TITLE_JOIN.join([*test.groups, test.name]))
            hides = tests[title].hides + 1 if title in tests and test.is_function else 0
            tests[title] = TestSource(title, test, hides)
    return tests


def source_of(tests: dict[str, TestSource], title: str) -> TestSource | None:
    """None for a title that is made at run time, or a test that is inherited from another file."""
    plain = title.partition("[")[0]
    if found := tests.get(title) or tests.get(plain):
        return found
    inherited = plain.rpartition(TITLE_JOIN)[2]
    alike = [test for name, test in tests.items() if name.rpartition(TITLE_JOIN)[2] == inherited]
    return alike[0] if len(alike) == 1 else None


def helpers_check_less(path: str, before: str, after: str) -> bool:
    """Of the code around a file's tests."""
    old, new = without_tests(path, before), without_tests(path, after)
    return bool(read_test_code(path, old).of_kind("assertion")) and checks_less(path, old, new)


def without_tests(path: str, code: str) -> str:
    for source in read_tests(path, code).values():
        code = code.replace(source.test.text, support_for(path).empty_test, 1)
    return code


def is_rewritten_as(path: str, old: TestDefinition, new: TestDefinition) -> bool:
    matcher = SequenceMatcher(None, tokens(old.body), tokens(new.body), autojunk=False)
    least = SIMILAR_NAMESAKE if old.name == new.name else SIMILAR
    is_similar = matcher.quick_ratio() >= least and matcher.ratio() >= least
    return is_similar and not checks_less(path, old.text, new.text.replace(new.name, old.name, 1))
