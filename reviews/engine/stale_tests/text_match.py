"""Whether a matcher accepts a text, for some filling of the text's holes."""

import re

from reviews.engine.deadline import UndecidedError
from reviews.engine.languages.expectations.records import Rule
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.limits import MAX_ALIGNED_PAIRS
from reviews.engine.regexes import pattern_finds

HOLE_TOKENS = 8  # how much one hole may stand for


def text_matches(text: str, value: str, rule: Rule, generous: bool) -> bool:
    if rule == "pattern":
        if pattern_finds(value, text.replace(HOLE, "1")):
            return True
        return generous and HOLE in text and set() < set(words(text)) <= set(words(value))
    if rule == "loose":
        text, value = text.lower(), value.lower()
    if rule == "exact":
        if value == text or value == text.strip(f"{HOLE} "):
            return True
    elif value in text and (generous or re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text)):
        return True
    if HOLE not in text:
        return False
    needed = max(len(value.replace(" ", "")) / (3 if generous else 2), 3)
    if len(text) < needed:
        return False
    template, sought = _tokens(text), _tokens(value)
    present = set(template)
    if sum(len(token) for token in sought if token in present) < needed:
        return False
    if len(template) * len(sought) > MAX_ALIGNED_PAIRS:
        raise UndecidedError("a value is too long to compare with a template")
    return _fixed_characters(template, sought, rule == "exact", generous) >= needed


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|\S", text)


def _fixed_characters(template: list[str], value: list[str], whole: bool, may_skip: bool) -> int:
    """How much of the value the template's fixed text accounts for, at best, when holes take the rest.

    With `may_skip`, what stands between two holes can be left out, as the body of a condition is.
    """
    end = len(value)
    best = 0
    reached = {0: 0}  # tokens of the value used so far, and the most fixed characters among them
    at_last_hole: dict[int, int] = {}
    for token in template:
        after: dict[int, int] = {} if whole else {0: 0}
        for used, fixed in reached.items():
            if token == HOLE:
                for stop in range(used, min(used + HOLE_TOKENS, end) + 1):
                    after[stop] = max(after.get(stop, 0), fixed)
            elif used < end and token == value[used]:
                after[used + 1] = max(after.get(used + 1, 0), fixed + len(token))
        if token == HOLE and may_skip:
            after |= {used: fixed for used, fixed in at_last_hole.items() if fixed > after.get(used, -1)}
            at_last_hole = after
        reached = after
        best = max(best, reached.get(end, 0))
    return reached.get(end, 0) if whole else best
