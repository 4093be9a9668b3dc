"""Whether a piece of a source file gives a test what it looks for.

A piece that the change took away must clearly have given it. A piece at the head gets the benefit of the
doubt (`generous`). Both choices lead to silence when the answer is unsure.
"""

import re

from reviews.engine.languages.expectations.records import Wanted
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.languages.markup.html import LOGGED, Piece
from reviews.engine.stale_tests.fitting import fits

TEST_ID = r"(?i)test-?id|^(?:data|v)-?(?:test|cy|qa|e2e|pw)"
ID_PROPERTY = rf"{TEST_ID}|^$|(?-i:[a-z]I[dD]$)"
UNSEEN_ATTRIBUTE = (
    r"class|id|key|href|src|to|type|name|role|style|variant|size|color|for|htmlFor|data-[\w-]*id"
)
NOT_CONTENT = ("placeholder", "aria-label", "alt")  # a search for text does not look in these
# These searches look in one attribute, though a string or a component's property may end up there.
ATTRIBUTE_SEARCHES = ("title", "placeholder", "alt")
CODE_WORD = r"[a-z]\S*"  # a key, a state or a path, rather than words for a reader
COMPOUND = r"\w[-_]+\w|[a-z][A-Z]"
CONTROLS = ("button", "link", "menuitem", "tab", "option")
MAX_LABEL_WORDS = 4
MIN_PART_WORDS = 3
ROLE_TAGS = {"link": "a", "button": "button"}


def wanted_words(wanted: Wanted) -> list[str]:
    if wanted.rule == "present":
        return words(wanted.attribute)
    return words(
        re.sub(r"\\\w|\(\?\w+\)|\[[^\]]*\]?", " ", wanted.value) if wanted.rule == "pattern" else wanted.value
    )


def gives(piece: Piece, wanted: Wanted, generous: bool = False) -> bool:
    if piece.attribute == LOGGED and wanted.kind not in ("value", "argument", "field"):
        return False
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


def is_part(piece: Piece, wanted: Wanted) -> bool:
    """Whether the piece is much of a sentence that the code puts together from several."""
    if wanted.kind not in ("text", "value", "argument") or wanted.rule == "pattern":
        return False
    if piece.attribute == LOGGED and wanted.kind == "text":
        return False
    part = piece.value.strip(f"{HOLE} ")
    if part.count(" ") < MIN_PART_WORDS - 1 or len(part) * 3 < len(wanted.value):
        return False
    return not re.fullmatch(UNSEEN_ATTRIBUTE, piece.attribute) and fits(wanted.value, part, "contains", False)


def is_whole(piece: Piece, wanted: Wanted) -> bool:
    """Whether the piece says what the test wants and no more."""
    return words(piece.value) == wanted_words(wanted)


def replaces(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """Whether a piece at the head serves the test as the lost one did."""
    if piece.attribute == LOGGED != lost.attribute:
        return False
    if _is_other_element(piece, lost, wanted) or _is_other_attribute(piece, lost, wanted):
        return False
    if is_part(piece, wanted) and (len(piece.value) >= len(lost.value) or not gives(lost, wanted)):
        return set(words(lost.value)).issubset(words(piece.value))
    if _is_interrupted(piece, lost, wanted) or _is_code_word(piece, lost, wanted):
        return False
    if wanted.kind == "argument" and lost.value == wanted.value and re.fullmatch(r"\w+(?:-\w+)+", lost.value):
        wanted = wanted._replace(rule="exact")  # an id, which helpers look up whole
    if wanted.rule != "pattern" and 0 < piece.value.count(HOLE) <= lost.value.count(HOLE):
        # Only a new hole can have taken in words that were written out before.
        needed = set(words(lost.value)).intersection(words(wanted.value))
        if not needed.issubset(words(piece.value)):
            return False
    if wanted.kind == "text" and not wanted.role and piece.attribute in NOT_CONTENT:
        return piece.attribute == lost.attribute and gives(piece, wanted, generous=True)
    return gives(piece, wanted, generous=True)


def _is_interrupted(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """Whether a computed word now stands amid the words that the test needs in a row."""
    before, hole, after = piece.value.partition(f" {HOLE} ")
    if not hole or f"{before} {after}" != lost.value:
        return False
    return not gives(piece._replace(value=f"{before} \ufffc {after}"), wanted)


def _is_other_element(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """Whether the test asks for the element that had the value, and an element of another kind has it now."""
    if wanted.role in ROLE_TAGS and lost.role == wanted.role != piece.role:
        return piece.tag == ROLE_TAGS.get(piece.role)
    return bool(wanted.tag and piece.tag) and wanted.tag == lost.tag != piece.tag


def _is_other_attribute(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """Whether the value now stands where this kind of search does not look."""
    if wanted.role in ATTRIBUTE_SEARCHES and lost.attribute == wanted.role != piece.attribute:
        return piece.kind == "text" or piece.attribute in (*NOT_CONTENT, *ATTRIBUTE_SEARCHES)
    return wanted.role == "label" and piece.attribute == "placeholder" != lost.attribute and bool(piece.tag)


def _is_code_word(piece: Piece, lost: Piece, wanted: Wanted) -> bool:
    """The state "open" or the key "menu.open" does not stand in for the label "Open"."""
    return (
        wanted.kind in ("text", "argument")
        and piece.kind != "text"
        and not piece.key
        and lost.value[:1].isupper()
        and piece.attribute not in (*NOT_CONTENT, "title", "label")
        and re.fullmatch(CODE_WORD, piece.value) is not None
    )


def _gives_class(piece: Piece, wanted: Wanted, generous: bool) -> bool:
    if piece.attribute == "id" or piece.attribute.startswith("data-"):
        return False
    is_compound = re.search(COMPOUND, wanted.value)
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
        is_id = wanted.kind == "testid" or wanted.attribute == "id" or re.search(TEST_ID, wanted.attribute)
        is_likely = (wanted.kind == "testid" and piece.kind == "string") or (
            is_id
            and re.search(ID_PROPERTY, piece.attribute)
            and (piece.attribute or re.search(COMPOUND, wanted.value))
        )
        if not handed_on or not (generous or is_likely):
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
