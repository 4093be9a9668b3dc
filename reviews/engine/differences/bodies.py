"""Compares two bodies in the way that suits their type."""

import re
from collections.abc import Mapping

from reviews.engine.differences.alignment import unlike
from reviews.engine.differences.captured import Capture
from reviews.engine.differences.content import changed_words, content_edits
from reviews.engine.differences.data import data_edits
from reviews.engine.differences.edits import NOWHERE, Edit
from reviews.engine.differences.pieces import read_html, read_lines
from reviews.engine.differences.places import is_html, place_of
from reviews.engine.differences.sentences import MAX_EXCERPT, excerpts, quoted, reworded
from reviews.engine.differences.varying import masked, shown
from reviews.engine.wording import count, listing

# What a browser runs shows in its pages.
CODE = re.compile("javascript|ecmascript|text/css|x-component|wasm")
ENOUGH_PAGES = 3
FULL_PAGE = 1000  # letters of text
PARAGRAPH = r"\n\s*\n"
PASSWORD = re.compile(rb"""<input\b[^<>]{0,500}?\btype=["']?password""", re.I)
SIGN_IN_WORDS = re.compile(rb"(?:log|sign)[-_ ]?(?:in|on)\b|current-password", re.I)
WHOLE_PAGE = re.compile(rb"<(?:!doctype|html|head|body)[\s>]", re.I)


