"""The Tour and the Guide. Neither holds code: an anchor points into the real diff."""

from typing import Literal

from reviews.engine.schema import CodeRef, Part

Kind = Literal["guide", "tour"]
MAX_CHAPTERS = 10
MAX_STOPS = 6
MAX_STOP_ANCHORS = 3
MAX_ANCHOR_LINES = 30  # of a stop, which has to fit a five-minute read


class Anchor(Part):
    """Lines at the head. Both are 0 for a file that has none to show there: removed, binary or only moved."""

    file: str
    line: int
    line_end: int

    @property
    def ref(self) -> CodeRef:
        return CodeRef(file=self.file, line=self.line, line_end=self.line_end)

    def __str__(self) -> str:
        return str(self.ref)


class ChangedRange(Anchor):
    """Edits so close together that a diff shows them as one piece."""

    key: str  # the same on a later push, unless these lines changed
    additions: int
    deletions: int


class Chapter(Part):
    title: str
    explanation: str  # paragraphs, with an empty line between them
    anchors: list[ChangedRange]
    generated: bool = False  # lockfiles, generated and ignored files

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(anchor.file for anchor in self.anchors))

    @property
    def additions(self) -> int:
        return sum(anchor.additions for anchor in self.anchors)

    @property
    def deletions(self) -> int:
        return sum(anchor.deletions for anchor in self.anchors)


class StopAnchor(Anchor):
    label: str = ""


class Stop(Part):
    title: str
    gist: str
    detail: str
    transition: str  # leads to the next stop
    anchors: list[StopAnchor]


class Walkthrough(Part):
    version: Literal[1] = 1
    title: str
    intent: str
    base: str
    head: str
    backend: str = "rules"
    model: str = ""
    notes: list[str] = []  # what a reader should know of how it was made


class Guide(Walkthrough):
    chapters: list[Chapter]


class Tour(Walkthrough):
    greeting: str
    before: str
    after: str
    key_takeaways: list[str]
    stops: list[Stop]
