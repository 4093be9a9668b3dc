"""Whether an edit leaves a test checking less. The rules, test runs and repairs of drafts all ask here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.languages.testing.records import Statement, StatementKind
from reviews.engine.limits import MAX_LINE_CHARS

# In both, the group is the value that is checked.
EXACT = re.compile(
    r"expect\((.+)\)\.(?:toBe|toEqual|toStrictEqual|toHaveText|toHaveLength|toBeCloseTo)\((?!true\))"
    r"|assertEqual\((.+), (?!True\))|assert (.+) == (?!True\b)"
)
VAGUE = re.compile(
    r"expect\((.+)\)\.(?:toBeTruthy|toBeDefined|not\.toBeNull|not\.toBeUndefined|\w+\(expect\.any\w*"
    r"|toBeGreaterThan(?:OrEqual)?(?=\(0\)))\(|assert(?:True|IsNotNone)\((.+)\)"
    r"|assert(?:In|GreaterEqual|LessEqual)\((.+?), "
    r"|assert (.+?)(?: is not None| > 0| [<>]= .+| in [(\[{].+)?$"
)
ADMITS_MORE = re.compile(r"\bor True\b|\|\| *true\b|== (?:mock\.)?ANY$|approx\(.*, (?:abs|rel)=")
COMPARES_WITH_ITSELF = re.compile(
    r"assert (.+) == \1(?:,.*)?|self\.assertEqual\((.+), \2\)|expect\((.+)\)\.to\w+\(\3\);?"
)
BINDING = re.compile(r"(?:const |let )?(\w+) = (.+?);?")


class Weakenings(NamedTuple):
    changed: list[Statement]  # the earlier assertions that are gone or reworded
    has_fewer: bool  # assertions, and not because some were joined into one
    guarded: list[Statement]  # the assertions that stand under more conditions than before
    loosened: list[tuple[Statement, Statement]]  # an exact check of a value, and the vague one in its place
    is_vaguer: bool  # it has fewer exact checks and more vague ones, of whatever value
    gained: set[StatementKind]  # the kinds of which it has more


def find_weakenings(before: Sequence[Statement], after: Sequence[Statement]) -> Weakenings:
    old, new = ([each for each in side if each.kind == "assertion"] for side in (before, after))
    changed, added = _missing_from(new, old), _missing_from(old, new)
    was_exact, is_exact = _subjects(EXACT, changed), _subjects(EXACT, added)
    was_vague, is_vague = (
        _subjects(VAGUE, (each for each in side if each not in exact))
        for side, exact in ((changed, was_exact), (added, is_exact))
    )
    exact_text = "\n".join(map(_spaced, is_exact))
    are_joined = all(each in was_exact and was_exact[each] in exact_text for each in changed)
    no_longer_exact = {subject: each for each, subject in was_exact.items()}
    for subject in is_exact.values():
        no_longer_exact.pop(subject, None)
    depths = dict(sorted((each.key, each.depth) for each in old))
    return Weakenings(
        changed=changed,
        has_fewer=len(new) < len(old) and not are_joined,
        guarded=[each for each in new if each.depth > depths.get(each.key, each.depth)],
        loosened=[(no_longer_exact[it], each) for each, it in is_vague.items() if it in no_longer_exact],
        is_vaguer=len(is_exact) < len(was_exact) and len(is_vague) > len(was_vague),
        gained=set(Counter(each.kind for each in after) - Counter(each.kind for each in before)),
    )


def checks_less(path: str, before: str, after: str) -> bool:
    """A changed expected value is the author's word on what is right, and no weakening.

    Nor is a skip, which the runner reports.
    """
    if tokens(before) == tokens(after):
        return False
    found = find_weakenings(*(read_test_code(path, code).statements for code in (before, after)))
    old_lines, new_lines = _code_lines(before), _code_lines(after)
    return bool(
        found.has_fewer
        or found.guarded
        or found.loosened
        or found.is_vaguer
        or found.gained & {"tautology", "return", "focus", "xfail"}
        or sum(map(_admits_more, new_lines)) > sum(map(_admits_more, old_lines))
        or _count_self_comparisons(new_lines) > _count_self_comparisons(old_lines)
        or Counter(new_lines) < Counter(old_lines)  # it lost a call that does its checking
    )


@lru_cache(maxsize=4096)  # each lost test is held against each new one
def tokens(code: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s,;'\"]", code)


def _missing_from(others: list[Statement], assertions: list[Statement]) -> list[Statement]:
    unmatched = Counter(each.key for each in others)
    missing = []
    for each in assertions:
        unmatched[each.key] -= 1
        if unmatched[each.key] < 0:
            missing.append(each)
    return missing


def _subjects(pattern: re.Pattern[str], assertions: Iterable[Statement]) -> dict[Statement, str]:
    found = ((each, pattern.search(_spaced(each)[:MAX_LINE_CHARS])) for each in assertions)
    return {each: next(filter(None, match.groups())) for each, match in found if match}


def _spaced(assertion: Statement) -> str:
    return assertion.key.replace(",", ", ")


def _admits_more(line: str) -> bool:
    return ADMITS_MORE.search(line) is not None


def _count_self_comparisons(lines: list[str]) -> int:
    """A name that was bound just before an assertion stands for its value."""
    total = 0
    values: dict[str, str] = {}
    for line in lines:
        if bound := BINDING.fullmatch(line):
            values[bound[1]] = bound[2]
        else:
            spelt_out = "".join(values.get(word, word) for word in re.split(r"(\w+)", line))
            total += bool(COMPARES_WITH_ITSELF.fullmatch(spelt_out[:MAX_LINE_CHARS]))
            values = {}
    return total


def _code_lines(code: str) -> list[str]:
    lines = (line.strip()[:MAX_LINE_CHARS] for line in code.split("\n"))
    return [line for line in lines if line not in ("", "pass", "...") and not line.startswith(("#", "//"))]