class Bodies:
    """Of all runs. A body's name is its hash, so each two are compared once."""

    def __init__(self, bodies: Mapping[str, bytes]) -> None:
        self.by_name = dict(bodies)
        self._edits: dict[tuple[str, str, str], list[Edit]] = {}
        self._read: dict[object, list[list[Edit]]] = {}

    def are_missing(self, old: Capture, new: Capture) -> bool:
        sides = ((old.body, new.body), (old.html_body, new.html_body))
        return any(name and name not in self.by_name for two in sides if two[0] != two[1] for name in two)

    def is_whole_page(self, name: str) -> bool:
        return bool(WHOLE_PAGE.search(self.by_name.get(name, b"")[:4000]))

    def is_sign_in_form(self, capture: Capture) -> bool:
        """Not one that sets a password, which asks for it twice, nor a box in the corner of a full page."""
        body = self.by_name.get(capture.body, b"") if is_html(capture) else b""
        if b"password" not in body or len(fields := list(PASSWORD.finditer(body))) != 1:
            return False
        start = max(body.rfind(b"<form", 0, fields[0].start()), 0)
        end = body.find(b"</form", start)
        if not SIGN_IN_WORDS.search(body, start, end if end > 0 else len(body)):
            return False
        pieces = read_html(self.text(capture.body, capture.content_type))
        headings = " ".join(piece.words for piece in pieces if piece.role in ("title", "heading"))
        is_full = sum(len(piece.words) for piece in pieces if piece.role == "text") > FULL_PAGE
        return not is_full or bool(SIGN_IN_WORDS.search(headings.encode()))

    def text(self, name: str, content_type: str = "") -> str:
        body = self.by_name.get(name, b"")
        is_latin = re.search('charset="?(?:iso-8859|latin|windows)', content_type, re.I)
        return body.decode("cp1252" if is_latin else "utf-8-sig", errors="replace")

    def opening(self, capture: Capture) -> str:
        """The start of its words."""
        name = capture.body or capture.html_body
        text = self.text(name, capture.content_type)[:100_000]
        if is_html(capture) or name == capture.html_body:
            text = "\n".join(piece.words for piece in read_html(text) if piece.role in ("heading", "text"))
        return "" if "\0" in text else shown(masked(text[:5000]), 300)

    def is_in_view(self, edit: Edit, old: Capture, new: Capture) -> bool:
        """A dialog's words are in its page also while it is closed."""
        sides = ((edit.gone, old.shown_text), (edit.came, new.shown_text))
        texts = [(words, self.text(name).casefold()) for words, name in sides if words and name]
        return bool(texts) and all(
            word.casefold() in text for words, text in texts for word in words if word.isalnum()
        )

    def share_edited(self, capture: Capture, edits: list[Edit]) -> float:
        """Roughly, by the length of its text."""
        text = self.text(capture.body)
        length = sum(len(piece.words) for piece in read_html(text)) if is_html(capture) else len(text) // 2
        is_whole = any(edit.action == "file" for edit in edits)
        return 1 if is_whole else sum(len(e.before) for e in edits if e.kind != "markup") / max(length, 1)

    def edits(self, old: Capture, new: Capture) -> list[Edit]:
        if new.kind == "mail":
            return self._mail(old, new)
        if old.body == new.body or CODE.search(new.content_type):
            return []
        form = "html" if is_html(new) else "data" if 200 <= new.status < 300 else "error"
        return self._between(old.body, new.body, form, new)

    def _between(self, old: str, new: str, form: str, capture: Capture) -> list[Edit]:
        if old == new or any(name and name not in self.by_name for name in (old, new)):
            return []
        if (old, new, form) not in self._edits:
            texts = self.text(old, capture.content_type), self.text(new, capture.content_type)
            if form == "html":
                self._edits[old, new, form] = self._page_edits(*texts, place_of(capture))
            elif any("\0" in text or text.count("\ufffd") > 10 for text in texts):
                sizes = [count(len(self.by_name.get(name, b"")), "byte") for name in (old, new)]
                edit = Edit("value", "the file is different", sizes[0], sizes[1], action="file")
                self._edits[old, new, form] = [edit._replace(spot=f"file {place_of(capture)}")]
            else:
                self._edits[old, new, form] = _text_edits(*texts, form)
        return self._edits[old, new, form]

    def _page_edits(self, old: str, new: str, place: str) -> list[Edit]:
        """Parsing is slow. An edit to lines that meant the same on a route's first pages does on the rest."""
        if not (lines := _unlike_lines(old, new)):
            return []
        earlier = self._read.setdefault((place, lines), [])
        if len(earlier) >= ENOUGH_PAGES and earlier.count(earlier[0]) == len(earlier):
            return earlier[0]
        edits = content_edits(read_html(old), read_html(new))
        earlier.append([edit._replace(span=NOWHERE) for edit in edits])
        return edits

    def _mail(self, old: Capture, new: Capture) -> list[Edit]:
        found = []
        before, after = (" ".join(masked(side.subject).split()) for side in (old, new))
        if before != after:
            gone, came, form = changed_words(before, after)
            edit = Edit("mail", f"the subject {reworded(before, after)}", *excerpts(before, after))
            found.append(edit._replace(gone=gone, came=came, form=form, spot="subject", action="reworded"))
        was, now = (sorted({masked(address) for address in side.recipients}) for side in (old, new))
        if was != now:
            to = [listing([*map(quoted, side)], 2) or "nobody" for side in (was, now)]
            sides = shown(", ".join(was), MAX_EXCERPT), shown(", ".join(now), MAX_EXCERPT)
            edit = Edit("mail", f"now goes to {to[1]} in place of {to[0]}", *sides)
            found.append(edit._replace(spot="recipients", action="reworded"))
        in_html = self._between(old.html_body, new.html_body, "html", new)
        in_text = self._between(old.body, new.body, "mail", new)
        # Both parts mostly say the same, and the HTML is what people see.
        said = frozenset[str]().union(*(edit.gone | edit.came for edit in in_html if edit.kind != "markup"))
        found += in_html
        found += [e._replace(span=NOWHERE) for e in in_text if not (said and _is_said(e.gone | e.came, said))]
        return [
            edit._replace(kind="markup" if edit.kind == "markup" else "mail", spot=f"mail {edit.spot}")
            for edit in found
        ]


def _is_said(words: frozenset[str], said: frozenset[str]) -> bool:
    return 2 * len(words & said) >= len(words)


def _text_edits(old: str, new: str, form: str) -> list[Edit]:
    if form == "mail":
        sides = [read_lines(text, "text", PARAGRAPH) for text in (old, new)]
        as_text = ([p._replace(content=("text", *p.content[1:])) for p in side] for side in sides)
        return content_edits(*as_text)
    if (edits := data_edits(old, new, form == "data")) is not None:
        return edits
    return [e._replace(kind="value") for e in content_edits(read_lines(old, "line"), read_lines(new, "line"))]


def _unlike_lines(old: str, new: str) -> tuple[tuple[str, str], ...]:
    """But for those with only another token: one more random draw alters one in every later page."""
    before, after = (text.replace("><", ">\n<").split("\n") for text in (old, new))
    if len(before) == len(after):
        runs = [(one, other) for one, other in zip(before, after, strict=True) if one != other]
    else:
        runs = [
            ("\n".join(before[left.start : left.stop]), "\n".join(after[right.start : right.stop]))
            for left, right in unlike(before, after)
        ]
    steady = ((masked(one), masked(other)) for one, other in runs)
    return tuple((one, other) for one, other in steady if one.strip() != other.strip())
