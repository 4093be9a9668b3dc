import re
from html import escape

from reviews.render.text import printable


def prose_html(text: str) -> str:
    """Escaped text in which `code` is the only markup."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(printable(text)))
