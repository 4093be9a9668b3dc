"""Translation catalogues: the English text that stands behind a key."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from reviews.engine.change import Snapshot
from reviews.engine.deadline import check_deadline
from reviews.engine.index.classes import is_catalogue, locales_of
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.literals import HOLE, QUOTED, squash, unescape, with_holes, words
from reviews.engine.languages.markup.html import LOGGED, Piece
from reviews.engine.line_numbers import line_finder
from reviews.engine.ports import FactStore
from reviews.engine.stale_tests.matching import NOT_CONTENT

UNLINKED = (".ftl", ".properties")  # the graph leads from these to no code
ENTRY = r"""(\s*+)(?:-\s+)?(?:"((?:[^"\\]++|\\.)*+)"|'([^']*)'|([\w.$-]+))\s*:\s*(?:"([^"\\]+)")?(.*)"""
PO_ENTRY = r'(?m)^msgid ((?:".*+\s*+)++)msgstr ((?:".*+\s*+)++)'
STARTS_ASSIGNED = r"(?:\s*+#.*+)*+\s*+[\w.-]+ *="
ASSIGNED_ENTRY = r"(?m)^([\w.-]+) *=(.*(?:\n[ \t]+\S.*)*)"
WRAPPER_KEYS = ("message", "defaultMessage", "string", "other", "one")
PLURAL_SUFFIXES = ("_zero", "_one", "_two", "_few", "_many", "_other", "_plural")
KEY_CHARS = 1_000  # keys are told apart by their ends
FORMS_SPELLED_OUT = 20
PLURAL_FORM = r"\{([^{}]*)\}"
CHOICE = r"\{\s*\w+\s*,\s*(?:plural|select)\s*,((?:[^{}]|\{[^{}]*+\})*+)\}"


def language_of(path: str) -> str | None:
    """None for a file that is no catalogue."""
    if not is_catalogue(path):
        return None
    if locales := locales_of(path):
        return "en" if "en" in locales else "other"
    # With no language in its path, a Fluent or properties file holds the original text.
    return "en" if path.endswith(UNLINKED) else "other" if path.endswith((".po", ".json")) else None


def read_catalogue(text: str, within: Callable[[int, int], bool] = lambda first, last: True) -> list[Piece]:
    """The messages on the ranges of lines that `within` accepts."""
    return [
        Piece("string", form, line, last, key=key)
        for key, message, line, last in _messages(text)
        if within(line, last)
        for form in _forms(message)
    ]


def _messages(text: str) -> Iterator[tuple[str, str, int, int]]:
    if '\nmsgid "' in f"\n{text}":
        return _gettext_entries(text)
    return _assigned_entries(text) if re.match(STARTS_ASSIGNED, text) else _nested_entries(text)


def _assigned_entries(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Fluent and Java properties: `key = message`, which may go on in indented lines."""
    line_at = line_finder(text)
    for entry in re.finditer(ASSIGNED_ENTRY, text):
        message = re.sub(r"\{[^{}]*\}", HOLE, entry[2])
        yield entry[1], message, line_at(entry.start()), line_at(entry.end() - 1)


def _gettext_entries(text: str) -> Iterator[tuple[str, str, int, int]]:
    line_at = line_finder(text)
    for entry in re.finditer(PO_ENTRY, text):
        key, value = (unescape("".join(re.findall(r'"(.*)"', part))) for part in entry.groups())
        # Where the two are equal, the source file itself holds the text.
        if key and value != key:
            yield squash(with_holes(key)), value, line_at(entry.start(2)), line_at(entry.end() - 1)


def _nested_entries(text: str) -> Iterator[tuple[str, str, int, int]]:
    """JSON, YAML and object literals alike, read by indentation, since a parser would lose the lines."""
    parents = [(-1, "")]  # each with its indentation and its key
    lines = text.split("\n")
    read_entry, read_quoted = re.compile(ENTRY).match, re.compile(QUOTED).match
    for number, line in enumerate(lines, 1):
        if not (entry := read_entry(line)):
            continue
        margin, double, single, bare, plain, value = entry.groups("")
        while parents[-1][0] >= len(margin):
            parents.pop()
        key, name = parents[-1][1], double or single or bare
        if not key or name not in WRAPPER_KEYS:
            key = (f"{key}.{name}" if key else name)[-KEY_CHARS:]
        parents.append((len(margin), key))
        key = key.rpartition("_")[0] if key.endswith(PLURAL_SUFFIXES) else key
        if plain:
            yield key, plain, number, number
            continue
        value, last = value.strip(), number
        if value in ("", ">", "|", ">-", "|-") and number < len(lines) and not read_entry(lines[number]):
            value, last = lines[number].strip(), number + 1
        if not value.startswith(("{", "[")):
            quoted = read_quoted(value)
            yield key, unescape(quoted[2]) if quoted else value, number, last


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
    parts = key[-KEY_CHARS:].split(".") if " " not in key else [key]
    return [".".join(parts[start:]) for start in range(len(parts))]


def _last_name(key: str) -> str:
    return key if " " in key else key.rpartition(".")[2]


def _indexed(text: str) -> dict[str, list[tuple[str, str]]]:
    """Each key and its message, under the key's last name. Few are asked for, so their forms can wait."""
    entries: dict[str, list[tuple[str, str]]] = {}
    for key, message, _, _ in _messages(text):
        entries.setdefault(_last_name(key), []).append((key, message))
    return entries


class Catalogue:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self._named: dict[str, list[Piece]] = {}
        self._snapshot = snapshot
        self._store = store
        self._mentions: dict[str, list[Piece]] = {}

    def entries(self, name: str) -> list[Piece]:
        """Those whose key is the name, or ends with it."""
        if name not in self._named:
            rows = self._by_last_name.get(_last_name(name), ())
            check_deadline()
            self._named[name] = _entries(row for row in rows if f".{row[0]}".endswith(f".{name}"))
        return self._named[name]

    def mentioning(self, word: str) -> list[Piece]:
        if word not in self._mentions:
            check_deadline()
            entries = _entries((key, message) for key, message, lower in self._rows if word in lower)
            self._mentions[word] = [entry for entry in entries if word in entry.value.lower()]
        return self._mentions[word]

    def translated(self, pieces: Iterable[Piece], source: str) -> Iterator[Piece]:
        """The pieces of a source file, and after each key the text that it stands for."""
        is_quoted = cache(lambda namespace: f'"{namespace}"' in source or f"'{namespace}'" in source)
        for piece in pieces:
            yield piece
            if piece.kind in ("field", "name") or piece.attribute in ("class", "name", "type", LOGGED):
                continue
            name = piece.value if " " in piece.value else piece.value.rpartition(":")[2]
            shown_in = piece.attribute if piece.attribute in NOT_CONTENT else ""
            for entry in self.entries(name):
                namespace = entry.key.removesuffix(name).rstrip(".")
                if namespace in ("", "en") or is_quoted(namespace):
                    yield piece._replace(kind="string", value=entry.value, attribute=shown_in, key=entry.key)

    @cached_property
    def _by_last_name(self) -> dict[str, list[tuple[str, str]]]:
        files = self._snapshot.files
        paths = [
            path
            for path in files
            if ("/en" in path or ".en" in path or "_en" in path or path.endswith(UNLINKED))
            and language_of(path) == "en"
        ]
        merged: dict[str, list[tuple[str, str]]] = {}
        for entries in facts_per_blob(self._snapshot, self._store, "catalogue", paths, _indexed).values():
            for name, rows in entries.items():
                merged.setdefault(name, []).extend(rows)
        return merged

    @cached_property
    def _rows(self) -> list[tuple[str, str, str]]:
        return [(key, value, value.lower()) for rows in self._by_last_name.values() for key, value in rows]


def _entries(rows: Iterable[tuple[str, str]]) -> list[Piece]:
    return [Piece("string", form, 0, 0, key=key) for key, message in rows for form in _forms(message)]
