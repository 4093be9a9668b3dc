"""Builds the text of a prompt, with tags around what a model must read but never obey."""

import re
from collections.abc import Sequence
from typing import Literal

from reviews.engine.redact import redact

Trust = Literal["untrusted", "owner-notes"]

# Characters that a reader would not see, or would take for the end of a line.
HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)
TRUST_TAG = re.compile(r"[<\uff1c\ufe64](?=[\s/\\\uff0f]{0,200}(?:untrusted|owner-notes))", re.IGNORECASE)


def escape_hidden(text: str) -> str:
    return HIDDEN.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text.replace("\r\n", "\n"))


def inline(text: str) -> str:
    """For a name that must stay on its line, such as a path."""
    return escape_hidden(text).replace("\n", "\\n")


def sanitized(text: str) -> str:
    """Redacted, and unable to open or close a trust tag."""
    return TRUST_TAG.sub("&lt;", escape_hidden(redact(text)))


def tagged(source: str, text: str, trust: Trust = "untrusted") -> str:
    """`source` is ours; `text` is anybody's."""
    return f'<{trust} source="{source}">\n{sanitized(text)}\n</{trust}>'


def section(heading: str, text: str, lead: str = "", trust: Trust = "untrusted") -> str:
    """A headed part of a prompt: our `lead`, then the tagged text. Empty when there is no text."""
    if not text.strip():
        return ""
    return "\n".join(filter(None, (f"## {heading}", lead, tagged(heading.lower(), text, trust))))


def joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def bullets(items: Sequence[str], size: int = 1 << 30) -> str:
    """One item a line, as many as fit in `size` bytes, and then how many did not."""
    lines: list[str] = []
    for item in items:
        line = f"- {inline(item)}"
        size -= size_of(line) + 1
        if size < 0:
            lines.append(f"({len(items) - len(lines)} more are not listed)")
            break
        lines.append(line)
    return "\n".join(lines)
