"""Says what became of a page's pieces, in the words on the screen."""

from collections.abc import Sequence
from itertools import groupby

from reviews.engine.differences.alignment import unlike
from reviews.engine.differences.pieces import FLAGS, Piece
from reviews.engine.differences.varying import shown, shown_value
from reviews.engine.wording import clip, count, listing

MAX_QUOTE = 60
MAX_NAME = 40
MAX_EXCERPT = 400
TEXTS = ("text", "line", "label", "heading", "title", "hint")
# For a plain text, a heading or a link that follows says less than the text does.
TELLING = ("heading", "text", "line", "button", "menu", "field", "label", "link")
VERBS = {
    "href": "leads to", "action": "is sent to", "formaction": "is sent to", "method": "is sent by",
    "src": "shows", "name": "is sent as", "value": "has the value", "placeholder": "suggests",
    "title": "has the hint", "alt": "is described as", "aria-label": "is read out as",
}  # fmt: skip
STATES = {"readonly": "read-only", "multiple": "open to several choices", "download": "a download"}


def quoted(text: str, length: int = MAX_QUOTE) -> str:
    return f"“{_clip_at_word(shown(text, 2 * length), length)}”"


def _clip_at_word(text: str, length: int) -> str:
    start = text[:length].rpartition(" ")[0]
    return f"{start}…" if len(text) > length and 2 * len(start) > length else clip(text, length)


def label_of(piece: Piece) -> str:
    met = piece.attributes
    own = piece.name if piece.role in ("field", "menu") else piece.words or piece.name
    value = met.get("value") if piece.role in ("button", "choice") else ""
    names = (met.get(key) for key in ("aria-label", "alt", "title", "placeholder", "name"))
    return shown(own or value or next(filter(None, names), ""), MAX_NAME)


def name_of(piece: Piece) -> str:
    """ "the button Add Check", or "the text “No checks yet”"."""
    if piece.role in TEXTS:
        return f"the {piece.role} {quoted(piece.words)}"
    if label := label_of(piece):
        return f"the {piece.role} {label}"
    return "the page" if piece.role == "end" else f"{'an' if piece.role[0] in 'aeiou' else 'a'} {piece.role}"


def plain_text(pieces: Sequence[Piece]) -> str:
    """A link that is part of a text is not repeated."""
    lines: list[str] = []
    for piece in pieces[:40]:
        if not piece.words or not (lines and piece.role == "link" and piece.words in lines[-1]):
            lines.append(piece.words if piece.words and piece.role != "field" else f"[{name_of(piece)}]")
    return shown("\n".join(lines), 2 * MAX_EXCERPT)


def came_or_went(pieces: Sequence[Piece], came: bool) -> str:
    first = pieces[0]
    if all(piece.role == "option" and piece.name == first.name for piece in pieces):
        menu = f"the menu {shown(first.name, MAX_NAME)}" if first.name else "a menu"
        options = listing([label_of(piece) or "(empty)" for piece in pieces[:4]] + [""] * len(pieces[4:]))
        return f"{menu} {'gains' if came else 'loses'} the option{'s' * (len(pieces) > 1)} {options}"
    if first.role == "line":
        lines = f"{count(len(pieces), 'line')}, from" if pieces[1:] else "the line"
        return f"{'gains' if came else 'loses'} {lines} {quoted(first.words)}"
    told = _most_telling(pieces)
    if len(told) == 1 and told[0].role == "text":
        return f"{'now' if came else 'no longer'} says {quoted(told[0].words, 2 * MAX_QUOTE)}"
    names = listing([name_of(piece) for piece in told[:2]] + [""] * len(told[2:]), 2)
    if told[1:] and all(piece.role == told[0].role not in TEXTS and label_of(piece) for piece in told[:3]):
        plural = told[0].role + ("es" if told[0].role == "checkbox" else "s")
        names = f"the {plural} {listing([*map(label_of, told[:3]), *[''] * len(told[3:])])}"
    return f"gains {names}" if came else f"{names} {'are' if told[1:] else 'is'} gone"


def _most_telling(pieces: Sequence[Piece]) -> list[Piece]:
    """Without what another of them implies: a text's links, a field's label, a menu's options."""
    names = {piece.name for piece in pieces}
    told: list[Piece] = []
    for piece in pieces:
        is_in_text = (
            told and told[-1].role in TEXTS and piece.role == "link" and piece.words in told[-1].words
        )
        is_label = piece.role == "label" and piece.words.rstrip(" :*") in names
        if piece.role in (*TELLING, "checkbox", "choice") and not (is_in_text or is_label):
            told.append(piece)
    return [piece for piece, _ in groupby(told)] or list(pieces)


def reworded(old: str, new: str, piece: Piece | None = None) -> str:
    before, after = excerpts(old, new, MAX_QUOTE)
    if piece is None or piece.role in ("text", "line"):
        subject = ""
    elif piece.role == "field":
        subject = f"{name_of(piece)} "
    else:
        subject = (
            f"{'an' if piece.role == 'option' else 'the' if piece.role == 'title' else 'a'} {piece.role} "
        )
    return f"{subject}now says “{after}” in place of “{before}”"


def excerpts(old: str, new: str, length: int = MAX_EXCERPT) -> tuple[str, str]:
    """Both texts from just before their first unlike word, if they are too long to give whole."""
    sides = [shown(text) for text in (old, new)]
    if max(map(len, sides)) <= length:
        return sides[0], sides[1]
    old_words, new_words = (side.split() for side in sides)
    changes = unlike(old_words, new_words) or [(range(0), range(0))]
    context = length // 30

    def cut(words: list[str], side: int) -> str:
        start, stop = max(0, changes[0][side].start - context), changes[-1][side].stop + context
        return _clip_at_word(
            "…" * (start > 0) + " ".join(words[start:stop]) + "…" * (stop < len(words)), length
        )

    return cut(old_words, 0), cut(new_words, 1)


def attribute_change(old: Piece, new: Piece, key: str) -> tuple[str, str, str]:
    """The sentence, and the value on each side."""
    before, after = old.attributes.get(key), new.attributes.get(key)
    name = name_of(new if label_of(new) == label_of(old) else old)
    if key in FLAGS:
        state = STATES.get(key, key)
        sentence = f"{name} is {'now' if before is None else 'no longer'} {state}"
        return (sentence, f"not {state}", state) if before is None else (sentence, state, f"not {state}")
    secret = "password" if new.attributes.get("type") == "password" else new.attributes.get("name", "")
    holder = secret if key == "value" else key
    old_value, new_value = (shown_value(holder, value or "") for value in (before, after))
    was, now = excerpts(old_value, new_value, MAX_QUOTE)
    verb = VERBS.get(key, f"has the {key}")
    when = "no longer" if after is None else "now"
    verb = verb.replace("is ", f"is {when} ", 1) if verb.startswith("is ") else f"{when} {verb}"
    value = f"“{was}”" if after is None else f"“{now}”" + f" in place of “{was}”" * (before is not None)
    return f"{name} {verb} {value}", *excerpts(old_value, new_value)
