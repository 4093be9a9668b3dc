"""The messages of a translation catalogue: JSON, YAML, gettext, Fluent, properties or a script's object."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_catalogue, locales_of
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.line_numbers import line_finder
from reviews.engine.ports import FactStore

if TYPE_CHECKING:
    from reviews.engine.languages.values import KeyedString

FLAT_FORMATS = (".ftl", ".properties")
FLAT_ENTRY = r"(?m)^([\w.-]+) *=(.*(?:\n[ \t]+\S.*)*)"
ENGLISH = r"(?:^|[/._-])en(?:[-_](?:US|GB|us|gb))?[/.]"
MAY_BE_ENGLISH = r"[/._-](?:en[/._-]|ftl$|properties$)"  # a quick first test of every path
OTHER_LINE_BREAKS = r"[\r\v\f\x1c-\x1e\x85\u2028\u2029]"  # the parsers count these, and git does not
WRAPPER_KEYS = ("message", "defaultMessage", "string", "other", "one")
PLURAL_SUFFIXES = ("_zero", "_one", "_two", "_few", "_many", "_other", "_plural")
KEY_CHARS = 1_000  # keys are told apart by their ends
MAX_DEPTH = 30


class Message(NamedTuple):
    key: str  # with the keys around it and without a plural suffix, as in "cart.items"
    name: str  # the last key as it is written, or the context of a gettext entry
    text: str
    line: int
    last_line: int
    used_in: tuple[str, ...] = ()  # the files that a gettext entry names


def is_english(path: str) -> bool:
    if not is_catalogue(path):
        return False
    if locales := locales_of(path):
        return "en" in locales
    # With no language in its path, a Fluent or properties file holds the original text.
    return path.endswith(FLAT_FORMATS) or re.search(ENGLISH, path) is not None


def english_messages(snapshot: Snapshot, store: FactStore, with_lines: bool = True) -> list[Message]:
    def read() -> list[Message]:
        paths = filter(is_english, filter(re.compile(MAY_BE_ENGLISH).search, snapshot.files))
        return [message for path in paths for message in messages_of(snapshot, store, path, with_lines) or ()]

    return snapshot.once(f"english messages {with_lines}", read)


def messages_of(
    snapshot: Snapshot, store: FactStore, path: str, with_lines: bool = True
) -> list[Message] | None:
    """None if the file cannot be read or parsed. A file that is absent has no messages.

    JSON is read in half the time without lines, which are then 0.
    """
    if path not in snapshot.files:
        return []
    reader = _json_rows if path.endswith(".json") and not with_lines else _rows
    kind = f"messages{reader.__name__}.{path.rpartition('.')[2]}"

    def read() -> list[Message] | None:
        rows = facts_per_blob(snapshot, store, kind, [path], partial(reader, path)).get(path)
        return None if rows is None else list(map(Message._make, rows))

    return snapshot.once(f"{kind} {path}", read)


def without_plural(key: str) -> str:
    return key.rpartition("_")[0] if key.endswith(PLURAL_SUFFIXES) else key


def missing_from(others: Iterable[Message], messages: Iterable[Message]) -> list[Message]:
    """The messages that the others lack or word differently, wherever they stand."""
    known = {other[:3] for other in others}
    return [message for message in messages if message[:3] not in known]


def read_messages(path: str, text: str) -> list[Message] | None:
    text = re.sub(OTHER_LINE_BREAKS, " ", text)
    if path.endswith((".po", ".pot")):
        return _gettext_messages(text)
    if path.endswith(FLAT_FORMATS):
        return list(_flat_messages(text))
    strings = _nested_strings(path, text)
    return None if strings is None else [_nested_message(*each) for each in strings]


def _rows(path: str, text: str) -> list[tuple[object, ...]] | None:
    messages = read_messages(path, text)
    return None if messages is None else list(map(tuple, messages))


def _json_rows(path: str, text: str) -> list[tuple[object, ...]] | None:
    import json

    rows: list[tuple[object, ...]] = []

    def add(keys: tuple[str, ...], value: object) -> None:
        if isinstance(value, tuple):
            for key, inner in value:
                add((*keys[-MAX_DEPTH:], key), inner)
        elif isinstance(value, list):
            for inner in value:
                add(keys, inner)
        elif keys:
            written = value if isinstance(value, str) else json.dumps(value)
            rows.append(tuple(_nested_message(keys, written, 0, 0)))

    try:
        add((), json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str))
    except (ValueError, RecursionError):
        return _rows(path, text)
    return rows


def _gettext_messages(text: str) -> list[Message] | None:
    import polib

    try:
        # polib would open a file that the text names. With a NUL in it, the text names none.
        entries = polib.pofile(f"{text}\n# \0")
    except (OSError, ValueError, LookupError):
        return None
    ends = [*((entry.linenum or 1) - 1 for entry in entries[1:]), text.count("\n") + 1]
    return [
        Message(
            entry.msgid,
            entry.msgctxt or "",
            "" if entry.fuzzy else entry.msgstr or " | ".join(entry.msgstr_plural.values()),
            entry.linenum or 1,
            end,
            tuple(file for file, _ in entry.occurrences),
        )
        for entry, end in zip(entries, ends, strict=False)
        if not entry.obsolete
    ]


def _flat_messages(text: str) -> Iterator[Message]:
    """`key = message`, which may go on in indented lines."""
    line_at = line_finder(text)
    for entry in re.finditer(FLAT_ENTRY, text):
        message = re.sub(r"\{[^{}]*\}", "{}", entry[2])
        yield Message(entry[1], entry[1], message, line_at(entry.start()), line_at(entry.end() - 1))


def _nested_strings(path: str, text: str) -> "list[KeyedString] | None":
    """JSON is read as YAML, which is quick and gives lines. What that refuses may still be a script."""
    import yaml

    if path.endswith((".json", ".arb", ".yml", ".yaml")):
        with suppress(yaml.YAMLError):
            return list(_yaml_strings(text))
        path, text = f"{path}.ts", f"({text}\n)"
    from reviews.engine.languages.values import keyed_strings

    return keyed_strings(path, text)


def _yaml_strings(text: str) -> "Iterator[KeyedString]":
    """From the parser's events, so that no alias is expanded and no nesting can overflow the stack."""
    import yaml

    enclosing: list[tuple[tuple[str, ...], bool]] = [((), False)]  # the keys to each, and whether it maps
    own: tuple[str, ...] = ()  # the key whose value comes next
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        keys, is_mapping = enclosing[-1]
        if isinstance(event, yaml.CollectionEndEvent):
            enclosing.pop()
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(enclosing) > MAX_DEPTH:
                raise yaml.YAMLError("too deep")
            enclosing.append((keys + own, isinstance(event, yaml.MappingStartEvent)))
            own = ()
        elif isinstance(event, yaml.NodeEvent) and event.start_mark and event.end_mark:
            value = event.value if isinstance(event, yaml.ScalarEvent) else f"*{event.anchor}"
            if not own:
                line = event.start_mark.line + 1
            if is_mapping and not own:
                own = (value,)
            elif keys or own:
                yield keys + own, value, line, max(event.end_mark.line + bool(event.end_mark.column), line)
                own = ()


def _nested_message(keys: tuple[str, ...], text: str, line: int, last_line: int) -> Message:
    names = [key[-KEY_CHARS:] for key in keys[-MAX_DEPTH:]]
    while names[1:] and names[-1] in WRAPPER_KEYS:
        names.pop()
    return Message(without_plural(".".join(names)[-KEY_CHARS:]), names[-1], text, line, last_line)
