"""Browser tests click through to pages that they never name. What they look for gives them away."""

import re
from collections import Counter

from reviews.engine.change import Change, Snapshot
from reviews.engine.index.catalogues import english_messages, is_english
from reviews.engine.index.classes import is_template
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.walk import chain_to, dependents
from reviews.engine.languages.registry import language_of
from reviews.engine.ports import FactStore
from reviews.engine.selection.choice import IMPORTS, Selection
from reviews.engine.substrings import SubstringFinder
from reviews.engine.wording import clip

# How the name of a call or an option ends, when it takes something to look for.
FINDERS = (
    *(
        "Text",
        "Label",
        "Id",
        "Placeholder",
        "Title",
        "URL",
        "_text",
        "_label",
        "_id",
        "_placeholder",
        "_title",
    ),
    *("ocator", "click", "contains", r"cy\.get", "ySel", "ySelLike", "ySelector", "name"),
)
# The name is looked back at, since a pattern that starts with a choice of words is slow to search for.
LOOKED_FOR = (
    r"""[(:=](?=\s*+["'`/])(?:""" + "|".join(f"(?<={name}.)" for name in FINDERS) + ")"
    r"""\s*+(?:"([^"\n]++)"|'([^'\n]++)'|`([^`\n]++)`|/\^?([^/\n]+?)\$?/)"""
)
IN_SELECTOR = r"""=["']?([^"'\]=]+)|text\(["']([^"']+)|[#.]([a-z][\w-]+)"""
SHORTEST = 3
LONGEST = 500
PHRASE_END = r"""["`<>{}\n]|(?<!\w)'|'(?!\w)"""
MESSAGE_KEY = r"""(?:\bt\(\s*|i18nKey=)["'`](?:[\w-]++[.:])*+([\w-]+)["'`]"""
SHORTEST_PART = 8  # a shorter text must be a whole string of the changed file


def choose_by_locators(selection: Selection, change: Change, head: CommitIndex) -> None:
    old_paths = {
        edit.path: edit.old_path
        for edit in change.paths
        if edit.old_blob
        and edit.path not in selection.inventory
        and (language_of(edit.path) or is_template(edit.path) or is_english(edit.path))
    }
    if not old_paths or not selection.in_browser:
        return
    wanted = facts_per_blob(change.head, head.store, "locators", sorted(selection.in_browser), looked_for)
    lost_by = _lost_texts(change, head.store, old_paths, set().union(*wanted.values()))
    missed = {test: lost_by.keys() & texts for test, texts in wanted.items()}
    users = dependents(head.graph, filter(missed.get, missed))
    for chain in (chain_to(user, users) for user in users):
        text = max(sorted(missed[chain[0]]), key=len)
        selection.offer(chain[-1], (lost_by[text], *chain), IMPORTS, f'looks for "{clip(text, 60)}"')


def looked_for(test: str) -> list[str]:
    """In lower case. `affected` needs this, so it only scans."""
    texts = {"".join(groups).lower() for groups in set(re.findall(LOOKED_FOR, test))}
    texts.update(["".join(groups) for whole in texts for groups in re.findall(IN_SELECTOR, whole)])
    return sorted(text for text in texts if SHORTEST <= len(text) <= LONGEST)


def _lost_texts(
    change: Change, store: FactStore, old_paths: dict[str, str], texts: set[str]
) -> dict[str, str]:
    """Those of the texts that the change took away, each with a file that lost it."""
    parts = SubstringFinder(text for text in texts if len(text) >= SHORTEST_PART)

    def found_on(lines: Counter[str], snapshot: Snapshot) -> set[str]:
        joined = _with_messages("\n".join(lines), snapshot, store).lower()
        return texts.intersection(map(str.strip, re.split(PHRASE_END, joined))) | parts.found_in(joined)

    before, after = change.base.texts(old_paths.values()), change.head.texts(old_paths)
    lost_by: dict[str, str] = {}
    for path, old_path in old_paths.items():
        # Counting the lines spares running git for a diff.
        old, new = Counter(before.get(old_path, "").split("\n")), Counter(after.get(path, "").split("\n"))
        if lost := found_on(old - new, change.base):
            lost_by = dict.fromkeys(lost - found_on(new - old, change.head), path) | lost_by
    return lost_by


def _with_messages(code: str, snapshot: Snapshot, store: FactStore) -> str:
    """The code, and the English text of the message keys that stand in it."""

    def by_name() -> dict[str, list[str]]:
        texts: dict[str, list[str]] = {}
        for message in english_messages(snapshot, store, with_lines=False):
            texts.setdefault(message.name, []).append(message.text)
        return texts

    keys = set(re.findall(MESSAGE_KEY, code))
    texts = snapshot.once("english texts by name", by_name) if keys else {}
    return "\n".join([code, *(text for key in keys for text in texts.get(key, ()))])
