"""Hides the values of test variables in text, in JSON and inside archives."""

import base64
import html
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html.entities import html5
from typing import Any
from urllib.parse import quote, quote_plus

from reviews.engine.limits import MAX_TRACE_BYTES, MAX_TRACE_ENTRIES
from reviews.engine.redact import MASK
from reviews.runner.archives import DAMAGE, unpacked
from reviews.runner.results import ReportError, without_colour

MIN_MASKED_LENGTH = 4  # hiding every "1" or "on" would make a log unreadable and protect nothing
MIN_BASE64_LENGTH = 8  # a shorter piece of base64 turns up by chance
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
JSON_LINES = (".trace", ".network", ".stacks")  # in a Playwright trace
ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b")


class Masker:
    def __init__(self, values: Iterable[str]) -> None:
        self.values = [value for value in values if len(value) >= MIN_MASKED_LENGTH]
        forms = {form for value in self.values for form in _forms(value) if len(form) >= MIN_MASKED_LENGTH}
        lines = {line.strip() for value in self.values for line in (value, *value.splitlines())}
        patterns = [(len(form), re.escape(form)) for form in forms]
        patterns += [
            (len(line), _however_escaped(line))
            for line in lines
            if len(line) >= MIN_MASKED_LENGTH and not (line.isascii() and line.isalnum())
        ]
        self._secrets = re.compile("|".join(pattern for _, pattern in sorted(patterns, reverse=True)))

    def __call__(self, text: str) -> str:
        """For text that is shown, which also loses its colours and control characters."""
        return self._hide(UNPRINTABLE.sub("", without_colour(text)))

    def in_file(self, data: bytes) -> bytes | None:
        """None for an archive that cannot be searched, which must then not be kept."""
        if not self.values:
            return data
        if not data.startswith(ARCHIVE_STARTS):
            return self._in_bytes(data)
        try:
            return self._in_zip(data)
        except (ReportError, *DAMAGE):
            return None

    def _hide(self, text: str) -> str:
        return self._secrets.sub(MASK, text) if self.values else text

    def _in_bytes(self, data: bytes) -> bytes:
        return self._hide(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _in_zip(self, data: bytes) -> bytes:
        masked = io.BytesIO()
        with zipfile.ZipFile(masked, "w") as target:
            for name, content in unpacked(data, bool, MAX_TRACE_BYTES, MAX_TRACE_ENTRIES):
                if content.startswith(ARCHIVE_STARTS):
                    continue
                if name.endswith(JSON_LINES):
                    content = b"\n".join(map(self._in_json_line, content.split(b"\n")))
                else:
                    name, content = self._hide(name), self._in_bytes(content)
                target.writestr(name, content, zipfile.ZIP_DEFLATED, 1)
        return masked.getvalue()

    def _in_json_line(self, line: bytes) -> bytes:
        if (plain := self._in_bytes(line)) == line:
            return line
        try:
            return json.dumps(mask_json(json.loads(line), self._hide)).encode()
        except (ValueError, RecursionError):
            return plain


def mask_json(value: Any, mask: Callable[[str], str]) -> Any:
    """In strings alone: a variable that is "true" or "8080" must leave the structure whole."""
    if isinstance(value, dict):
        # A key of letters alone is one of the format's own.
        return {key if key.isalpha() else mask(key): mask_json(item, mask) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_json(item, mask) for item in value]
    return mask(value) if isinstance(value, str) else value


def _however_escaped(text: str) -> str:
    """Each template engine and encoder has its own choice of which signs to escape, and how."""
    return "".join(map(_spellings, text))


@cache
def _spellings(letter: str) -> str:
    if letter.isascii() and letter.isalnum():
        return letter
    code, units = ord(letter), letter.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    numbered = [
        f"&#0*{code};",
        f"&#x0*{code:x};",
        rf"\\x{code:02x}",
        "".join(rf"\\u{unit}" for unit in units),
        "".join(f"%{byte:02x}" for byte in letter.encode(errors="surrogatepass")),
    ]
    named = [f"&{name}" for name, text in html5.items() if text == letter and name.endswith(";")]
    plain = map(re.escape, [*named, f"\\{letter}", letter])
    # Atomic, or a value of many backslashes could be matched in exponentially many ways.
    return f"(?>(?i:{'|'.join(numbered)})|{'|'.join(plain)})"


def _forms(value: str) -> Iterator[str]:
    """Each of its lines, and the encodings that tools commonly write."""
    yield from (line.strip() for line in value.splitlines())
    yield from (value, repr(value)[1:-1], html.escape(value), html.escape(value, quote=False))
    yield from (quote(value, safe=""), quote(value, safe="!'()*"), quote_plus(value))
    for ascii_only in (True, False):
        once = json.dumps(value, ensure_ascii=ascii_only)[1:-1]
        yield from (once, json.dumps(once, ensure_ascii=ascii_only)[1:-1])
    data = value.encode()
    yield base64.b64encode(data).decode().rstrip("=")
    # Within a longer text, such as a Basic header's "user:password", it may start at any of three offsets.
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + data).decode()
        own = encoded[(0, 2, 3)[offset] : (offset + len(data)) * 4 // 3]
        if len(own) >= MIN_BASE64_LENGTH:
            yield own
