"""The statements of a Django or Jinja template: each line of text, and each tag however it is wrapped."""

import re

from reviews.engine.languages.statements import Kind, Statement
from reviews.engine.line_numbers import line_finder

PIECE = (
    r"(?P<comment>\{#.*?(?:#\}|\Z)|<!--.*?(?:-->|\Z)|\{%\s*comment\b.*?(?:endcomment\s*%\}|\Z))"
    r"|\{%[-+\s]*(?P<whole>WHOLE)\b.*?(?:end(?P=whole)\b[-+\s]*%\}|\Z)"
    r"|\{%[-+\s]*(?P<tag>\w*).*?(?:%\}|\Z)|\{\{.*?(?:\}\}|\Z)|\S[^{<\n]*"
)
WHOLE = "blocktranslate|blocktrans|verbatim|raw"  # each runs as one, up to its end tag
# These only give a template its shape.
IDLE = re.compile(r"end\w*|else|empty|block|extends|load|import|from|macro")


def template_statements(text: str) -> dict[int, Statement]:
    line_at = line_finder(text)
    owners: dict[int, Statement] = {}
    heading = None
    whole = WHOLE + "|trans" * ("endtrans" in text)  # Jinja's has an end tag, and Django's has none
    for piece in re.finditer(PIECE.replace("WHOLE", whole), text, re.DOTALL):
        if piece["comment"] or IDLE.fullmatch(piece["tag"] or ""):
            continue
        first = line_at(piece.start())
        lines = {first + n for n, part in enumerate(piece[0].split("\n")) if part.strip()}
        kind: Kind = "clause" if piece["tag"] == "elif" else "statement"
        statement = Statement(kind, first, heading, in_function=True, lines=lines)
        heading = statement if kind == "clause" else None
        for line in lines:
            owners.setdefault(line, statement)
    return owners
