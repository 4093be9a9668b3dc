"""A command's output: masked, and kept within a size."""

import base64
import json
import re
from collections import deque
from collections.abc import Callable, Iterable
from urllib.parse import quote, quote_plus

from reviews.engine.limits import KB
from reviews.engine.redact import MASK
from reviews.runner.results import without_colour

MAX_LOG_CHARACTERS = 256 * KB
MIN_MASKED_LENGTH = 4  # hiding every "1" or "on" would make a log unreadable and protect nothing
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

Mask = Callable[[str], str]


def masker(values: Iterable[str]) -> Mask:
    """Hides each value, each of its lines, and the encodings that tools commonly print."""
    forms = {
        form
        for value in values
        if len(value) >= MIN_MASKED_LENGTH
        for form in (
            *(line.strip() for line in value.splitlines()),
            *(value, quote(value, safe=""), quote_plus(value), json.dumps(value)[1:-1], repr(value)[1:-1]),
            base64.b64encode(value.encode()).decode().rstrip("="),
        )
        if len(form) >= MIN_MASKED_LENGTH
    }
    secrets = re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)")
    return lambda text: secrets.sub(MASK, UNPRINTABLE.sub("", without_colour(text)))


def both_ends(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    start = length // 2
    return f"{text[:start]}\n[{len(text) - length:,} characters left out]\n{text[start - length :]}"


class Transcript:
    """Keeps the start and the end of any number of lines."""

    def __init__(self) -> None:
        self._start: list[str] = []
        self._end: deque[str] = deque()
        self._start_size = self._end_size = self._dropped = 0

    def add(self, line: str) -> None:
        line = both_ends(line, MAX_LOG_CHARACTERS // 16)
        if self._start_size < MAX_LOG_CHARACTERS // 4:
            self._start.append(line)
            self._start_size += len(line) + 1
            return
        self._end.append(line)
        self._end_size += len(line) + 1
        while self._start_size + self._end_size > MAX_LOG_CHARACTERS:
            self._end_size -= len(self._end.popleft()) + 1
            self._dropped += 1

    def __str__(self) -> str:
        gap = [f"[{self._dropped:,} lines left out]"] if self._dropped else []
        return "\n".join([*self._start, *gap, *self._end])
