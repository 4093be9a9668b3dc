"""Lines up two sequences in near-linear time, which difflib alone does not on a long list of like rows."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

SMALL = 2500  # pairs of items
MAX_DEPTH = 8

Match = tuple[int, int]


def matches(old: Sequence[Hashable], new: Sequence[Hashable], depth: int = 0) -> list[Match]:
    """The positions of equal items, rising on both sides. This is the patience diff."""
    most = min(len(old), len(new))
    start = next((at for at in range(most) if old[at] != new[at]), most)
    end = next((at for at in range(most - start) if old[-1 - at] != new[-1 - at]), most - start)
    middle = _middle(old[start : len(old) - end], new[start : len(new) - end], depth)
    return [
        *zip(range(start), range(start), strict=True),
        *((left + start, right + start) for left, right in middle),
        *zip(range(len(old) - end, len(old)), range(len(new) - end, len(new)), strict=True),
    ]


def gaps(matched: Sequence[Match], old_length: int, new_length: int) -> Iterator[tuple[range, range]]:
    """What lies between the matches."""
    left = right = 0
    for old, new in (*matched, (old_length, new_length)):
        if old > left or new > right:
            yield range(left, old), range(right, new)
        left, right = old + 1, new + 1


def unlike(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    return list(gaps(matches(old, new), len(old), len(new)))


def _middle(old: Sequence[Hashable], new: Sequence[Hashable], depth: int) -> list[Match]:
    if not old or not new or depth > MAX_DEPTH:
        return []
    if len(old) * len(new) <= SMALL:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return [(left + at, right + at) for left, right, size in blocks for at in range(size)]
    anchors = _longest_rising(_candidates(old, new))
    found = list(anchors)
    for left, right in gaps(anchors, len(old), len(new)) if anchors else ():
        if left and right:
            within = matches(old[left.start : left.stop], new[right.start : right.stop], depth + 1)
            found += [(left.start + one, right.start + other) for one, other in within]
    return sorted(found)


def _candidates(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """The items that each side has once; failing those, each item's nth time on both sides."""
    in_old, in_new = Counter(old), Counter(new)
    wanted = {item for item, times in in_old.items() if times == in_new[item] == 1} or in_old.keys()
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, item in enumerate(new):
        if item in wanted:
            places[item].append(at)
    return [(at, places[item].popleft()) for at, item in enumerate(old) if places.get(item)]


def _longest_rising(candidates: list[Match]) -> list[Match]:
    ends: list[int] = []
    lengths = []
    for _, right in candidates:
        length = bisect_left(ends, right)
        ends[length : length + 1] = [right]
        lengths.append(length)
    chain, wanted = [], len(ends) - 1
    for candidate, length in zip(reversed(candidates), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(candidate)
            wanted -= 1
    return chain[::-1]
