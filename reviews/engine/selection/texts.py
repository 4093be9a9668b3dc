"""Browser tests click through to pages that they never name. What they look for gives them away."""

import re
from collections import Counter

from reviews.engine.change import Change
from reviews.engine.index.catalogues import is_english
from reviews.engine.index.classes import is_template
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.walk import chain_to, dependents
from reviews.engine.languages.registry import language_of
from reviews.engine.selection.browser_scan import scan_browser_tests
from reviews.engine.selection.choice import IMPORTS, Selection
from reviews.engine.substrings import SubstringFinder
from reviews.engine.wording import clip

PHRASE_END = r"""["`<>{}\n]|(?<!\w)'|'(?!\w)"""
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
    scans = scan_browser_tests(change.head, head.store, selection.in_browser)
    lost_by = _lost_texts(change, old_paths, {text for texts, _ in scans.values() for text in texts})
    missed = {test: lost_by.keys() & texts for test, (texts, _) in scans.items()}
    users = dependents(head.graph, filter(missed.get, missed))
    for chain in (chain_to(user, users) for user in users):
        text = max(sorted(missed[chain[0]]), key=len)
        selection.offer(chain[-1], (lost_by[text], *chain), IMPORTS, f'looks for "{clip(text, 60)}"')


def _lost_texts(change: Change, old_paths: dict[str, str], texts: set[str]) -> dict[str, str]:
    """Those of the texts that the change took away, each with a file that lost it."""
    parts = SubstringFinder(text for text in texts if len(text) >= SHORTEST_PART)

    def found_on(lines: Counter[str]) -> set[str]:
        joined = "\n".join(lines).lower()
        return texts.intersection(map(str.strip, re.split(PHRASE_END, joined))) | parts.found_in(joined)

    before, after = change.base.texts(old_paths.values()), change.head.texts(old_paths)
    lost_by: dict[str, str] = {}
    for path, old_path in old_paths.items():
        # Counting the lines spares running git for a diff.
        old, new = Counter(before.get(old_path, "").split("\n")), Counter(after.get(path, "").split("\n"))
        if lost := found_on(old - new):
            lost_by = dict.fromkeys(lost - found_on(new - old), path) | lost_by
    return lost_by
