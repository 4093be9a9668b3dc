"""The words by which a browser test finds things, which must be somewhere in the product's code."""

import re
from collections.abc import Callable

QUOTED = r"""(?P<quote>["'])(?P<text>(?:(?!(?P=quote))[^\\\n]){1,200})(?P=quote)"""
BY_WORDS = re.compile(
    r"\b(?:getBy(?:TestId|Text|Label|Placeholder|AltText|Title)|get_by_(?:test_id|text|label|placeholder))\(\s*"
    + QUOTED
)
BY_ROLE = re.compile(r"""\bget_?[Bb]y_?[Rr]ole\([^()]{1,200}?\bname\s*[:=]\s*""" + QUOTED)
BY_CSS = re.compile(r"\blocator\(\s*" + QUOTED)
CSS_NAME = re.compile(r"""[#.]([A-Za-z][\w-]*)|=["']?([\w -]+)""")
SHORTEST = 3


def unknown_locators(code: str, is_in_code: Callable[[str], bool]) -> list[str]:
    """A number is data, and so is a text that the test itself supplies."""
    texts = [match["text"] for pattern in (BY_WORDS, BY_ROLE) for match in pattern.finditer(code)]
    texts += ["".join(name) for match in BY_CSS.finditer(code) for name in CSS_NAME.findall(match["text"])]
    rest = BY_CSS.sub("", BY_ROLE.sub("", BY_WORDS.sub("", code)))
    unknown = []
    for text in dict.fromkeys(texts):
        fixed = max(re.split(r"[\d.,:$€£%]+", text), key=len).strip(" -_#")
        is_supplied = f'"{text}"' in rest or f"'{text}'" in rest
        if len(fixed) >= SHORTEST and not is_supplied and not is_in_code(fixed):
            unknown.append(text)
    return unknown
