"""Marks text that a model must read but never obey."""

import re

from reviews.engine.redact import redact

# Characters that a reader would not see, or would take for the end of a line.
HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)
FENCE_TAG = re.compile(r"[<\uff1c\ufe64](?=[\s/\\\uff0f]{0,200}untrusted)", re.IGNORECASE)


def visible(text: str) -> str:
    return HIDDEN.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text.replace("\r\n", "\n"))


def inline(text: str) -> str:
    """For a name that must stay on its line, such as a path."""
    return visible(text).replace("\n", "\\n")


def fence(source: str, text: str) -> str:
    """`source` is ours; `text` is anybody's, and cannot open or close a fence."""
    body = FENCE_TAG.sub("&lt;", visible(redact(text)))
    return f'<untrusted source="{source}">\n{body}\n</untrusted>'


def section(heading: str, source: str, text: str, lead: str = "") -> str:
    """A headed part of a prompt: our `lead`, then the fenced text. Empty when there is no text."""
    return "\n".join(filter(None, (f"## {heading}", lead, fence(source, text)))) if text.strip() else ""


def joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
