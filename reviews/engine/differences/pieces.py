"""Reads a body as the pieces that a user meets: blocks of text, links, buttons and fields."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from reviews.engine.differences.varying import GAP, masked, tokens, without_numbers

Attributes = tuple[tuple[str, str], ...]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FLAGS = _set("required disabled readonly checked selected multiple download")
MET = FLAGS | _set(
    "href action method formaction formmethod target name value type maxlength minlength min max step "
    "pattern accept placeholder alt title aria-label src"
)
DEFAULTS = {("input", "type", "text"), ("button", "type", "submit"), ("form", "method", "get")}
INLINE = _set(
    "abbr b bdi bdo big br cite code data del dfn em font i ins kbd mark q s samp small span strike strong "
    "sub sup time tt u var wbr svg path use g source track picture"
)
# The parser leaves these open, or a browser adds them by itself.
UNNESTED = _set("source track wbr embed html head body tbody")
UNSEEN = _set("script style")
WITH_WORDS = {"a": "link", "button": "button", "option": "option", "textarea": "field"}
WITHOUT_WORDS = {"input": "field", "select": "menu", "form": "form", "img": "image", "iframe": "frame"}
INPUTS = {"submit": "button", "button": "button", "reset": "button", "hidden": "hidden field"}
INPUTS |= {"checkbox": "checkbox", "radio": "choice"}
BLOCKS = {"title": "title", "label": "label", "th": "heading"} | {f"h{n}": "heading" for n in range(1, 7)}
FORGERY_TOKEN = re.compile("csrf|xsrf|authenticity|nonce|verificationtoken", re.I)
BOUNDARY = "\0"  # stands for an inline tag; the parser lets none through


class Piece(NamedTuple):
    content: tuple[str, str, Attributes]  # the role, the words however they are spaced, and what users meet
    words: str
    spot: str
    markup: tuple[str, ...] = ()  # the tags since the piece before
    name: str = ""  # of a field: its label. Of an option: its menu's

    @property
    def role(self) -> str:
        return self.content[0]

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self.content[2])


class _Tag(NamedTuple):
    met: Attributes
    markup: str
    step: str  # in a spot
    role: str
    id: str  # or the one that a label is for


def read_html(text: str) -> list[Piece]:
    # Unlike a tree, events have no limit on depth.
    from lxml import etree

    reader = _Reader()
    etree.fromstring(
        text.encode(errors="replace"), etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    )
    return reader.pieces


def read_lines(text: str, spot: str, separator: str = r"\n|(?<=>)(?=<)") -> list[Piece]:
    lines = (_words(line) for line in re.split(separator, text))
    return [
        Piece(("line", plain, ()), words, f"{spot} {without_numbers(plain[:40].partition(' ')[0])}")
        for words, plain in lines
        if words
    ]


@lru_cache(maxsize=16_384)
def _words(text: str) -> tuple[str, str]:
    """As they are shown, and in a form that the white space about a tag does not alter."""
    text = masked(text)
    return " ".join(text.replace(BOUNDARY, "").split()), " ".join(tokens(text.replace(BOUNDARY, " ")))


@lru_cache(maxsize=16_384)
def _tag(name: str, attributes: Attributes) -> _Tag:
    values = {key: " ".join(masked(value).split()) for key, value in attributes}
    for key in values.keys() & {"value", "content"} if FORGERY_TOKEN.search(values.get("name", "")) else ():
        values[key] = GAP
    for key in values.keys() & {"type", "method"}:
        values[key] = values[key].lower()
    role = WITH_WORDS.get(name) or WITHOUT_WORDS.get(name, "")
    role = INPUTS.get(values.get("type", ""), role) if name == "input" else role
    classes = sorted(set(values.pop("class", "").split()))
    met, markup = [], [f"<{name}", *(f"class={each}" for each in classes)]
    for key, value in sorted(values.items()):
        if (name, key, value) in DEFAULTS:
            continue
        if key in MET if role else key in ("title", "aria-label") and value and name != "link":
            met.append((key, "" if key in FLAGS else value))
        elif key == "style":
            markup += [f"style={rule}" for rule in value.replace(" ", "").split(";") if rule]
        else:
            markup.append(f"{key}={GAP if key in ('nonce', 'integrity') else value * (value != key)}")
    step = without_numbers(".".join([name, *classes[:3]])) if classes else name
    return _Tag(tuple(met), "\n".join(markup), step, role, values.get("for") or values.get("id", ""))


class _Reader:
    """The target of the parser's events."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._open: list[tuple[str, _Tag, int]] = []  # with where its words start
        self._steps = [""]
        self._parts: list[str] = []  # of the block's text
        self._controls: list[Piece] = []  # within it
        self._depth = 0  # in links and buttons
        self._has_own_words = False
        self._markup: list[str] = []
        self._labels: dict[str, str] = {}
        self._menu = ""
        self._column = 0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        tag = _tag(name, tuple(attributes.items()) if attributes else ())
        is_inline = name in INLINE or name in ("a", "img")
        if is_inline or self._depth:
            self._parts.append(BOUNDARY if is_inline and name != "br" else " ")
        elif self._parts or self._controls:
            self._end_block()
        if attributes or name not in UNNESTED:
            self._markup.append(tag.markup)
        if name in UNNESTED:
            return
        self._open.append((name, tag, len(self._parts)))
        if name in ("tr", "td", "th"):
            self._column = 0 if name == "tr" else self._column + 1
            self._steps.append(f"{tag.step}:{self._column}")
        else:
            self._steps.append(tag.step)
        if name in WITH_WORDS or name in UNSEEN:
            self._depth += 1
        elif tag.role:
            self._add_control(tag, "")
        elif tag.met:
            self._add_control(tag._replace(role="hint", met=()), tag.met[-1][1])

    def data(self, text: str) -> None:
        if self._parts or not text.isspace():
            self._parts.append(text)
            if not (self._depth or text.isspace()):
                self._has_own_words = True

    def end(self, name: str) -> None:
        if name in UNNESTED or not self._open:
            return
        name, tag, start = self._open[-1]
        if name in WITH_WORDS or name in UNSEEN:
            self._depth -= 1
            words = "".join(self._parts[start:])
            if name != "a" or self._depth:
                del self._parts[start:]
            if name in UNSEEN:
                self._markup += (f"{name}={_words(line)[1]}" for line in words.splitlines() if line.strip())
            else:
                self._add_control(tag, words)
        if name in INLINE or name in ("a", "img") or self._depth:
            self._parts.append(BOUNDARY)
        elif self._parts or self._controls:
            self._end_block()
        self._open.pop()
        self._steps.pop()

    def close(self) -> None:
        self._end_block()
        self.pieces.append(Piece(("end", "", ()), "", "end", tuple(self._markup)))

    def _add_control(self, tag: _Tag, text: str) -> None:
        words, plain = _words(text)
        name = self._labels.get(tag.id, "")
        if tag.role == "menu":
            met = dict(tag.met)
            self._menu = name or met.get("aria-label") or met.get("title") or met.get("name") or tag.id
        name = self._menu if tag.role in ("menu", "option") else name
        spot = " ".join(self._steps[-3:])
        self._controls.append(Piece((tag.role, plain, tag.met), words, spot, tuple(self._markup), name))
        self._markup.clear()

    def _end_block(self) -> None:
        """Its text comes before the links in it, and is left out if it is theirs alone."""
        if self._has_own_words:
            words, plain = _words("".join(self._parts))
            depth = len(self._open)
            while depth and self._open[depth - 1][0] in INLINE and len(self._open) - depth < 8:
                depth -= 1
            role = BLOCKS.get(self._open[depth - 1][0], "text") if depth else "text"
            if role == "label" and (target := self._open[depth - 1][1].id):
                self._labels[target] = words.rstrip(" :*")
            spot = " ".join(self._steps[max(0, depth - 2) : depth + 1])
            self.pieces.append(Piece((role, plain, ()), words, spot, tuple(self._markup)))
            self._markup.clear()
            self._has_own_words = False
        self.pieces += self._controls
        self._controls.clear()
        self._parts.clear()
