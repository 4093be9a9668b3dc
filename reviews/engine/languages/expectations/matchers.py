"""What each locator and assertion demands of its argument."""

import re

from reviews.engine.languages.expectations.assertions import CHAINED_VALUES, TEXT_ASSERTIONS, VALUE_ASSERTIONS
from reviews.engine.languages.expectations.calls import CallSite, is_asserted
from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.expectations.selectors import attribute, is_selector, read_selector
from reviews.engine.languages.syntax import text_of

QUERY = r"(?:get|query|find)(?:all)?by(text|label|placeholder|alt|title|role|testid)(?:text)?"
SELECTOR_CALLS = {
    *("locator", "$", "$$", "$eval", "$$eval", "waitforselector", "queryselector", "queryselectorall"),
    *("closest", "selectone", "cssselect", "css"),
}
MAYBE_SELECTOR_CALLS = {"get", "find", "findall", "select", "children", "parents", "filter", "contains"}
PAGE_ACTIONS = {
    *("click", "dblclick", "fill", "type", "check", "uncheck", "hover", "focus", "press", "tap"),
    *("selectoption", "setinputfiles", "textcontent", "innertext", "inputvalue", "getattribute"),
}
SELENIUM = {
    "ID": "#{}",
    "CLASS_NAME": ".{}",
    "CSS_SELECTOR": "{}",
    "NAME": "[name='{}']",
    "LINK_TEXT": "'{}'",
    "XPATH": "{}",
}
KEPT_SELECTOR = r"[.#][a-z]+[-_]+[a-z]"
TEST_ID_HELPER = r"testid|datacy|datatest|bysel|bycy|bytest|bydata"
EXPECTED_COLUMN = r"expect|error|message|msg"
LOOKING_HELPER = (
    r"expect|assert|verify|should|click|see|wait|find|check|press|choose|select|open|get.*by|toast"
    r"|^(?:get|has|is|goto|navigate|toggle|locate)\w*(?:button|link|tab|menu|item|label|text|heading|toggle|field|visible)$"
)
NEGATED = (
    r"\.not\.[\w.]+$|\.not_to_\w+$|(?i:assert_?not|(?:expect|assert|should)\w*(?:not|no_|hidden|absent))"
)


def is_negated(call: CallSite) -> bool:
    return bool(re.search(NEGATED, call.callee[-60:].rpartition(")")[2])) or (
        call.name in ("should", "and") and call.string(0).startswith("not.")
    )


def wanted_by(call: CallSite | None, value: str, playwright: bool) -> list[Matcher] | None:
    """None when the call is no locator or assertion, which makes the value the test's own."""
    for read in (_query, _selector, _element_assertion, _value_assertion, _helper):
        if call and (wanted := read(call, value, playwright)) is not None:
            return wanted
    # Selectors are often kept as constants, far from the call that takes them.
    is_kept = not call and re.match(KEPT_SELECTOR, value) is not None
    return list(read_selector(value)) if is_selector(value, likely=is_kept) else None


def _query(call: CallSite, value: str, playwright: bool) -> list[Matcher] | None:
    if call.option == "hastext":
        return [Matcher("text", value, "loose")]
    if not (query := re.fullmatch(QUERY, call.name)):
        return None
    if query[1] == "role" and not call.option:
        return [attribute("role", value)]
    if call.option != ("name" if query[1] == "role" else ""):
        return []
    if query[1] == "testid":
        return [Matcher("testid", value)]
    # Playwright takes a substring in any letter case unless told otherwise; Testing Library is the reverse.
    exact = call.has_option(r"exact\W+[Tt]rue") if playwright else not call.has_option(r"exact\W+false")
    role = call.string(call.position - 1) if query[1] == "role" and call.position else query[1]
    return [Matcher("text", value, "exact" if exact else "loose", role="" if role == "text" else role)]


