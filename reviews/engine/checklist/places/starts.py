"""Where to start from changed lines. A message or a style counts where it is used."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.places.source import Source, Span, Spot, is_markup_file
from reviews.engine.index.catalogues import is_english, messages_of
from reviews.engine.index.classes import is_catalogue, runs_in_browser
from reviews.engine.languages.registry import grammar_of
from reviews.engine.paths import STYLE_ENDINGS, folders_above

MAX_STARTS = 12  # in one file
MAX_WORDS = 6  # messages or selectors of one file, as each may need a search
SELECTOR = r"[.#]([A-Za-z][\w-]{2,})|(?<![\w.#:-])([a-z]+-[a-z-]+)(?![\w:(-])"
LOOKUP = (
    r"""(?:\$|querySelector(?:All)?|closest)\(\s*["'][.#]([\w-]{3,})"""
    r"""|(?:ById|\.define|register\w*)\(\s*["']([\w-]{3,})"""
)


def starts(source: Source, path: str, lines: list[int]) -> dict[Spot, int]:
    """Each with the number of changed lines that it stands for."""
    if is_catalogue(path):
        return dict.fromkeys(list(_message_users(source, path, set(lines)))[:MAX_STARTS], 1)
    if path.endswith(STYLE_ENDINGS):
        is_scoped = ".module." in path
        spots = [] if is_scoped else _markup_with(source, path, _selectors(source, path, lines))
        return dict.fromkeys(spots or [Spot(path, 0)], 1)
    groups: dict[Span | int, list[int]] = {}
    first = previous = -3
    for line in lines:
        spot = Spot(path, line)
        span = source.span_at(spot)
        first, previous = first if line - previous <= 2 else line, line
        if source.line(spot).strip() or len(lines) == 1:
            groups.setdefault(span if span and not source.is_table(path, span) else first, []).append(line)
    largest = sorted(groups.values(), key=len, reverse=True)[:MAX_STARTS]
    return {Spot(path, each[len(each) // 2]): len(each) for each in largest} or {Spot(path, 0): 1}


def script_targets(source: Source, spot: Spot) -> list[Spot]:
    """The markup that a plain script looks for, nearest to the line first."""
    if not runs_in_browser(spot.path) or not grammar_of(spot.path) or spot.path.endswith("x"):
        return []
    blocks = [source.between(spot.path, number, number) for number in source.outward(spot)]
    text = "\n".join(
        [*blocks, *re.findall(r"(?m)^(?:customElements\.define|register\w*)\(.*", source.text(spot.path))]
    )
    names = [first or second for first, second in re.findall(LOOKUP, text)]
    return [each for each in _markup_with(source, spot.path, names) if is_markup_file(each.path)]


def _message_users(source: Source, path: str, lines: set[int]) -> Iterator[Spot]:
    if not is_english(path):
        return
    messages = messages_of(source.snapshot, source.modules.store, path) or []
    changed = [each for each in messages if not lines.isdisjoint(range(each.line, each.last_line + 1))]
    for message in changed[:MAX_WORDS]:
        if path.endswith((".po", ".pot")):
            files = [folder + name for name in message.used_in for folder in folders_above(path)]
            text = max(re.split(r"[{}<>%\n]", message.key), key=len)[:40]
            yield from source.search(text, re.escape(text), files, path) if text.strip() else ()
            continue
        end = message.key.rpartition(".")[2]
        known = [
            file for file, key in source.graph.messages.get(end, ()) if f".{message.key}".endswith(f".{key}")
        ]
        key = end if known else message.key
        yield from source.search(key, rf"""["'`.:]{re.escape(key)}["'`]""", known or source.code, path)


def _selectors(source: Source, path: str, lines: list[int]) -> list[str]:
    """Of each changed rule, the innermost class, id or custom element."""
    names = []
    for line in lines[:100]:
        texts = (source.between(path, number, number) for number in source.outward(Spot(path, line)))
        heads = (text for text in texts if text.rstrip().endswith(("{", ",", "}")) and "@" not in text)
        found = (re.findall(SELECTOR, head.partition("{")[0]) for head in heads)
        names += next((["".join(each[-1]), "".join(each[0])] for each in found if each), [])
    return names


def _markup_with(source: Source, path: str, names: list[str]) -> list[Spot]:
    """By the rarest of the names, which tells the most."""
    found = []
    for name in list(dict.fromkeys(names))[:MAX_WORDS]:
        word = re.escape(name)
        pattern = rf"""(?:(?:class(?:Name)?|\bid)=["'{{](?:[^"\n]{{0,300}}?[\s"'`])?|<){word}(?![\w-])"""
        pattern += rf"|\s{word}(?=[\s=>])" if "-" in name else ""  # an attribute
        found.append(source.search(name, pattern, source.markup, path))
    return [spot for spots in sorted(found, key=len) for spot in spots[:3]][:MAX_STARTS]
