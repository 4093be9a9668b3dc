"""Translation catalogues. All of an application loads one, but a message matters only where it is shown."""

import re

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index import classes
from reviews.engine.index.catalogues import Message, is_english, messages_of, missing_from, without_plural
from reviews.engine.index.commit import CommitIndex
from reviews.engine.paths import all_folders, folder_of, folders_above

ENDINGS = (".json", ".po", ".yml", ".yaml")
QUOTED_KEY = r"""["'`.:]([^"'`.:\n]++)(?=["'`])"""  # its last part
MAX_KEYS = 200  # past this, following the catalogue's imports is quicker and reaches no less


def is_catalogue(path: str) -> bool:
    """One whose messages can be followed to the code that shows them."""
    return path.endswith(ENDINGS) and classes.is_catalogue(path)


def message_users(change: Change, head: CommitIndex) -> dict[str, list[str]]:
    """Each changed catalogue, and the files that show a message that it reworded or removed.

    One is left out if those are not known. A changed English catalogue speaks for its translations.
    """
    catalogues = [changed for changed in change.paths if is_catalogue(changed.path)]
    with_english = all_folders(changed.path for changed in catalogues if is_english(changed.path))
    found: dict[str, list[str]] = {}
    for changed in catalogues:
        family = folder_of(re.sub(classes.CATALOGUE_FOLDER + ".*", "/", changed.path)).lstrip("/")
        if family in with_english and not is_english(changed.path):
            found[changed.path] = []
        elif (users := _users(changed, change, head)) is not None:
            found[changed.path] = users
    return found


def _users(changed: ChangedPath, change: Change, head: CommitIndex) -> list[str] | None:
    before = messages_of(change.base, head.store, changed.old_path, with_lines=False)
    after = messages_of(change.head, head.store, changed.path, with_lines=False)
    if before is None or after is None or len(lost := missing_from(after, before)) > MAX_KEYS:
        return None
    if changed.path.endswith(".po"):
        # An entry that was dropped is shown by nothing any more.
        reworded = {message[:2] for message in lost}
        sources = [_sources_of(each, changed.path, change) for each in after if each[:2] in reworded]
        return sorted({path for paths in sources for path in paths}) if all(sources) else None
    removed = {message.key for message in lost} - {message.key for message in after}
    formerly_quoted = _keys_of_old_code(change) if removed else set()
    users: set[str] = set()
    for message in lost:
        # By the key's end, as code often gives the rest once, as a namespace.
        end = "." + without_plural(message.name)
        uses = head.graph.messages.get(end.rpartition(".")[2], ())
        showing = [path for path, key in uses if f".{key}".endswith(end)]
        # A key that nothing spelled out may be computed, unless the change removed it along with its use.
        if not showing and not (message.key in removed and re.split(r"[.:]", end)[-1] in formerly_quoted):
            return None
        users.update(showing)
    return sorted(users)


def _keys_of_old_code(change: Change) -> set[str]:
    """The last part of each quoted key in the changed files, as they were."""

    def read() -> set[str]:
        texts = change.base.texts(edit.old_path for edit in change.paths if not is_catalogue(edit.path))
        return {end for text in texts.values() for end in re.findall(QUOTED_KEY, text)}

    return change.base.once(f"quoted keys {hash(change.paths)}", read)


def _sources_of(message: Message, catalogue: str, change: Change) -> list[str]:
    paths = (folder + name for name in message.used_in for folder in folders_above(catalogue))
    return [path for path in paths if path in change.head.files]
