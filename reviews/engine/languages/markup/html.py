"""The text and attributes of HTML, whether it stands in a template, a component or a test's assertion."""

import re
from collections.abc import Iterator
from html import unescape as unescape_html
from typing import Literal, NamedTuple

from reviews.engine.languages.literals import HOLE, QUOTED, squash, unescape, with_holes, words
from reviews.engine.line_numbers import line_finder

# Template syntax is masked by as many characters as it had, so that offsets still give lines.
BRANCH, PADDING = "\1", "\2"
# A construct that is never closed runs to the end of the file, which keeps the scan linear.
COMMENT = (
    r"<!--[\s\S]*?(?:-->|\Z)|\{#(?!if|each|await|key|snippet).*?(?:#\}|$)|<style\b[\s\S]*?(?:</style>|\Z)"
    r"|\{%-?\s*comment\b[\s\S]*?(?:endcomment\s*-?%\}|\Z)"
)
SCRIPT = r"<script\b[\s\S]*?(?:</script>|\Z)"
TEMPLATE_CODE = r"\{\{[\s\S]*?(?:\}\}|\Z)|\{%[\s\S]*?(?:%\}|\Z)|<%[\s\S]*?(?:%>|\Z)|<\?[\s\S]*?(?:\?>|\Z)"
BRACED_CODE = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
BRANCHES = ("{%", "{#", "{:", "{/", "{{#", "{{/")
TAG = r"""<(/?)([A-Za-z][\w:.-]*+)((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>?"""
ATTRIBUTE = r"""([@:#]?[A-Za-z][\w:.-]*+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?"""
VOID_TAGS = ("input", "img", "br", "hr", "meta", "link", "source", "col")
ROLES = (
    ("button", r"(?i)(?:button|btn|trigger|action|cancel|summary)$"),
    ("link", r"(?i)(?:^a|link)$"),
    ("heading", r"(?i)(?:^h[1-6]|title|heading)$"),
    ("prose", r"(?i)(?:^p|description|paragraph)$"),
)
LOGGED = "()"  # in place of an attribute, for a string that only goes to a log
MAX_DEPTH = 60  # of elements whose role is passed down


class SourceValue(NamedTuple):
    """One value that a file can put before a test."""

    kind: Literal["text", "attribute", "string", "field", "name"]  # a name may become a field elsewhere
    value: str
    line: int
    last_line: int
    attribute: str = ""
    role: str = ""  # what the element around it is: one of ROLES, or empty when that is unknown
    key: str = ""  # the translation key that gave the value
    tag: str = ""  # the HTML element that holds it; empty for a component, which may render any


def role_of(tag: str, outer_role: str) -> str:
    if outer_role in ("button", "link"):
        return outer_role
    return next((role for role, pattern in ROLES if re.search(pattern, tag)), outer_role)


def html_tag(name: str, attributes: str) -> str:
    """Empty for a component, and for an element that is told to act as another."""
    is_plain = re.fullmatch(r"[a-z][a-z0-9]*", name) and name not in ("template", "component", "slot")
    return name if is_plain and not re.search(r"\b(?:role|is)=", attributes) else ""


def quoted_values(code: str, first_line: int = 1) -> Iterator[SourceValue]:
    """The strings of code that is not parsed."""
    for number, line in enumerate(code.split("\n"), first_line):
        if not line.lstrip().startswith(("//", "* ", "/*", "# ", "import ")):
            for match in re.finditer(QUOTED, line):
                if value := with_holes(re.sub(r"[$#]\{[^{}]*\}", HOLE, unescape(match[2]))):
                    yield SourceValue("string", squash(value), number, number)


def markup_values(text: str, single_braces: bool = False) -> list[SourceValue]:
    line_at = line_finder(text)
    items: list[SourceValue] = []

    def mask_code(match: re.Match[str]) -> str:
        items.extend(quoted_values(match[0], line_at(match.start())))
        mark = BRANCH if match[0].startswith((*BRANCHES, "<script")) else HOLE
        return mark.ljust(len(match[0]), PADDING)

    text = re.sub(COMMENT, lambda match: PADDING * len(match[0]), text, flags=re.MULTILINE)
    text = re.sub(SCRIPT, mask_code, text)
    text = re.sub(BRACED_CODE if single_braces else TEMPLATE_CODE, mask_code, text)

    def add_text(start: int, end: int, role: str, tag: str) -> None:
        run = text[start:end]
        spans = [part.span() for part in re.finditer(f"[^{BRANCH}]+", run)]
        for left, right in dict.fromkeys([(0, len(run)), *spans]):
            part = run[left:right]
            if words(part):
                first = start + right - len(part.lstrip(f" \t\r\n{PADDING}"))
                last = start + left + len(part.rstrip()) - 1
                items.append(
                    SourceValue("text", _unmasked(part), line_at(first), line_at(last), role=role, tag=tag)
                )

    opened = [("", "", "")]  # each open element's name, role and HTML tag
    position = 0
    for tag in re.finditer(TAG, text):
        add_text(position, tag.start(), *opened[-1][1:])
        position = tag.end()
        if tag[1]:
            depth = next((at for at in range(len(opened) - 1, 0, -1) if opened[at][0] == tag[2]), len(opened))
            del opened[depth:]
            continue
        role, plain = role_of(tag[2], opened[-1][1]), html_tag(tag[2], tag[3])
        for found in re.finditer(ATTRIBUTE, tag[3]):
            first, last = (line_at(tag.start(3) + at) for at in (found.start(), found.end() - 1))
            value = found[2] or found[3] or found[4] or ""
            items += _attribute(
                SourceValue("attribute", _unmasked(value), first, last, found[1], role, tag=plain), value
            )
        if tag[2] not in VOID_TAGS and not tag[3].endswith("/") and len(opened) < MAX_DEPTH:
            opened.append((tag[2], role, plain))
    add_text(position, len(text), *opened[-1][1:])
    return sorted(items, key=lambda item: item.line)


def _attribute(item: SourceValue, value: str) -> list[SourceValue]:
    name = item.attribute
    if name.startswith("class:"):
        return [item._replace(attribute="class", value=name.removeprefix("class:"))]
    if not name.startswith((":", "@", "v-", "x-")):
        return [item]
    # The value of a bound attribute is code.
    strings = list(quoted_values(value, item.line))
    name = name.removeprefix("v-bind").removeprefix(":")
    if name == "class":
        return [item._replace(attribute=name, value=" ".join(re.findall(r"[\w-]+", value))), *strings]
    return [item._replace(attribute=name, value=HOLE), *strings]


def _unmasked(text: str) -> str:
    return squash(unescape_html(text.replace(PADDING, "").replace(BRANCH, HOLE)))
