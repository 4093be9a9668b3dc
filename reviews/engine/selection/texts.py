"""Browser tests click through to pages that they never name. What they look for gives them away."""

import re

from reviews.engine.change import Change, Snapshot
from reviews.engine.index.catalogues import english_messages, is_english
from reviews.engine.index.classes import is_template
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.walk import chain_to, dependents
from reviews.engine.languages.registry import language_of
from reviews.engine.ports import FactStore
from reviews.engine.selection import catalogues
from reviews.engine.selection.browser_scan import scan_browser_tests
from reviews.engine.selection.choice import IMPORTS, Selection
from reviews.engine.selection.lines import edited_lines
from reviews.engine.substrings import SubstringFinder
from reviews.engine.wording import clip

PHRASE_END = r"""["`<>{}\n]|(?<!\w)'|'(?!\w)"""
MESSAGE_KEY = r"""(?:\bt\(\s*|i18nKey=)["'`](?:[\w-]++[.:])*+([\w-]+)["'`]"""
SHORTEST_PART = 8  # a shorter text must be a whole string of the changed file

Edits = dict[str, tuple[str, str]]  # each file's lost lines, and its gained ones


def choose_by_locators(selection: Selection, change: Change, head: CommitIndex) -> None:
    edits = _edits(change, selection) if selection.in_browser else {}
    if not edits:
        return
    wanted = {
        test: texts
        for test, (texts, _) in scan_browser_tests(change.head, head.store, selection.in_browser).items()
    }
    lost_by = _lost_texts(change, head.store, edits, set().union(*wanted.values()))
    causes = {}
    for test, texts in wanted.items():
        if gone := [text for text in texts if text in lost_by]:
            text = max(gone, key=len)
            causes[test] = (lost_by[text], text)
    users = dependents(head.graph, dict.fromkeys(causes, ""))
    for chain in (chain_to(user, users) for user in users):
        path, text = causes[chain[0]]
        selection.offer(chain[-1], (path, *chain), IMPORTS, f'looks for "{clip(text, 60)}"')


def _lost_texts(change: Change, store: FactStore, edits: Edits, texts: set[str]) -> dict[str, str]:
    """Those of the texts that the change took away, each with a file that lost it."""
    parts = SubstringFinder(text for text in texts if len(text) >= SHORTEST_PART)
    lost = _with_messages({path: lines for path, (lines, _) in edits.items()}, change.base, store)
    found = {path: (texts & _phrases(lines), parts.found_in(lines)) for path, lines in lost.items()}
    gained = _with_messages({path: edits[path][1] for path in found if any(found[path])}, change.head, store)
    lost_by: dict[str, str] = {}
    for path, lines in gained.items():
        whole, inside = found[path]
        for text in (whole - _phrases(lines)) | (inside - SubstringFinder(inside).found_in(lines)):
            lost_by.setdefault(text, path)
    return lost_by


def _edits(change: Change, selection: Selection) -> Edits:
    """Of the files that can show text, and lost a line."""
    messages = [changed for changed in change.paths if catalogues.is_catalogue(changed.path)]
    edited = [
        changed
        for changed in change.paths
        if changed.old_blob
        and changed.path not in selection.inventory
        and (language_of(changed.path) or is_template(changed.path))
    ] + [changed for changed in messages if changed.old_blob and is_english(changed.path)]
    change.base.texts(changed.old_path for changed in edited)  # one batch for each side
    change.head.texts(changed.path for changed in edited)
    lines = {changed.path: edited_lines(change, changed) for changed in edited}
    return {path: ("\n".join(lost), "\n".join(gained)) for path, (lost, gained) in lines.items() if lost}


def _phrases(lines: str) -> set[str]:
    return {phrase.strip() for phrase in re.split(PHRASE_END, lines)}


def _with_messages(code: dict[str, str], snapshot: Snapshot, store: FactStore) -> dict[str, str]:
    """Each file's lines in lower case, and the English text of the message keys that stand on them."""
    keys = {path: set(re.findall(MESSAGE_KEY, lines)) for path, lines in code.items()}
    messages: dict[str, list[str]] = {key: [] for own in keys.values() for key in own}
    for message in english_messages(snapshot, store) if messages else ():
        if message.name in messages:
            messages[message.name].append(message.text)
    return {
        path: "\n".join([lines, *(message for key in keys[path] for message in messages[key])]).lower()
        for path, lines in code.items()
    }
