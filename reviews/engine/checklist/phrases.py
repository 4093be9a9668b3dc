"""The English of an item: names as words, words on the screen in quotes, and the steps to a place."""

import re
from collections.abc import Iterable

from reviews.engine.checklist.control import Control
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.places.addresses import singular
from reviews.engine.redact import redact
from reviews.engine.signals.code_lines import words_of
from reviews.engine.wording import clip, listing

MAX_QUOTED_CHARS = 200
FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an the to of in on at by for from with and or is are be it its this that as when "
        "if not no new add "
        "added fix fixed test should can now via into page option button support allow ability",
    )
)
FILE_NAME = r"(?<![\w/.-])(?:[\w.-]+/)*([\w-]+)\.(?:py|[cm]?[jt]sx?|html|s?css|vue|svelte|rb|go|sql|prisma)\b"
DOTTED_NAME = (
    r"(?<![\w/.@:-])(?:[A-Za-z_]\w+\.)+(?!(?:com|org|net|io|dev|app|sh|js)\b)([A-Za-z_]\w+)(?:\(\))?"
)
CODE_NAME = (
    r"`[^`]{1,80}`|(?<![\w/<=?&-])(?:[A-Za-z]\w*?_\w+|[a-z]{2,}[A-Z][a-z]\w*|(?:[A-Z][a-z]+){3,}|\w+(?=\(\)))"
    r"(?:\(\))?"
)


def quoted(words: str) -> str:
    """Redacts before it cuts, as half a secret would not be recognised later."""
    line = " ".join(redact(words[: MAX_QUOTED_CHARS * 20]).split())
    return '"' + clip(re.sub('["`]', "'", line), MAX_QUOTED_CHARS) + '"'


def quoted_list(labels: Iterable[str], most: int = 4) -> str:
    return listing([quoted(label) for label in dict.fromkeys(labels)], most)


def in_words(name: str) -> str:
    """ "filter_http_body" gives "filter http body"."""
    return " ".join(words_of(name[:200]))


def has_code(text: str) -> bool:
    return any(re.search(pattern, text) for pattern in (FILE_NAME, DOTTED_NAME, CODE_NAME))


def without_code(text: str) -> str:
    """An author's sentence, with each file and symbol in words."""
    text = re.sub(r"`(/[^`\s]*)`", r"\1", text)
    for pattern in (FILE_NAME, DOTTED_NAME):
        text = re.sub(pattern, lambda found: in_words(found[1]), text)
    return re.sub(CODE_NAME, lambda found: in_words(found[0]), text)


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut so that "deleting" meets "deletes"."""
    words = (word for word in words_of(text) if word not in FILLER and len(word) > 1)
    return {re.sub(r"(?<=\w{3})(?:ing|ed|ie[sd]|es|[esy])$", "", word)[:5] for word in words}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def lowered(text: str) -> str:
    """For the middle of a sentence. "API" and "GitHub" stay."""
    return text[:1].lower() + text[1:] if re.match(r"[A-Z][a-z'-]*(?!\w)", text) else text


def sentence(text: str) -> str:
    text = capitalised(text.strip())
    return text if not text or re.search(r'[.!?…]"?$', text) else f"{text}."


def says(message: str) -> str:
    return sentence(f"It says {quoted(message)}")


def plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|[cs]h)$", r"\1e", singular(noun))) + "s"


def named(control: Control) -> str:
    """As the eye finds it."""
    if control.label and not control.is_unseen:
        return quoted(control.label) + " in a row" * control.in_row
    what = (
        f"the {control.icon} icon" if control.icon else "the icon" if control.label else f"the {control.kind}"
    )
    what += f" for {quoted(control.label)}" * (control.label.lower() not in ("", control.icon))
    return what + f" under {quoted(control.group)}" * bool(control.group) + " in a row" * control.in_row


def address_of(place: Place) -> str:
    return f"{place.method} {place.address}".strip()


def name_of(place: Place) -> str:
    if place.name and not place.method:
        return f"the {quoted(place.name)} page"
    return "the home page" if address_of(place) == "/" else address_of(place)


def steps_doing(place: Place | None, deed: str) -> list[str]:
    """An endpoint is not opened first: the request is the deed."""
    if place and place.method:
        return [f"With {address_of(place)}, {lowered(deed)}."]
    steps = steps_to(place)
    if steps[1:] and deed.startswith("Try a case"):  # the way ends with the press that meets the case
        return [*steps[:-1], f"Set up{deed.removeprefix('Try')}.", steps[-1]]
    return [*steps, f"{deed}."]


def steps_to(place: Place | None, label: str = "") -> list[str]:
    """They stop before the step that presses `label`."""
    if not place:
        return []
    if place.method:
        return [f"Send {address_of(place)}."]
    name = f" ({quoted(place.name)})" if place.name else ""
    way = list(place.way)
    last = next((at for at, step in enumerate(way) if label and quoted(label) in step), len(way))
    first = "Open the home page." if place.address == "/" else f"Open {place.address}{name}."
    return [first, *map(sentence, way[:last])]
