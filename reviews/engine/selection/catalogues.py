"""Translation catalogues. All of an application loads one, but a message matters only where it is shown."""

import re
from collections.abc import Iterator
from functools import cached_property

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index import classes
from reviews.engine.index.graph import Graph
from reviews.engine.paths import all_folders, folder_of, folders_above
from reviews.engine.selection.lines import edited_lines

ENDINGS = (".json", ".po", ".yml", ".yaml")
ENGLISH = r"(?:^|[/._-])en(?:[-_](?:US|GB|us|gb))?[/.]"
ENTRY = r"""\s*+["']?([^"'\n]{1,500}?)["']?\s*+:"""
QUOTED_KEY = r"""["'`.:]([^"'`.:\n]++)(?=["'`])"""  # its last part
PLURAL = r"_(?:zero|one|two|few|many|other|plural)$"
MAX_KEYS = 200  # past this, following the catalogue's imports is quicker and reaches no less


def is_catalogue(path: str) -> bool:
    """One whose messages can be followed to the code that shows them."""
    return path.endswith(ENDINGS) and classes.is_catalogue(path)


def is_english(path: str) -> bool:
    return re.search(ENGLISH, path) is not None


class Messages:
    def __init__(self, change: Change, graph: Graph) -> None:
        self._change, self._graph = change, graph

    def shown_by(self) -> Iterator[tuple[str, list[str] | None]]:
        """Each changed catalogue, and the files that show a message that it reworded or removed.

        None if such a message has no known user. A changed English catalogue speaks for its translations.
        """
        catalogues = [changed for changed in self._change.paths if is_catalogue(changed.path)]
        with_english = all_folders(changed.path for changed in catalogues if is_english(changed.path))
        for changed in catalogues:
            family = folder_of(re.sub(classes.CATALOGUE_FOLDER + ".*", "/", changed.path)).lstrip("/")
            if is_english(changed.path) or family not in with_english:
                yield changed.path, self._showers(changed)

    def _showers(self, changed: ChangedPath) -> list[str] | None:
        change = self._change
        before = change.base.text(changed.old_path) if changed.old_blob else ""
        after = change.head.text(changed.path) if changed.new_blob else ""
        if before is None or after is None:
            return None
        if changed.path.endswith(".po"):
            users = [_sources_of(entry, changed.path, change) for entry in _lost_entries(before, after)]
        else:
            keys = {entry[1] for line in edited_lines(change, changed)[0] if (entry := re.match(ENTRY, line))}
            if len(keys) > MAX_KEYS or (before.count("\n") < 2 and before.strip("{} \r\n")):
                return None
            users = [self._users_of(key) or self._former_users(key) for key in sorted(keys)]
        return sorted({path for paths in users for path in paths}) if all(users) else None

    def _users_of(self, key: str) -> list[str]:
        """By the key's end, as code often gives the rest once, as a namespace."""
        end = "." + re.sub(PLURAL, "", key)
        uses = self._graph.messages.get(end.rpartition(".")[2], ())
        return [path for path, used in uses if f".{used}".endswith(end)]

    def _former_users(self, key: str) -> list[str]:
        quoting = self._formerly_quoting.get(re.split(r"[.:]", key)[-1], [])
        texts = self._change.base.texts(changed.old_path for changed in quoting)
        pattern = rf"""["'`.:]{re.escape(key)}["'`]"""
        return [changed.path for changed in quoting if re.search(pattern, texts[changed.old_path])]

    @cached_property
    def _formerly_quoting(self) -> dict[str, list[ChangedPath]]:
        edited = {edit.old_path: edit for edit in self._change.paths if not is_catalogue(edit.path)}
        quoting: dict[str, list[ChangedPath]] = {}
        for path, text in self._change.base.texts(edited).items():
            for end in set(re.findall(QUOTED_KEY, text)):
                quoting.setdefault(end, []).append(edited[path])
        return quoting


def _lost_entries(before: str, after: str) -> list[str]:
    """The gettext entries whose translation changed. One that was dropped is shown by nothing any more."""
    old, new = (set(text.replace("\r", "").split("\n\n")) for text in (before, after))
    translations = dict(map(_message_and_translation, old - new))
    entries = []
    for entry in sorted(new - old):
        message, translation = _message_and_translation(entry)
        is_header = message == 'msgid ""\n'
        if not is_header and translations.get(message, translation) != translation:
            entries.append(entry)
    return entries


def _message_and_translation(entry: str) -> tuple[str, str]:
    message, _, translation = re.sub(r"(?m)^#(?!, fuzzy).*\n?", "", entry).partition("msgstr")
    return message, translation.strip()


def _sources_of(entry: str, catalogue: str, change: Change) -> list[str]:
    named = [name.partition(":")[0] for line in re.findall(r"(?m)^#: (.*)", entry) for name in line.split()]
    paths = (folder + name for name in named for folder in folders_above(catalogue))
    return [path for path in paths if path in change.head.files]
