"""The edits between two JSON documents, read as data."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviews.engine.differences.alignment import gaps, matches
from reviews.engine.differences.content import MAX_AT_ONE_SPOT, MAX_WORDS, changed_words
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.sentences import MAX_EXCERPT, MAX_NAME, excerpts
from reviews.engine.differences.varying import GAP, masked, shown, shown_value, tokens
from reviews.engine.wording import clip, count

MAX_DEPTH = 40  # what lies deeper is compared as one value
MAX_FIELDS_TRIED = 30
DATA_KEY = re.compile(rf"\d+|\d{{4}}-\d\d.*|.*{GAP}.*")


def data_edits(old: str, new: str, is_success: bool) -> list[Edit] | None:
    """None unless both are JSON. A field that an error's body loses is no risk."""
    try:
        before, after = (_steady(json.loads(text), 0) for text in (old, new))
    except (ValueError, RecursionError):
        return None
    return list(_Walk(after, is_success).edits(before, after, ""))


def _steady(value: Any, depth: int) -> Any:
    """Without what varies. An object whose keys are ids or dates is a list."""
    if isinstance(value, dict | list) and depth >= MAX_DEPTH:
        return masked(json.dumps(value, sort_keys=True))
    if isinstance(value, dict):
        items = [(masked(key), _steady(item, depth + 1)) for key, item in sorted(value.items())]
        if items and all(DATA_KEY.fullmatch(key) for key, _ in items):
            return _Keyed(sorted(({"key": key, "value": item} for key, item in items), key=_written))
        return dict(items)
    if isinstance(value, list):
        return [_steady(item, depth + 1) for item in value]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | float) and value > 1e9 and masked(str(value)) == GAP:
        return GAP
    return masked(value) if isinstance(value, str) else value


class _Keyed(list[Any]):
    """Stands for an object, so an empty object is its like."""


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _paths(value: Any, path: str) -> Iterator[str]:
    yield path
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{path}[]")


class _Walk:
    def __init__(self, head: Any, is_success: bool) -> None:
        self._head, self._is_success = head, is_success
        self._paths: set[str] = set()
        self._seen: Counter[tuple[str, str]] = Counter()

    def edits(self, old: Any, new: Any, path: str) -> Iterator[Edit]:
        if isinstance(old, _Keyed) or isinstance(new, _Keyed):
            old, new = ([] if side == {} else side for side in (old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            for key in {**old, **new}:
                if key in old and key in new:
                    yield from self.edits(old[key], new[key], f"{path}.{key}")
                elif self._has_room(f"{path}.{key}", "field"):
                    yield self._field(f"{path}.{key}", key, old, new)
        elif isinstance(old, list) and isinstance(new, list):
            yield from self._items(old, new, path)
        elif (type(old), old) != (type(new), new) and _written(old) != _written(new):
            yield from [_value(old, new, path)] if self._has_room(path, "value") else ()

    def _has_room(self, path: str, action: str) -> bool:
        self._seen[path, action] += 1
        return self._seen[path, action] <= MAX_AT_ONE_SPOT

    def _field(self, path: str, key: str, old: dict[str, Any], new: dict[str, Any]) -> Edit:
        name, words = _name(path), frozenset(tokens(key))
        if key in new:
            value = _shown(key, new[key])
            return Edit("value", f"{name} is new", "", value, came=words, spot=path, action="new field")
        self._paths = self._paths or set(_paths(self._head, ""))
        edit = Edit(
            "value", f"{name} is gone", _shown(key, old[key]), gone=words, spot=path, action="no field"
        )
        if path in self._paths:
            return edit._replace(sentence=f"{name} is gone from some items")
        return edit._replace(kind="field", weight="medium") if self._is_success else edit

    def _items(self, old: list[Any], new: list[Any], path: str) -> Iterator[Edit]:
        before, after = ([_written(item) for item in side] for side in (old, new))
        if before == after:
            return
        whole = Edit("value", "", spot=f"{path}[]")
        is_same = sorted(before) == sorted(after)
        moved = None if is_same else _in_old_order(old, new)
        if is_same or moved:
            was, now = excerpts(", ".join(before), ", ".join(after))
            sentence = f"{_name(path)} is in another order"
            yield whole._replace(sentence=sentence, before=was, after=now, action="reordered")
            for one, other in zip(old, moved or (), strict=False):
                yield from self.edits(one, other, f"{path}[]")
            return
        gone: list[str] = []
        came: list[str] = []
        for left, right in gaps(matches(before, after), len(old), len(new)):
            for one, other in zip(left, right, strict=False):
                if len(left) == len(right) or not isinstance(old[one], dict):
                    yield from self.edits(old[one], new[other], f"{path}[]")
                else:
                    # They may be other rows, whose values say nothing. Their fields still do.
                    found = self.edits(old[one], new[other], f"{path}[]")
                    yield from (edit for edit in found if edit.action in ("new field", "no field"))
            gone += [before[at] for at in left[len(right) :]]
            came += [after[at] for at in right[len(left) :]]
        if (gone or came) and self._has_room(path, "items"):
            sentence = f"{_name(path)} has {count(len(new), 'item')} in place of {len(old):,}"
            yield whole._replace(
                sentence=sentence if len(old) != len(new) else f"{_name(path)} has other items",
                before=shown("\n".join(gone), MAX_EXCERPT),
                after=shown("\n".join(came), MAX_EXCERPT),
                gone=_values_in(gone),
                came=_values_in(came),
                action="came" if len(new) > len(old) else "went",
            )


def _in_old_order(old: list[Any], new: list[Any]) -> list[Any] | None:
    """The new rows, if they moved and also changed. A field that tells them apart finds each one again."""
    if len(old) != len(new) or not all(isinstance(row, dict) for row in (*old, *new)):
        return None

    def agreement(rows: list[Any]) -> int:
        pairs = zip(old, rows, strict=True)
        return sum(key in other and other[key] == value for one, other in pairs for key, value in one.items())

    orders = [new]
    for key in [*old[0]][:MAX_FIELDS_TRIED]:
        by_value = {_written(row.get(key)): row for row in new}
        values = [_written(row.get(key)) for row in old]
        if len(by_value) == len(new) and by_value.keys() == set(values):
            orders.append([by_value[value] for value in values])
    best = max(orders, key=agreement)
    return None if best is new else best


def _values_in(items: list[str]) -> frozenset[str]:
    return frozenset(tokens(re.sub(r'"\w+": ', "", " ".join(items[:500])))[:MAX_WORDS])


def _value(old: Any, new: Any, path: str) -> Edit:
    key = path.rpartition(".")[2]
    before, after = (
        f"“{shown_value(key, side)}”" if isinstance(side, str) else shown(_written(side))
        for side in (old, new)
    )
    was, now = excerpts(before, after, MAX_NAME)
    gone, came, form = changed_words(_written(old), _written(new))
    return Edit(
        "value",
        f"{_name(path)} is now {now} in place of {was}",
        *excerpts(before.strip("“”"), after.strip("“”")),
        gone=gone,
        came=came,
        hints=frozenset(tokens(key)),
        spot=path or ".",
        action="reworded",
        form=form,
    )


def _shown(key: str, value: Any) -> str:
    return clip(shown(f"{_written(key)}: {_written(value)}"), MAX_EXCERPT)


def _name(path: str) -> str:
    path = shown(path.removeprefix("[]").removeprefix(".").replace("`", "'"), 80)
    return f"field `{path}`" if path else "the answer"
