"""A Guide or a Tour as Markdown."""

from collections.abc import Iterator, Sequence

from reviews.engine.schema import QaReview
from reviews.engine.scope.records import ChangeScope
from reviews.engine.walkthrough.schema import Guide, Tour
from reviews.render.escape import code, fenced, for_export, plain, prose
from reviews.render.excerpts import Line
from reviews.render.walkthrough_parts import Heading, Paragraph, Piece, Points, pieces_of, why_empty


def walkthrough_markdown(made: Guide | Tour, review: QaReview, scope: ChangeScope) -> str:
    pieces = map(_markdown, pieces_of(made, review, scope))
    return for_export("\n\n".join([f"# {plain(made.title)}", *pieces]))


def _markdown(piece: Piece) -> str:
    if isinstance(piece, Heading):
        return f"## {plain(piece.text)}".replace("\\. ", ". ", 1)
    if isinstance(piece, Paragraph):
        return prose(piece.text)
    if isinstance(piece, Points):
        return "\n".join(f"- {'[ ] ' * piece.to_tick}{prose(item)}" for item in piece.items)
    file = piece.file
    moved = f" from {code(file.old_path)}" if file.old_path != file.path else ""
    diff = fenced("\n".join(_diff_lines(piece.lines)), "a.diff") if piece.lines else why_empty(file)
    return f"{code(file.path)}, {file.status}{moved}\n\n{diff}"


def _diff_lines(lines: Sequence[Line]) -> Iterator[str]:
    for before, line in zip([None, *lines], lines, strict=False):
        if not before or line.at > before.at + 1:
            yield f"@@ line {line.new} @@"
        yield line.sign + line.text
