"""A Guide or a Tour as one HTML file that needs no server, loads nothing and runs no script."""

from html import escape
from pathlib import Path

from localdost.base.paths import asset
from reviews.engine.schema import QaReview
from reviews.engine.scope.records import ChangeScope
from reviews.engine.walkthrough.schema import Guide, Tour
from reviews.render.diff import DiffHtml, caption_html, layout_class
from reviews.render.prose_html import prose_html
from reviews.render.text import printable
from reviews.render.walkthrough_parts import Heading, Lines, Paragraph, Piece, Points, pieces_of, why_empty

STYLES = ("css/tokens.css", "css/code.css", "walkthrough-file.css")
MAX_OPEN_LINES = 400  # a longer diff starts folded


def walkthrough_html(made: Guide | Tour, review: QaReview, scope: ChangeScope) -> str:
    pieces = list(pieces_of(made, review, scope))
    links = "".join(
        f'<a href="#part-{place}">{_text(piece.text)}</a>'
        for place, piece in enumerate(pieces)
        if isinstance(piece, Heading)
    )
    body = "\n".join(_html(piece, place, isinstance(made, Guide)) for place, piece in enumerate(pieces))
    styles = "\n".join(Path(asset("static"), name).read_text("utf-8") for name in STYLES)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{_text(made.title)}</title>
<style>{styles}</style>
<h1>{_text(made.title)}</h1>
<nav aria-label="Contents">{links}</nav>
<main>
{body}
</main>
</html>"""


def _html(piece: Piece, place: int, is_guide: bool) -> str:
    if isinstance(piece, Heading):
        box = '<label><input type="checkbox"> Reviewed</label>' * is_guide
        return f'<header id="part-{place}"><h2>{_text(piece.text)}</h2>{box}</header>'
    if isinstance(piece, Paragraph):
        return f'<p class="{"muted" * piece.quiet}">{prose_html(piece.text)}</p>'
    if isinstance(piece, Points):
        row = '<li><label><input type="checkbox"> {}</label></li>' if piece.to_tick else "<li>{}</li>"
        return f"<ul>{''.join(row.format(prose_html(item)) for item in piece.items)}</ul>"
    return _figure(piece)


def _figure(piece: Lines) -> str:
    file = piece.file
    body = f'<p class="nothing">{why_empty(file)}</p>'
    if piece.lines:
        body = f'<div class="lines">{DiffHtml(file.path).of(piece.lines, range(piece.total))}</div>'
    if len(piece.lines) > MAX_OPEN_LINES:
        body = f'<details><summary class="nothing">Show this large diff</summary>{body}</details>'
    caption = caption_html(file.path, file.old_path, file.status, file.additions, file.deletions)
    layout = layout_class(file.additions, file.deletions)
    return f'<figure class="code {layout}"><figcaption>{caption}</figcaption>{body}</figure>'


def _text(text: str) -> str:
    return escape(printable(text))
