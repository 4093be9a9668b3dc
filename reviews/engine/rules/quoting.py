"""Code inside a sentence."""

from reviews.engine.redact import redact
from reviews.engine.wording import clip

MAX_QUOTE_CHARS = 70


def quote(code: str) -> str:
    """Redacts before it cuts, as half a secret would not be recognised later."""
    line = " ".join(redact(code[: MAX_QUOTE_CHARS * 20]).split()).replace("`", "'")
    return f"`{clip(line, MAX_QUOTE_CHARS)}`"
