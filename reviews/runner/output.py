"""A command's output, kept within a size."""

from collections import deque

from reviews.engine.limits import KB

MAX_LOG_CHARACTERS = 256 * KB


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
