"""Translation catalogues. All of an application loads one, but a message matters only where it is shown."""

import re
from collections.abc import Iterator
from functools import cached_property

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index import classes
from reviews.engine.index.catalogues import PLURAL_SUFFIX, Message, is_english, messages_of, missing_from
from reviews.engine.index.graph import build_graph
from reviews.engine.paths import all_folders, folder_of, folders_above
from reviews.engine.ports import FactStore

ENDINGS = (".json", ".po", ".yml", ".yaml")
QUOTED_KEY = r"""["'`.:]([^"'`.:\n]++)(?=["'`])"""  # its last part
MAX_KEYS = 200  # past this, following the catalogue's imports is quicker and reaches no less


def is_catalogue(path: str) -> bool:
    """One whose messages can be followed to the code that shows them."""
    return path.endswith(ENDINGS) and classes.is_catalogue(path)


class MessageUsers:
    def __init__(self, change: Change, store: FactStore) -> None:
        self._change, self._store = change, store

    def shown_by(self) -> Iterator[tuple[str, list[str] | None]]:
        """Each changed catalogue, and the files that show a message that it reworded or removed.

        None if such a message has no known user. A changed English catalogue speaks for its translations.
        """
        catalogues = [changed for changed in self._change.paths if is_catalogue(changed.path)]
        with_english = all_folders(changed.path for changed in catalogues if is_english(changed.path))
        for changed in catalogues:
            family = folder_of(re.sub(classes.CATALOGUE_FOLDER + ".*", "/", changed.path)).lstrip("/")
            if is_english(changed.path) or family not in with_english:
                yield changed.path, self._users(changed)

    def _users(self, changed: ChangedPath) -> list[str] | None:
        change = self._change
        before = messages_of(change.base, self._store, changed.old_path)
        after = messages_of(change.head, self._store, changed.path)
        if before is None or after is None:
            return None
        lost = missing_from(after, before)
        if changed.path.endswith(".po"):
            # An entry that was dropped is shown by nothing any more.
            reworded = {message[:2] for message in lost}
            users = [_sources_of(each, changed.path, change) for each in after if each[:2] in reworded]
        else:
            keys = {message.name for message in lost}
            if len(keys) > MAX_KEYS:
                return None
            users = [self._users_of(key) or self._former_users(key) for key in sorted(keys)]
        return sorted({path for paths in users for path in paths}) if all(users) else None

    def _users_of(self, key: str) -> list[str]:
        """By the key's end, as code often gives the rest once, as a namespace."""
        end = "." + re.sub(PLURAL_SUFFIX, "", key)
        uses = build_graph(self._change.head, self._store).messages.get(end.rpartition(".")[2], ())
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


def _sources_of(message: Message, catalogue: str, change: Change) -> list[str]:
    paths = (folder + name for name in message.used_in for folder in folders_above(catalogue))
    return [path for path in paths if path in change.head.files]