def _selector(call: CallSite, value: str, playwright: bool) -> list[Matcher] | None:
    receiver = call.callee.rpartition(".")[0]
    if call.name in ("findelement", "findelements") and call.position == 1:
        way = text_of(call.arguments[0]).rpartition(".")[2]
        return list(read_selector(SELENIUM.get(way, "").format(value)))
    if call.name in ("find", "findall") and call.option:
        return _soup_filter(call.option, value)
    if call.position == 0 and not call.option:
        if call.name == "getelementbyid":
            return [attribute("id", value)]
        if call.name == "getelementsbyclassname":
            return _classes(value)
        on_page = call.name in PAGE_ACTIONS and receiver.lower().endswith(("page", "frame"))
        likely = call.name in MAYBE_SELECTOR_CALLS and not (
            call.name == "contains" and len(call.arguments) == 1
        )
        if call.name in SELECTOR_CALLS or on_page or (likely and is_selector(value, likely=True)):
            return list(read_selector(value))
    if call.name == "contains" and not call.option:
        if call.position == 0 and call.string(1):
            return []
        return [Matcher("text", value, "loose" if call.has_option(r"matchCase\W+false") else "contains")]
    return None


def _soup_filter(option: str, value: str) -> list[Matcher] | None:
    if option in ("string", "text"):
        return [Matcher("text", value)]
    if option == "class":
        return _classes(value)
    return [attribute(option, value)] if option in ("id", "name") or "-" in option else None


def _element_assertion(call: CallSite, value: str, playwright: bool) -> list[Matcher] | None:
    name, position = call.name, call.position
    if name in ("should", "and"):
        if position == 0:
            return []
        name, position = call.string(0), position - 1
    if name in TEXT_ASSERTIONS and (name != "contain" or name != call.name):
        return [
            Matcher("text", value, "loose" if call.has_option(r"(?i)ignore_?case") else TEXT_ASSERTIONS[name])
        ]
    if name in ("tohaveclass", "tocontainclass", "have.class"):
        return _classes(value)
    if name in ("tohaveattribute", "have.attr"):
        return [attribute(call.string(call.position - 1), value) if position else attribute(value, "")]
    if name in ("tohaveproperty", "have.property") and position == 0:
        return [Matcher("field", value.rpartition(".")[2])]
    return None


def _value_assertion(call: CallSite, value: str, playwright: bool) -> list[Matcher] | None:
    if call.name == "raises" and call.option == "match":
        return [Matcher("value", value, "pattern")]
    if call.name in ("should", "and") and call.position == 1 and call.string(0) in CHAINED_VALUES:
        return [Matcher("value", value, CHAINED_VALUES[call.string(0)])]
    if call.name in ("startswith", "endswith") and is_asserted(call.arguments[0]):
        return [Matcher("value", value, "contains")]
    if call.name not in VALUE_ASSERTIONS:
        return None
    rule, positions = VALUE_ASSERTIONS[call.name]
    if call.position not in positions:
        return []
    is_key = call.name == "assertin" and re.fullmatch(r"[\w-]+", value)
    return [Matcher("value", value, rule), *([Matcher("field", value)] if is_key else [])]


def _helper(call: CallSite, value: str, playwright: bool) -> list[Matcher] | None:
    if call.name == "expect" or call.name.startswith(("asserttemplate", "selectoption")):
        return []
    if call.name == "parametrize" and re.search(EXPECTED_COLUMN, text_of(call.arguments[0])) and " " in value:
        return [Matcher("argument", value, "loose")]
    if re.search(TEST_ID_HELPER, call.name):
        return [Matcher("testid", value, "contains" if call.name.endswith("like") else "exact")]
    if not re.search(LOOKING_HELPER, call.name) or "seed" in call.name or call.name in PAGE_ACTIONS:
        return None
    if is_selector(value, likely=value.startswith((".", "#", "["))):
        return list(read_selector(value))
    return [Matcher("argument", value, "loose")]


def _classes(value: str) -> list[Matcher]:
    return [Matcher("class", name) for name in value.split()]
