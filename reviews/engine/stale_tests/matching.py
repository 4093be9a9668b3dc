"""Whether a value of a source file gives a test what it looks for.

A value that the change took away must clearly have given it. A value at the head gets the benefit of the
doubt (`generous`). Both choices lead to silence when the answer is unsure.
"""

import re

from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.literals import HOLE, words
from reviews.engine.languages.markup.html import LOGGED, SourceValue
from reviews.engine.stale_tests.text_match import text_matches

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


def wanted_words(wanted: Matcher) -> list[str]:
    if wanted.rule == "present":
        return words(wanted.attribute)
    return words(
        re.sub(r"\\\w|\(\?\w+\)|\[[^\]]*\]?", " ", wanted.value) if wanted.rule == "pattern" else wanted.value
    )


def is_distinctive(wanted: Matcher) -> bool:
    return len(wanted_words(wanted)) > 1 or re.search(r"[a-z][A-Z]", wanted.value) is not None


def gives(item: SourceValue, wanted: Matcher, generous: bool = False) -> bool:
    if item.attribute == LOGGED and wanted.kind not in ("value", "argument", "field"):
        return False
    if wanted.kind in ("field", "column"):
        return item.value == wanted.value and (generous or item.kind in ("field", "string"))
    if item.kind in ("field", "name"):
        return generous and wanted.kind != "text" and item.value == (wanted.attribute or wanted.value)
    if wanted.kind == "class":
        return _gives_class(item, wanted, generous)
    if wanted.kind in ("testid", "attribute"):
        return _gives_attribute(item, wanted, generous)
    if wanted.kind == "text" and not _could_show(item, wanted, generous):
        return False
    if wanted.kind == "value" and wanted.rule == "contains" and wanted.value == item.attribute:
        return True
    if wanted.kind == "argument" and not generous:
        return text_matches(
            item.value, wanted.value, "contains" if " " in wanted.value else "exact", generous
        )
    return text_matches(item.value, wanted.value, wanted.rule, generous)


def is_part(item: SourceValue, wanted: Matcher) -> bool:
    """Whether the value is much of a sentence that the code puts together from several."""
    if wanted.kind not in ("text", "value", "argument") or wanted.rule == "pattern":
        return False
    if item.attribute == LOGGED and wanted.kind == "text":
        return False
    part = item.value.strip(f"{HOLE} ")
    if part.count(" ") < MIN_PART_WORDS - 1 or len(part) * 3 < len(wanted.value):
        return False
    return not re.fullmatch(UNSEEN_ATTRIBUTE, item.attribute) and text_matches(
        wanted.value, part, "contains", False
    )


def is_whole(item: SourceValue, wanted: Matcher) -> bool:
    """Whether the value says what the test wants and no more."""
    return words(item.value) == wanted_words(wanted)


def replaces(item: SourceValue, lost: SourceValue, wanted: Matcher) -> bool:
    """Whether a value at the head serves the test as the lost one did."""
    if item.attribute == LOGGED != lost.attribute:
        return False
    if _is_other_element(item, lost, wanted) or _is_other_attribute(item, lost, wanted):
        return False
    if is_part(item, wanted) and (len(item.value) >= len(lost.value) or not gives(lost, wanted)):
        return set(words(lost.value)).issubset(words(item.value))
    if _is_code_word(item, lost, wanted):
        return False
    if wanted.rule != "pattern" and 0 < item.value.count(HOLE) <= lost.value.count(HOLE):
        # Only a new hole can have taken in words that were written out before.
        needed = set(words(lost.value)).intersection(words(wanted.value))
        if not needed.issubset(words(item.value)):
            return False
    if wanted.kind == "text" and not wanted.role and item.attribute in NOT_CONTENT:
        return item.attribute == lost.attribute and gives(item, wanted, generous=True)
    return gives(item, wanted, generous=True)


def _is_other_element(item: SourceValue, lost: SourceValue, wanted: Matcher) -> bool:
    """Whether the test asks for the element that had the value, and an element of another kind has it now."""
    if wanted.role in ROLE_TAGS and lost.role == wanted.role != item.role:
        return item.tag == ROLE_TAGS.get(item.role)
    return bool(wanted.tag and item.tag) and wanted.tag == lost.tag != item.tag


def _is_other_attribute(item: SourceValue, lost: SourceValue, wanted: Matcher) -> bool:
    """Whether the value now stands where this kind of search does not look."""
    if wanted.role in ATTRIBUTE_SEARCHES and lost.attribute == wanted.role != item.attribute:
        return item.kind == "text" or item.attribute in (*NOT_CONTENT, *ATTRIBUTE_SEARCHES)
    return wanted.role == "label" and item.attribute == "placeholder" != lost.attribute and bool(item.tag)


def _is_code_word(item: SourceValue, lost: SourceValue, wanted: Matcher) -> bool:
    """The state "open" or the key "menu.open" does not stand in for the label "Open"."""
    return (
        wanted.kind in ("text", "argument")
        and item.kind != "text"
        and not item.key
        and lost.value[:1].isupper()
        and item.attribute not in (*NOT_CONTENT, "title", "label")
        and re.fullmatch(CODE_WORD, item.value) is not None
    )


def _gives_class(item: SourceValue, wanted: Matcher, generous: bool) -> bool:
    if item.attribute == "id" or item.attribute.startswith("data-"):
        return False
    is_compound = re.search(COMPOUND, wanted.value)
    if "class" not in item.attribute.lower() and (item.kind == "text" or not (generous or is_compound)):
        return False
    names = item.value.split()
    return any(text_matches(name, wanted.value, wanted.rule, generous) for name in names) or (
        wanted.value in item.value.replace(HOLE, " ").split()
    )


def _gives_attribute(item: SourceValue, wanted: Matcher, generous: bool) -> bool:
    same_name = (
        item.attribute == wanted.attribute if wanted.attribute else bool(re.search(TEST_ID, item.attribute))
    )
    if wanted.rule == "present":
        return same_name or (generous and wanted.attribute in item.value.split())
    if not same_name:
        # A string or a component's property may end up in the attribute; another data attribute cannot.
        handed_on = item.kind != "text" and not item.attribute.startswith("data-")
        is_id = wanted.kind == "testid" or wanted.attribute == "id" or re.search(TEST_ID, wanted.attribute)
        is_likely = (wanted.kind == "testid" and item.kind == "string") or (
            is_id
            and re.search(ID_PROPERTY, item.attribute)
            and (item.attribute or re.search(COMPOUND, wanted.value))
        )
        if not handed_on or not (generous or is_likely):
            return False
    if wanted.attribute == "class" and sorted(item.value.split()) == sorted(wanted.value.split()):
        return True
    return text_matches(item.value, wanted.value, wanted.rule, generous and same_name)


def _could_show(item: SourceValue, wanted: Matcher, generous: bool) -> bool:
    if re.fullmatch(UNSEEN_ATTRIBUTE, item.attribute) or re.search(TEST_ID, item.attribute):
        return generous and item.attribute == "name" and item.value == wanted.value
    if wanted.role == "placeholder":
        return item.kind != "text"
    if wanted.role == "heading":
        return item.role not in ("button", "prose")
    if wanted.role in CONTROLS and item.role not in CONTROLS:
        is_label = len(words(item.value)) <= len(wanted_words(wanted)) + MAX_LABEL_WORDS
        return not item.role and is_label
    return True
