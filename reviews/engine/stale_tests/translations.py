"""The English text that stands behind a translation key."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from reviews.engine.change import Snapshot
from reviews.engine.deadline import check_deadline
from reviews.engine.index.catalogues import MAX_DEPTH, Message, english_messages
from reviews.engine.languages.literals import HOLE, squash, with_holes, words
from reviews.engine.languages.markup.html import LOGGED, SourceValue
from reviews.engine.ports import FactStore
from reviews.engine.stale_tests.matching import NOT_CONTENT

FORMS_SPELLED_OUT = 20
PLURAL_FORM = r"\{([^{}]*)\}"
CHOICE = r"\{\s*\w+\s*,\s*(?:plural|select)\s*,((?:[^{}]|\{[^{}]*+\})*+)\}"


def message_values(messages: Iterable[Message]) -> list[SourceValue]:
    return [
        SourceValue("string", form, message.line, message.last_line, key=_key(message))
        for message in messages
        if not _is_in_source(message)
        for form in _forms(message.text)
    ]


def _is_in_source(message: Message) -> bool:
    """With gettext, the key is often the text. Other formats always give a name."""
    return message.text == message.key != message.name


def _key(message: Message) -> str:
    """As a string of the source is read."""
    return squash(with_holes(message.key))


def _forms(message: str) -> list[str]:
    """A message in each of its plural forms, without its tags."""
    message = re.sub(r"</?\w+/?>", "", with_holes(re.sub(r"(?<=\w )\{(\w+)\}(?=\})", HOLE, message)))
    forms = message.split(" | ")
    if choice := re.search(CHOICE, message):
        before, after = message[: choice.start()], message[choice.end() :]
        choices = [form.replace("#", HOLE) for form in re.findall(PLURAL_FORM, choice[1])]
        forms = [before + form + after for form in choices[:FORMS_SPELLED_OUT]]
        if rest := choices[FORMS_SPELLED_OUT:]:
            forms += [before + HOLE + after, *rest]
    return [squash(form) for form in forms if words(form)]


def spellings(key: str) -> list[str]:
    """The ways in which code may name a key: whole, or from inside a namespace."""
    parts = key.split(".") if " " not in key else [key]
    return [".".join(parts[start:]) for start in range(len(parts))[-MAX_DEPTH:]]


def _last_name(key: str) -> str:
    return key if " " in key else key.rpartition(".")[2]


class Translations:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self.named = cache(self._named)
        self.mentioning = cache(self._mentioning)
        self._snapshot = snapshot
        self._store = store

    def _named(self, name: str) -> list[SourceValue]:
        """The messages whose key is the name, or ends with it."""
        check_deadline()
        alike = self._by_last_name.get(_last_name(name), ())
        return message_values(message for key, message in alike if f".{key}".endswith(f".{name}"))

    def _mentioning(self, word: str) -> list[SourceValue]:
        check_deadline()
        messages = english_messages(self._snapshot, self._store)
        found = message_values(message for message in messages if word in message.text.lower())
        return [item for item in found if word in item.value.lower()]

    def translated(self, items: Iterable[SourceValue], source: str) -> Iterator[SourceValue]:
        """The values of a source file, and after each key the text that it stands for."""
        is_quoted = cache(lambda namespace: f'"{namespace}"' in source or f"'{namespace}'" in source)
        for item in items:
            yield item
            if item.kind in ("field", "name") or item.attribute in ("class", "name", "type", LOGGED):
                continue
            name = item.value if " " in item.value else item.value.rpartition(":")[2]
            shown_in = item.attribute if item.attribute in NOT_CONTENT else ""
            for entry in self.named(name):
                namespace = entry.key.removesuffix(name).rstrip(".")
                if namespace in ("", "en") or is_quoted(namespace):
                    yield item._replace(kind="string", value=entry.value, attribute=shown_in, key=entry.key)

    @cached_property
    def _by_last_name(self) -> dict[str, list[tuple[str, Message]]]:
        index: dict[str, list[tuple[str, Message]]] = {}
        for message in english_messages(self._snapshot, self._store):
            key = _key(message)
            index.setdefault(_last_name(key), []).append((key, message))
        return index
