"""What a selector, or a value of expected HTML, needs the page to have."""

import re
from collections.abc import Iterator

from reviews.engine.languages.expectations.records import Matcher, Rule
from reviews.engine.languages.literals import HOLE, squash
from reviews.engine.languages.markup.html import markup_values

ENGINE = r"(text|id|data-[\w-]+)\s*=\s*(.+)"
PART = (
    r"""\[@?(?P<attribute>[\w:-]+)\s*(?:(?P<operator>[~|^$*]?=)\s*(?P<value>"[^"]*"|'[^']*'|[^\]\s]*))?[^\]]*\]?"""
    r"""|:(?P<pseudo>has-text|text|text-is|contains)\((?P<text>"[^"]*"|'[^']*'|[^)]*)\)?"""
    r"|:not\([^)]*\)?|(?P<sign>[.#])(?P<name>[A-Za-z_](?:[\w\0-]|\\.)*+)|(?P<either>,)"
    r"|(?P<step>^|[\s>+~]+)(?P<tag>[a-z][a-z0-9]*+(?=[.#[]))?"
)
XPATH_STARTS = ("//", ".//", "(//")
XPATH_TEXT = r"""(?<!not\(contains)[\[(](?:\.|text\(\)|normalize-space\(\.?\))\s*[=,]\s*("[^"]*"|'[^']*')"""
PSEUDO_RULES: dict[str, Rule] = {"text-is": "exact", "contains": "contains"}
UNMISTAKABLE = r"""\[data-[\w-]+[~|^$*]?=|^(?:text|data-test[\w-]*)=|:has-text\("""
LIKELY = r"(?:[a-z][a-z0-9 >]*+)?(?:[.#][A-Za-z_]|\[\w+[-=~|^$*])"
MARKUP = r"""</?[a-z][\w-]*(?:>|\s+[\w-]+[=>\s])|^[\w-]+="[^"]*"(?:\s|>|$)"""


def is_selector(text: str, likely: bool) -> bool:
    """`likely` is for the argument of a call that often takes a selector."""
    return bool(re.search(UNMISTAKABLE, text) or (likely and re.match(LIKELY, text) and "/" not in text))


def is_markup(text: str) -> bool:
    return re.search(MARKUP, text.strip()) is not None


def read_selector(selector: str) -> Iterator[Matcher]:
    for step in map(str.strip, selector.split(">>")):
        if step[:1] in ("'", '"'):
            step = f"text={step}"
        if engine := re.fullmatch(ENGINE, step):
            yield _engine(engine[1], engine[2])
            continue
        if step.startswith(XPATH_STARTS) and (texts := re.findall(XPATH_TEXT, step)):
            yield from (Matcher("text", _unquoted(text), "contains") for text in texts if " or " not in step)
            continue
        parts = list(re.finditer(PART, step))
        # With a comma, any one of the alternatives will do.
        if not any(part["either"] for part in parts):
            yield from _parts(parts)


def _parts(parts: list[re.Match[str]]) -> Iterator[Matcher]:
    tag = ""
    for part in parts:
        if part["step"] is not None:
            tag = part["tag"] or ""
        elif wanted := _part(part):
            yield wanted if part["pseudo"] else wanted._replace(tag=tag)


def _engine(name: str, value: str) -> Matcher:
    if name != "text":
        return attribute(name, _unquoted(value))
    if pattern := re.fullmatch(r"/(.+)/(\w*)", value):
        return regular_expression(Matcher("text", pattern[1]), pattern[2])
    return Matcher("text", _unquoted(value), "loose" if value == _unquoted(value) else "exact")


def _part(part: re.Match[str]) -> Matcher | None:
    if part["attribute"]:
        rule: Rule = "exact" if part["operator"] == "=" else "contains"
        return attribute(part["attribute"], _unquoted(part["value"] or ""), rule)
    if part["pseudo"]:
        return Matcher("text", _unquoted(part["text"]), PSEUDO_RULES.get(part["pseudo"], "loose"))
    if part["sign"]:
        name = part["name"].replace("\\", "")
        return Matcher("class", name) if part["sign"] == "." else attribute("id", name)
    return None


def attribute(name: str, value: str, rule: Rule = "exact") -> Matcher:
    if not value.strip(HOLE):
        return Matcher("attribute", "", "present", name)
    return Matcher("attribute", value, rule, name)


def regular_expression(wanted: Matcher, flags: str = "") -> Matcher:
    return wanted._replace(value=("(?i)" if "i" in flags else "") + wanted.value, rule="pattern")


def read_markup(html: str) -> Iterator[tuple[Matcher, int]]:
    """Each text and attribute, with the number of lines that come before it."""
    if re.match(r"""\s*[\w-]+=["']""", html):
        html = f"<Unknown {html}"
    for item in markup_values(html):
        if item.kind == "attribute":
            yield attribute(item.attribute, item.value)._replace(tag=item.tag), item.line - 1
        elif item.kind == "text" and "<" not in item.value:
            yield Matcher("value", item.value, "contains", tag=item.tag), item.line - 1


def _unquoted(text: str) -> str:
    return squash(text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text)
