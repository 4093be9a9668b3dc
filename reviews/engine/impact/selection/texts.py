"""Browser tests click through to pages that they never name. What they look for gives them away."""

import re

from reviews.engine.change import Change, Snapshot
from reviews.engine.facts.per_blob import facts_per_blob
from reviews.engine.impact.links.linker import is_template
from reviews.engine.impact.links.tree import SCRIPT_ENDINGS
from reviews.engine.impact.needles import Needles
from reviews.engine.impact.selection import catalogues
from reviews.engine.impact.selection.choice import IMPORTS, Choice
from reviews.engine.impact.selection.walk import through_helpers
from reviews.engine.impact.survey import Survey
from reviews.engine.wording import clip

LOOKED_FOR = (
    r"""(?:Text|Label|Id|Placeholder|Title|URL|_text|_label|_id|_placeholder|_title|ocator|click|contains|cy\.get"""
    r"""|[bB]ySel\w*|name)(?:\(|: |=)\s*(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|/\^?([^/\n]+?)\$?/)"""
)
IN_SELECTOR = r"""=["']?([^"'\]=]+)|text\(["']([^"']+)|[#.]([a-z][\w-]+)"""
PHRASE_END = r"""["`<>{}\n]|(?<!\w)'|'(?!\w)"""
MESSAGE_KEY = r"""(?:\bt\(\s*|i18nKey=)["'`](?:[\w-]++[.:])*+([\w-]+)["'`]"""
MESSAGE = r'"([\w-]++)": *+("(?:[^"\\\n]++|\\.)*+")'
SHORTEST = 3
SHORTEST_PART = 8  # a shorter text must be a whole string of the changed file


def choose_by_locators(choice: Choice, change: Change, head: Survey) -> None:
    shown = _shown_texts(change, choice) if choice.in_browser else {}
    if not shown:
        return
    wanted = facts_per_blob(change.head, head.store, "looked for", sorted(choice.in_browser), _looked_for)
    everything = set().union(*wanted.values())
    parts = Needles(text for text in everything if len(text) >= SHORTEST_PART)
    losers: dict[str, int] = {}  # the first file that lost each text, by its place in `paths`
    paths = list(shown)
    for place, (phrases, lost, gained) in enumerate(shown.values()):
        found = parts.found_in(lost)
        for text in (everything & phrases) | (found - Needles(found).found_in(gained)):
            losers.setdefault(text, place)
    causes = {}
    for test, texts in wanted.items():
        if gone := [text for text in texts if text in losers]:
            text = min(gone, key=lambda text: (losers[text], -len(text)))
            causes[test] = (paths[losers[text]], text)
    for chain in through_helpers(causes, head.graph):
        path, text = causes[chain[0]]
        choice.offer(chain[-1], (path, *chain), IMPORTS, f'looks for "{clip(text, 60)}"')


def _looked_for(text: str) -> list[str]:
    texts = {"".join(groups).lower() for groups in re.findall(LOOKED_FOR, text)}
    texts.update(["".join(groups) for whole in texts for groups in re.findall(IN_SELECTOR, whole)])
    return sorted(text for text in texts if len(text) >= SHORTEST)


def _shown_texts(change: Change, choice: Choice) -> dict[str, tuple[set[str], str, str]]:
    """For each file, the strings that it lost, the lines that it lost and those that it gained."""
    messages = [changed for changed in change.paths if catalogues.is_catalogue(changed.path)]
    edited = [
        changed
        for changed in change.paths
        if changed.old_blob
        and changed.path not in choice.inventory
        and (changed.path.endswith((*SCRIPT_ENDINGS, ".py")) or is_template(changed.path))
    ] + [changed for changed in messages if changed.old_blob and catalogues.is_english(changed.path)]
    before = change.base.texts(changed.old_path for changed in edited)
    after = change.head.texts(changed.path for changed in edited)
    shown = {}
    for changed in edited:
        old, new = before.get(changed.old_path, ""), after.get(changed.path, "")
        if lost := _with_messages(catalogues.lost_lines(old, new), change.base):
            gained = _with_messages(catalogues.lost_lines(new, old), change.head)
            shown[changed.path] = (_phrases(lost) - _phrases(gained), lost, gained)
    return shown


def _phrases(lines: str) -> set[str]:
    return {phrase.strip() for phrase in re.split(PHRASE_END, lines)}


def _with_messages(lines: list[str], snapshot: Snapshot) -> str:
    """The lines in lower case, and the English text of the message keys that stand on them."""
    code = "\n".join(lines)
    keys = sorted(set(re.findall(MESSAGE_KEY, code)))
    messages = snapshot.once("English messages", lambda: _english_messages(snapshot)) if keys else {}
    return "\n".join([code, *(message for key in keys for message in messages.get(key, ()))]).lower()


def _english_messages(snapshot: Snapshot) -> dict[str, set[str]]:
    """By the last part of their key."""
    paths = (path for path in snapshot.files if path.endswith(".json") and catalogues.is_english(path))
    messages: dict[str, set[str]] = {}
    for text in snapshot.texts(filter(catalogues.is_catalogue, paths)).values():
        for key, message in re.findall(MESSAGE, text):
            messages.setdefault(key, set()).add(message)
    return messages
