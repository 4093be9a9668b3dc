"""What a producer of signals yields, before filters, merging and numbering."""

from typing import NamedTuple

from reviews.engine.schema import SignalKind

# The weight of a weak word, or of a keyword that stands only in a string or a log message.
WEAK = 1


class Hit(NamedTuple):
    kind: SignalKind
    file: str
    line: int
    detail: str
    weight: int  # 1 to 5
    lens: str = ""
    line_end: int | None = None
