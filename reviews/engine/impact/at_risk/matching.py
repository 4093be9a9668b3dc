"""Whether a piece of a source file gives a test what it looks for.

A piece that the change took away must clearly have given it. A piece at the head gets the benefit of the
doubt (`generous`). Both choices lead to silence when the answer is unsure.
"""

import re
from functools import lru_cache

from reviews.engine.impact.inventory.literals import HOLE, words
from reviews.engine.impact.inventory.markup import Piece
from reviews.engine.impact.inventory.records import Rule, Wanted

TEST_ID = r"(?i)test-?id|^(?:data|v)-?(?:test|cy|qa|e2e|pw)"
UNSEEN_ATTRIBUTE = (
    r"class|id|key|href|src|to|type|name|role|style|variant|size|color|for|htmlFor|data-[\w-]*id"
)
NOT_CONTENT = ("placeholder", "aria-label", "alt")  # a search for text does not look in these
CONTROLS = ("button", "link", "menuitem", "tab", "option")
MAX_LABEL_WORDS = 4
MAX_HOLE_TOKENS = 8
MAX_ALIGNED_TOKENS = 120
PATTERN_SECONDS = 0.05


def wanted_words(wanted: Wanted) -> list[str]:
    if wanted.rule == "present":
        return words(wanted.attribute)
    return words(
        re.sub(r"\\\w|\(\?\w+\)|\[[^\]]*\]", " ", wanted.value) if wanted.rule == "pattern" else wanted.value
    )


def gives(piece: Piece, wanted: Wanted, generous: bool = False) -> bool:
    if wanted.kind in ("field", "column"):
        return piece.value == wanted.value and (generous or piece.kind in ("field", "string"))
    if piece.kind in ("field", "name"):
        return generous and wanted.kind != "text" and piece.value == (wanted.attribute or wanted.value)
    if wanted.kind == "class":
        return _gives_class(piece, wanted, generous)
    if wanted.kind in ("testid", "attribute"):
        return _gives_attribute(piece, wanted, generous)
    if wanted.kind == "text" and not _could_show(piece, wanted, generous):
        return False
    if wanted.kind == "value" and wanted.rule == "contains" and wanted.value == piece.attribute:
        return True
    if wanted.kind == "argument" and not generous:
        return fits(piece.value, wanted.value, "contains" if " " in wanted.value else "exact", generous)
    return fits(piece.value, wanted.value, wanted.rule, generous)


def replaces(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """Whether a piece at the head serves the test as the lost one did."""
    if wanted.rule != "pattern" and 0 < piece.value.count(HOLE) <= lost.value.count(HOLE):
        # Only a new hole can have taken in words that were written out before.
        needed = set(words(lost.value)).intersection(words(wanted.value))
        if not needed.issubset(words(piece.value)):
            return False
    if wanted.kind == "text" and not wanted.role and piece.attribute in NOT_CONTENT:
        return piece.attribute == lost.attribute and gives(piece, wanted, generous=True)
    return gives(piece, wanted, generous=True)


def _gives_class(piece: Piece, wanted: Wanted, generous: bool) -> bool:
    is_compound = re.search(r"[-_]|[a-z][A-Z]", wanted.value)
    if "class" not in piece.attribute.lower() and (piece.kind == "text" or not (generous or is_compound)):
        return False
    names = piece.value.split()
    return any(fits(name, wanted.value, wanted.rule, generous) for name in names) or (
        wanted.value in piece.value.replace(HOLE, " ").split()
    )


def _gives_attribute(piece: Piece, wanted: Wanted, generous: bool) -> bool:
    same_name = (
        piece.attribute == wanted.attribute if wanted.attribute else bool(re.search(TEST_ID, piece.attribute))
    )
    if wanted.rule == "present":
        return same_name or (generous and wanted.attribute in piece.value.split())
    if not same_name:
        # A string or a component's property may end up in the attribute; another data attribute cannot.
        handed_on = piece.kind != "text" and not piece.attribute.startswith("data-")
        if not handed_on or not (generous or (wanted.kind == "testid" and piece.kind == "string")):
            return False
    if wanted.attribute == "class" and sorted(piece.value.split()) == sorted(wanted.value.split()):
        return True
    return fits(piece.value, wanted.value, wanted.rule, generous and same_name)


def _could_show(piece: Piece, wanted: Wanted, generous: bool) -> bool:
    if re.fullmatch(UNSEEN_ATTRIBUTE, piece.attribute) or re.search(TEST_ID, piece.attribute):
        return generous and piece.attribute == "name" and piece.value == wanted.value
    if wanted.role == "placeholder":
        return piece.kind != "text"
    if wanted.role == "heading":
        return piece.role not in ("button", "prose")
    if wanted.role in CONTROLS and piece.role not in CONTROLS:
        is_label = len(words(piece.value)) <= len(wanted_words(wanted)) + MAX_LABEL_WORDS
        return not piece.role and is_label
    return True


def fits(text: str, value: str, rule: Rule, generous: bool) -> bool:
    """Whether a matcher with this rule and value accepts the text, for some filling of its holes."""
    if rule == "pattern":
        return _pattern_finds(value, text, generous)
    if rule == "loose":
        text, value = text.lower(), value.lower()
    if rule == "exact":
        if value == text or value == text.strip(f"{HOLE} "):
            return True
    elif value in text and (generous or re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text)):
        return True
    if HOLE not in text:
        return False
    fixed = _fixed_characters(_tokens(text), _tokens(value), rule == "exact", generous)
    return fixed >= 3 and fixed * (3 if generous else 2) >= len(value.replace(" ", ""))


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|\S", text)[:MAX_ALIGNED_TOKENS]


def _fixed_characters(template: list[str], value: list[str], whole: bool, may_skip: bool) -> int:
    """How much of the value the template's fixed text accounts for, at best, when holes take the rest.

    With `may_skip`, what stands between two holes can be left out, as the body of a condition is.
    """
    if set(template).isdisjoint(value):
        return 0
    end = len(value)
    best = 0
    reached = {0: 0}  # tokens of the value used so far, and the most fixed characters among them
    at_last_hole: dict[int, int] = {}
    for token in template:
        after: dict[int, int] = {} if whole else {0: 0}
        for used, fixed in reached.items():
            if token == HOLE:
                for stop in range(used, min(used + MAX_HOLE_TOKENS, end) + 1):
                    after[stop] = max(after.get(stop, 0), fixed)
            elif used < end and token == value[used]:
                after[used + 1] = max(after.get(used + 1, 0), fixed + len(token))
        if token == HOLE and may_skip:
            after |= {used: fixed for used, fixed in at_last_hole.items() if fixed > after.get(used, -1)}
            at_last_hole = after
        reached = after
        best = max(best, reached.get(end, 0))
    return reached.get(end, 0) if whole else best


@lru_cache(maxsize=4096)
def _pattern_finds(pattern: str, text: str, generous: bool) -> bool:
    import regex  # unlike re, it can give up on a pattern that would run for ever

    try:
        if regex.search(pattern, text.replace(HOLE, "1"), timeout=PATTERN_SECONDS):
            return True
    except (regex.error, TimeoutError, RecursionError):
        return generous
    fixed = words(text)
    return generous and HOLE in text and bool(fixed) and set(fixed) <= set(words(pattern))
