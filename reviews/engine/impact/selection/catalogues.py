"""Translation catalogues. All of an application loads one, but a message matters only where it is shown."""

import re
from collections import Counter

from reviews.engine.change import Change, ChangedPath
from reviews.engine.impact.graph import Graph
from reviews.engine.impact.links.references import MESSAGE
from reviews.engine.impact.links.tree import folder_of, folders_above

FOLDER = r"(?:^|/)(?:_?locales?|i18n|translations?|langs?|languages|messages)/"
ENDINGS = (".json", ".po", ".yml", ".yaml")
ENGLISH = r"(?:^|[/._-])en(?:[-_](?:US|GB|us|gb))?[/.]"
ENTRY = r"""\s*["']?([^"'\n]+?)["']?\s*:\s*(.*)"""
MAX_KEYS = 200  # past this, following the catalogue's imports is quicker and reaches no less


def is_catalogue(path: str) -> bool:
    return path.endswith(ENDINGS) and re.search(FOLDER, path) is not None and "package.json" not in path


def is_english(path: str) -> bool:
    return re.search(ENGLISH, path) is not None


def is_translated_along(changed: ChangedPath, catalogues: list[ChangedPath]) -> bool:
    """Whether the English catalogue that this one translates is in the change too, and speaks for it."""
    family = folder_of(re.sub(FOLDER + ".*", r"/", changed.path))
    return not is_english(changed.path) and any(
        is_english(other.path) and other.path.startswith(family.lstrip("/")) for other in catalogues
    )


def showers_of_changed_messages(change: Change, changed: ChangedPath, graph: Graph) -> list[str] | None:
    """The files that show a reworded or removed message. None if one of those has no known user."""
    before = change.base.text(changed.old_path) if changed.old_blob else ""
    after = change.head.text(changed.path) if changed.new_blob else ""
    if before is None or after is None:
        return None
    if changed.path.endswith(".po"):
        users = [_sources_of(entry, changed.path, change) for entry in _lost_entries(before, after)]
    else:
        keys = {entry[1] for line in lost_lines(before, after) if (entry := re.match(ENTRY, line))}
        if len(keys) > MAX_KEYS or (before.count("\n") < 2 and before.strip("{} \r\n")):
            return None
        users = [_users_of(key, graph) or _former_users(key, change) for key in sorted(keys)]
    return sorted({path for paths in users for path in paths}) if all(users) else None


def lost_lines(before: str, after: str) -> list[str]:
    """Counted, since a line can stand many times. A comma that a new neighbour needs is no change."""
    old, new = (text.replace("\r", "").replace(",\n", "\n").split("\n") for text in (before, after))
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    same = next(
        (at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now),
        min(len(old), len(new)),
    )
    return list(Counter(old[same:]) - Counter(new[same:]))


def _users_of(key: str, graph: Graph) -> list[str]:
    """By the key's last part, as code often gives the rest once, as a namespace."""
    leaf = re.sub(r"_(?:zero|one|two|few|many|other|plural)$", "", key)
    return [
        path
        for path in graph.with_mark_like(f"{leaf}\n")
        if any(f".{used}".replace(":", ".").endswith(f".{leaf}") for used in graph.marks(path, MESSAGE))
    ]


def _former_users(key: str, change: Change) -> list[str]:
    edited = [changed for changed in change.paths if changed.old_blob and not is_catalogue(changed.path)]
    texts = change.base.texts(changed.old_path for changed in edited)
    pattern = rf"""["'`.:]{re.escape(key)}["'`]"""
    return [changed.path for changed in edited if re.search(pattern, texts.get(changed.old_path, ""))]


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
