"""Splits the code into pages, one for each message, and tracks which lines the model has seen."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from reviews.engine.analysis import Analysis
from reviews.engine.limits import KB
from reviews.engine.passes.conversation import MAX_ROUNDS, Received
from reviews.engine.passes.passages import (
    MAX_PASSAGE_BYTES,
    NARROW_CONTEXT,
    WIDE_CONTEXT,
    Passage,
    diff_passages,
    hunk_label,
    text_of,
)
from reviews.engine.passes.prompt_text import bullets, joined, section, size_of
from reviews.engine.passes.related import related_passages
from reviews.engine.scope.records import FileScope

MAX_RELATED_BYTES = 40 * KB
WIDE_CONTEXT_SHARE = 0.6  # a diff that would take more of a message is shown with narrow context
HEADINGS_BYTES = 600
LISTS_SHARE = 20  # a list of paths takes at most this fraction of a message
CLASS_ORDER = ("migration", "source", "config", "test", "docs")


def is_for_reading(file: FileScope) -> bool:
    """The others are named in the brief, and judged by scripts alone."""
    return file.file_class in CLASS_ORDER and not file.ignored


@dataclass(frozen=True)
class CodeContext:
    """The code that one review's passes draw on."""

    diff: list[Passage]  # the most important first
    related: list[Passage]
    message_bytes: int


def gather_code(analysis: Analysis, message_bytes: int) -> CodeContext:
    diff = whole_diff(analysis, message_bytes)
    if not all(passage.text for passage in diff):
        return CodeContext(diff, [], message_bytes)
    related = related_passages(analysis, diff, min(MAX_RELATED_BYTES, message_bytes // 3))
    return CodeContext(diff, related, message_bytes)


def whole_diff(analysis: Analysis, message_bytes: int) -> list[Passage]:
    weight = {signal.file: signal.weight for signal in reversed(analysis.signals)}
    files = sorted(
        filter(is_for_reading, analysis.scope.files),
        key=lambda file: (
            not file.behavioural,
            file.status == "removed",
            CLASS_ORDER.index(file.file_class),
            -weight.get(file.path, 0),
        ),
    )
    roomy = message_bytes * WIDE_CONTEXT_SHARE
    changed = sum(len(line) for file in files for h in file.hunks for line in (*h.removed, *h.added))
    for context in (WIDE_CONTEXT, NARROW_CONTEXT) if changed <= roomy else (NARROW_CONTEXT,):
        diff = list(_diff(files, context, message_bytes))
        if sum(passage.size for passage in diff) <= roomy:
            break
    return diff


def _diff(files: Sequence[FileScope], context: int, message_bytes: int) -> Iterator[Passage]:
    """Once every message is full, a file gets a passage without text: it is counted, but never sent."""
    room = MAX_ROUNDS * message_bytes
    piece = min(MAX_PASSAGE_BYTES, message_bytes // 4)
    for file in files:
        if room > 0:
            for passage in diff_passages(file, context if file.behavioural else NARROW_CONTEXT, piece):
                room -= passage.size if passage.size <= message_bytes else 0
                yield passage
        elif file.hunks:
            yield Passage(file.path, "", range(0), file.hunks)


class PagedPrompt:
    """`needed` passages take as many messages as a conversation has; `optional` ones fill what is left."""

    def __init__(
        self, opening: str, closing: str, needed: Sequence[Passage], optional: Sequence[Passage], size: int
    ) -> None:
        self.needed = needed
        self.pages: list[list[Passage]] = []
        left = list(needed)
        room = size - size_of(opening + closing)
        while not self.pages or (left and len(self.pages) < MAX_ROUNDS):
            page, left, room = _fill(left, room - HEADINGS_BYTES - size // LISTS_SHARE)
            if self.pages and not page:
                break
            self.pages.append(page)
            spare, room = room, size
        self.pages[-1] += _fill(optional, spare)[0]
        self.messages = [self._message(number, size) for number in range(len(self.pages))]
        self.messages[0] = joined(opening, self.messages[0], closing)

    def _message(self, number: int, size: int) -> str:
        page = self.pages[number]
        later = dict.fromkeys(p.file for rest in self.pages[number + 1 :] for p in rest if p.hunks)
        return joined(
            section("More of the diff" if number else "Diff", text_of(p for p in page if p.hunks)),
            section("Related code", text_of(p for p in page if not p.hunks), "None of these lines changed."),
            section(
                "Still to come",
                bullets(list(later), size // LISTS_SHARE),
                "More of these files follows in a later message. Answer now on what you have seen.",
            ),
        )

    def lines_seen(self, received: Received) -> dict[str, set[int]]:
        seen: dict[str, set[int]] = {}
        for page in self.pages[: received.messages]:
            for passage in page:
                seen.setdefault(passage.file, set()).update(passage.lines)
        for read in received.reads:
            seen.setdefault(read.file, set()).update(range(read.first, read.last + 1))
        return seen

    def undelivered(self, received: Received) -> list[str]:
        sent = {id(passage) for page in self.pages[: received.messages] for passage in page}
        seen = self.lines_seen(received)
        unsent = {id(h): (p.file, h) for p in self.needed if id(p) not in sent for h in p.hunks}
        return [
            hunk_label(path, hunk)
            for path, hunk in unsent.values()
            # Reading the file itself shows what was added, but not what was removed.
            if hunk.removed or not seen.get(path, set()).issuperset(hunk.anchors)
        ]


def _fill(passages: Collection[Passage], room: int) -> tuple[list[Passage], list[Passage], int]:
    taken, left = [], []
    for passage in passages:
        if passage.text and passage.size <= room:
            room -= passage.size
            taken.append(passage)
        else:
            left.append(passage)
    return taken, left, room
