"""Finds where a name is defined, by the look of a line. It only chooses what to show, so a miss is cheap."""

import re
from collections.abc import Collection, Iterator, Sequence

from reviews.engine.signals.code_lines import indent_of

MAX_DEFINITION_LINES = 60
DEFINITION = re.compile(
    r"\s*(?:(?:export|default|async|abstract|pub)\s+)*(?:def|class|function\*?|interface|enum|func|fn)\s+(\w+)"
    r"|(?:export\s+)?(?:const|let|var|type|model)\s+(\w+)"
    r"|(\w+)\s*(?::[^=]+)?=(?!=)"
    r"|\s+(?:(?:public|private|protected|static|async)\s+)*(?!(?:if|for|while|switch|catch)\b)(\w+)\(.*\).*\{$"
)
LONGEST_LINE = 300


def definitions(lines: Sequence[str], names: Collection[str]) -> Iterator[tuple[str, range]]:
    """Each definition of one of the names, with its lines."""
    for number, line in enumerate(lines, 1):
        match = DEFINITION.match(line[:LONGEST_LINE])
        if match and (name := match[match.lastindex or 0]) in names:
            yield name, range(number, _last_line(lines, number) + 1)


def enclosing(lines: Sequence[str], number: int) -> int | None:
    """The line on which the innermost definition around a line starts, if that is near."""
    depth = indent_of(lines[number - 1])
    for above in range(number - 1, max(0, number - 3 * MAX_DEFINITION_LINES), -1):
        line = lines[above - 1]
        if _opens(line) and indent_of(line) < depth:
            if DEFINITION.match(line[:LONGEST_LINE]):
                return above
            depth = indent_of(line)
    return None


def _last_line(lines: Sequence[str], first: int) -> int:
    depth, last = indent_of(lines[first - 1]), first
    for number, line in enumerate(lines[first : first + MAX_DEFINITION_LINES - 1], first + 1):
        if _opens(line) and indent_of(line) <= depth:
            break
        if line.strip():
            last = number
    return last


def _opens(line: str) -> bool:
    return line.lstrip()[:1] not in ("", ")", "]", "}")
