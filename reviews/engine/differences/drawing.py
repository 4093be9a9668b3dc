"""Chooses the few captured pages that are worth drawing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.differences.bodies import Bodies
from reviews.engine.differences.captured import Capture, Captured
from reviews.engine.differences.causes import STYLE_ENDINGS
from reviews.engine.differences.grouping import Group
from reviews.engine.differences.pairs import Pair
from reviews.engine.differences.places import is_html
from reviews.engine.paths import name_of
from reviews.engine.scope.records import ChangeScope, FileScope

MAX_DRAWN = 6
MAX_FOR_ASSETS = 3
MAX_SELECTORS = 40
TOP_LAYER = b" data-top-layer="
SELECTOR_NAME = re.compile(r"[.#]([A-Za-z_][\w-]+)")


class ChangedAsset(NamedTuple):
    paths: tuple[str, ...]  # the changed files that it comes from
    names: frozenset[bytes]  # by which a page links it, or a style sheet that leads to it
    selectors: frozenset[str]  # the classes and ids of its changed rules

    def is_used_by(self, body: bytes) -> bool:
        return any(name in body for name in self.names)


def changed_assets(base: Captured, head: Captured, scope: ChangeScope) -> list[ChangedAsset]:
    old = {capture.body for capture in base.captures if capture.kind == "asset"}
    assets = {capture.url: capture for capture in head.captures if capture.kind == "asset"}
    sheets = [(a, head.bodies.get(a.body, b"")) for a in assets.values() if "css" in a.content_type]
    sources = [file for file in scope.files if file.path.endswith(STYLE_ENDINGS)]
    found = []
    for asset in assets.values():
        if not old or asset.body in old or not (name := _file_name(asset)):
            continue
        own = [scope.by_path[path] for path in asset.reads if path in scope.by_path]
        # A built style sheet comes from the changed ones.
        files = own or (sources if "css" in asset.content_type else [])
        names = {name, *(_file_name(sheet) for sheet, body in sheets if name in body)} - {b""}
        selectors = frozenset(name for file in files for name in _selectors(file))
        found.append(ChangedAsset(tuple(file.path for file in files), frozenset(names), selectors))
    return found


def _file_name(asset: Capture) -> bytes:
    return name_of(asset.url.partition("?")[0]).encode(errors="replace")


def _selectors(file: FileScope) -> Iterator[str]:
    for hunk in file.hunks[:MAX_SELECTORS]:
        above = reversed(file.new_lines[max(0, hunk.new_start - 60) : hunk.new_start])
        for line in (next((line for line in above if "{" in line), ""), *hunk.added, *hunk.removed):
            if "{" in line or line.endswith(",") or not file.path.endswith(STYLE_ENDINGS):
                yield from SELECTOR_NAME.findall(line[:500].partition("{")[0])


def page_body(capture: Capture) -> str:
    return capture.html_body if capture.kind == "mail" else capture.body if is_html(capture) else ""


def pages_to_draw(
    groups: Sequence[Group], pairs: Sequence[Pair], assets: Sequence[ChangedAsset], bodies: Bodies
) -> list[Pair]:
    def can_be_drawn(pair: Pair) -> bool:
        names = page_body(pair.base), page_body(pair.head)
        is_page = pair.head.kind != "response" or (
            pair.head.visitor == "test" and pair.head.status // 100 != 3
        )
        return is_page and pair.has_partner and all(name in bodies.by_name for name in names)

    def is_whole(pair: Pair) -> bool:
        return bodies.is_whole_page(page_body(pair.head))

    shown_in = Counter(pair for group in groups for pair in {seen.pair for seen in group.sightings})
    edited = {s.pair for group in groups for s in group.sightings if s.edit.kind not in ("markup", "queries")}
    visible: list[Pair] = []
    for_markup: list[Pair] = []
    for group in groups:
        kind = group.example[0].edit.kind
        seen_in = [s.pair for s in group.telling if s.pair and kind not in ("queries", "status")]
        # A fragment has no style sheet, so its pixels cannot show what its markup does.
        able = [p for p in dict.fromkeys(seen_in) if can_be_drawn(p) and (kind != "markup" or is_whole(p))]
        in_view = {seen.pair for seen in group.telling if seen.is_in_view}
        able = [pair for pair in able if pair in in_view] or able
        if kind == "markup" and able:
            best = min(able, key=lambda p: (p in edited, p not in for_markup, shown_in[p]))
            for_markup += [best] * (best not in for_markup)
        elif able and kind != "error" and not set(able) & set(visible):
            # The longest has most data. An empty list may hide what goes with it.
            sizes = {pair: len(bodies.by_name[page_body(pair.head)]) for pair in able}
            visible.append(min(able, key=lambda p: (not is_whole(p), p.place != group.places[0], -sizes[p])))
    pages = [p for p in pairs if can_be_drawn(p) and p.base.status == p.head.status < 400] if assets else []
    for_assets = _using(assets, [*filter(is_whole, pages)], shown_in, bodies)
    # Only a drawing can tell whether markup and styles make a difference, so they share the room.
    turns = [(2 * n, p) for n, p in enumerate(visible)] + [(n + 1, p) for n, p in enumerate(for_markup)]
    turns += [(2 * n + 1, pair) for n, pair in enumerate(for_assets)]
    chosen = {(page_body(p.base), page_body(p.head)): p for _, p in sorted(turns, key=lambda turn: turn[0])}
    return list(chosen.values())[:MAX_DRAWN]


def _using(
    assets: Sequence[ChangedAsset], pages: Sequence[Pair], shown_in: Counter[Pair | None], bodies: Bodies
) -> list[Pair]:
    """Of unlike routes: those with most of what the changed rules style, and no other difference."""
    merits = {}
    for pair in {page_body(pair.head): pair for pair in pages}.values():
        body = bodies.by_name[page_body(pair.head)]
        if used := [asset for asset in assets if asset.is_used_by(body)]:
            names = sorted({name for asset in used for name in asset.selectors})[:MAX_SELECTORS]
            styled = sum(name.encode() in body for name in names)
            merits[pair] = (styled, not shown_in[pair], len(used), len(body))
    best: dict[tuple[str, bool], Pair] = {}
    for pair in sorted(merits, key=merits.__getitem__, reverse=True):
        # A dialog may cover the page.
        best.setdefault((pair.place, TOP_LAYER in bodies.by_name[page_body(pair.head)]), pair)
    return list(best.values())[:MAX_FOR_ASSETS]
